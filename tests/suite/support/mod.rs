//! What several modules of the suite need.

mod counting;
mod detected;
#[cfg_attr(target_family = "wasm", path = "unguarded.rs")]
mod guarded;
mod inputs;
mod json;
#[cfg(feature = "keyring")]
mod service;
mod subjects;

pub use counting::*;
pub use detected::*;
pub use guarded::*;
pub use inputs::*;
pub(crate) use json::*;
#[cfg(feature = "keyring")]
pub use service::*;
pub use subjects::*;

/// Makes a test of each function, called with the same argument.
macro_rules! tests_for {
    ($argument:expr; $($module:ident::$test:ident,)+) => {$(
        #[test]
        fn $test() {
            crate::$module::$test($argument);
        }
    )+};
}
pub(crate) use tests_for;

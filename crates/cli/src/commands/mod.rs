//! One file for each command, and what they share.

mod change;
mod conversion;
mod decrypt;
mod encrypt;
mod inspect;
mod key;
mod manual;
mod rewrap;
mod verify;

pub use decrypt::decrypt;
pub use encrypt::encrypt;
pub use inspect::inspect;
pub use key::key;
pub use manual::{completions, man};
pub use rewrap::rewrap;
pub use verify::verify;

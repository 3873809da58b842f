//! From a back end, which is a value, to its token, which is a type.

/// A back end's name, and the detector that gives its two tokens.
pub(super) type Candidate<Aes, Words> = (&'static str, fn() -> Option<(Aes, Words)>);

/// Declares the enum of an architecture's tokens, and a macro `$dispatch!(backend, |cpu| body)`
/// that compiles `body` once for each of them. `$d` is a dollar sign.
macro_rules! tokens {
    ($d:tt $dispatch:ident, $name:ident from $getter:ident: $($token:ident),+) => {
        /// The token of the back end in use.
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($token($token)),+
        }

        #[doc(hidden)]
        #[macro_export]
        macro_rules! $dispatch {
            ($d backend:expr, |$d cpu:ident| $d body:expr) => {
                match $d backend.$getter() {
                    $($d crate::internal::$name::$token($d cpu) => {
                        $d crate::internal::Cpu::with_features($d cpu, #[inline(always)] || $d body)
                    })+
                }
            };
        }
    };
}
pub(super) use tokens;

/// Declares the enum of an architecture's plain vectors, and `with_vectors!(token, |cpu| body)`.
macro_rules! vector_tokens {
    ($d:tt $($token:ident),*) => {
        /// Vectors that have byte shuffles, on a CPU without AES instructions.
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum VectorToken {
            $($token($token)),*
        }

        macro_rules! with_vectors {
            ($d vectors:expr, |$d cpu:ident| $d body:expr) => {
                match $d vectors {
                    $($d crate::cpu::VectorToken::$token($d cpu) => {
                        $d crate::cpu::Cpu::with_features($d cpu, #[cfg_attr(optimised, inline(always))] || $d body)
                    })*
                }
            };
        }
    };
}
pub(super) use vector_tokens;

//! A keyed cipher of any [`Algorithm`], behind one trait object.

use alloc::boxed::Box;
use core::any::Any;
use core::panic::{RefUnwindSafe, UnwindSafe};

use mrae_primitives::Backend;
use mrae_primitives::internal::{Buf, Mode};

use crate::Algorithm;
use crate::table::with_algorithms;

/// [`Mode`] on slices. The caller has checked every length against the algorithm's facts.
pub(crate) trait Erased: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn duplicate(&self) -> Box<dyn Erased>;
    fn seal(&self, nonce: &[u8], aad: &[u8], buf: Buf<'_>, tag: &mut [u8]);
    fn open(&self, nonce: &[u8], aad: &[u8], buf: Buf<'_>, tag: &[u8]) -> aead::Result<()>;
}

pub(crate) fn sized<'a, T>(bytes: &'a [u8]) -> &'a T
where
    &'a T: TryFrom<&'a [u8]>,
{
    bytes.try_into().ok().expect("the caller checked the length")
}

impl<A: Mode + Clone + Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Erased for A {
    fn duplicate(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }

    fn seal(&self, nonce: &[u8], aad: &[u8], buf: Buf<'_>, tag: &mut [u8]) {
        tag.copy_from_slice(&Mode::seal(self, sized(nonce), aad, buf));
    }

    fn open(&self, nonce: &[u8], aad: &[u8], buf: Buf<'_>, tag: &[u8]) -> aead::Result<()> {
        Mode::open(self, sized(nonce), aad, buf, sized(tag))
    }
}

/// Sets up a key, which has the algorithm's length.
pub(crate) type Constructor = fn(&[u8], Backend) -> Box<dyn Erased>;

macro_rules! constructors {
    ($($feature:literal {$(
        $(#[$doc:meta])* $variant:ident = $number:literal, $name:literal, $type:ty, $standing:ident;
    )+})+) => {
        /// Each algorithm has a function of its own, and this choice between them is inlined. So
        /// for a constant `algorithm`, nothing refers to the others and the linker drops them.
        #[inline(always)]
        pub(crate) const fn constructor(algorithm: Algorithm) -> Constructor {
            match algorithm {$($(
                #[cfg(feature = $feature)]
                Algorithm::$variant => {
                    fn new(key: &[u8], backend: Backend) -> Box<dyn Erased> {
                        use mrae_primitives::internal::WithBackend;
                        Box::new(<$type>::with_backend(sized(key), backend))
                    }
                    new
                }
            )+)+}
        }
    };
}
with_algorithms!(constructors);

//! A keyed cipher of any [`Algorithm`], behind one trait object.

use alloc::boxed::Box;
use core::any::Any;
use core::panic::{RefUnwindSafe, UnwindSafe};

use mrae_primitives::Backend;
use mrae_primitives::internal::{Job, LazyBuf, Mode};

use crate::base::Algorithm;
use crate::base::table::with_algorithms;

/// [`Mode`] on slices. The caller has checked every length against the algorithm's facts.
pub(crate) trait Erased: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn duplicate(&self) -> Box<dyn Erased>;
    fn encrypt_body(&self, nonce: &[u8], aad: &[u8], buf: &mut LazyBuf<'_>, tag: &mut [u8]);
    fn decrypt_body(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &[u8],
    ) -> aead::Result<()>;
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

    fn encrypt_body(&self, nonce: &[u8], aad: &[u8], buf: &mut LazyBuf<'_>, tag: &mut [u8]) {
        tag.copy_from_slice(&Mode::encrypt_body(self, sized(nonce), aad, buf));
    }

    fn decrypt_body(
        &self,
        nonce: &[u8],
        aad: &[u8],
        buf: &mut LazyBuf<'_>,
        tag: &[u8],
    ) -> aead::Result<()> {
        Mode::decrypt_body(self, sized(nonce), aad, buf, sized(tag))
    }
}

/// Sets up a key, which has the algorithm's length.
pub(crate) type Constructor = fn(&[u8], Backend) -> Box<dyn Erased>;

/// **The seam** under batches, keyrings and streams: seals or opens a slice of messages with one key.
///
/// As a method of [`Erased`] it would be linked with every key, used or not. As it is, only a crate
/// that asks for [`kernel`] compiles and links the kernels.
pub(crate) type Kernel = fn(&dyn Erased, &mut [Job<'_>]);

/// The kernel that suits every algorithm.
#[allow(dead_code, reason = "a build may have no algorithm that needs it")]
pub(crate) fn one_by_one(keyed: &dyn Erased, jobs: &mut [Job<'_>]) {
    for job in jobs {
        let (nonce, aad) = (job.nonce, job.aad);
        job.run(
            |buf, tag| keyed.encrypt_body(nonce, aad, buf, tag),
            |buf, tag| keyed.decrypt_body(nonce, aad, buf, tag).is_ok(),
        );
    }
}

#[allow(unused_macros, reason = "a build may have no family")]
macro_rules! kernel_of {
    ($type:ty) => {
        one_by_one
    };
    ($type:ty, BatchMode) => {{
        #[inline]
        fn together(keyed: &dyn Erased, jobs: &mut [Job<'_>]) {
            let keyed: &$type = <dyn Any>::downcast_ref(keyed).expect("the algorithm's type");
            mrae_primitives::internal::BatchMode::crypt_batch(keyed, jobs);
        }
        together
    }};
}

macro_rules! functions {
    ($($feature:literal {$(
        $(#[$doc:meta])* $variant:ident = $number:literal, $name:literal, $type:ty, $standing:ident $(, $batch:ident)?;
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

        /// The quickest kernel for keys of `algorithm`.
        #[inline(always)]
        pub(crate) const fn kernel(algorithm: Algorithm) -> Kernel {
            match algorithm {$($(
                #[cfg(feature = $feature)]
                Algorithm::$variant => kernel_of!($type $(, $batch)?),
            )+)+}
        }
    };
}
with_algorithms!(functions);

//! Text with keys in it.

use alloc::string::String;
use core::ops::Deref;

use mrae_primitives::impl_opaque_debug;
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// Text that is wiped when dropped, and that `Debug` does not show.
#[derive(Clone)]
pub struct SecretText(pub(super) Zeroizing<String>);

impl_opaque_debug!(SecretText);

impl ZeroizeOnDrop for SecretText {}

impl Deref for SecretText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<[u8]> for SecretText {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

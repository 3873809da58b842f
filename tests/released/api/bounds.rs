//! Sets of traits that several released types share.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use mrae::aead::array::ArraySize;
use mrae::aead::{Aead, AeadInOut, KeyInit, TagPosition};

/// The auto traits, which a changed private field can take away unnoticed.
pub trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Debug + 'static {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Debug + 'static> Auto for T {}

#[cfg(not(feature = "zeroize"))]
use std::any::Any as Wiped;
#[cfg(feature = "zeroize")]
use zeroize::ZeroizeOnDrop as Wiped;

/// A type that holds a key.
pub trait Keyed: Auto + Clone + Wiped {}
impl<T: Auto + Clone + Wiped> Keyed for T {}

/// A plain value.
pub fn value<T: Auto + Copy + Eq>() {}

pub fn error<T: Auto + Clone + Eq + std::error::Error>() {}

/// A key from a key size, which is thereby pinned.
pub fn keyed<T: Keyed + KeyInit<KeySize = K>, K: ArraySize>() -> T {
    T::new(&Default::default())
}

/// Any key.
pub fn part<T: KeyInit>() -> T {
    T::new(&Default::default())
}

pub fn aead<Nonce, Tag>(
    cipher: impl Keyed + AeadInOut<NonceSize = Nonce, TagSize = Tag>,
    position: TagPosition,
) where
    Nonce: ArraySize,
    Tag: ArraySize,
{
    fn position_of<A: AeadInOut>(_: &A) -> TagPosition {
        A::TAG_POSITION
    }
    assert_eq!(position_of(&cipher), position);
    let sealed = cipher.encrypt(&Default::default(), &[7; 40][..]).unwrap();
    assert_eq!(cipher.clone().decrypt(&Default::default(), &*sealed).unwrap(), [7; 40]);
}

//! The named algorithms: BRW and Deoxys-BC-256 on our own back ends.

use aead::consts::{U0, U16, U32};
use mrae_primitives::internal::{
    BrwKey, Buf, BurstHash, Deoxys, Secret, Tweakable, WithBackend, apply_and_absorb,
};
use mrae_primitives::{Backend, DeoxysBc256, Psi3, Simpira, impl_aead, impl_keyed, with_aes};

use crate::DoubleBlock;
use crate::dct::{Core, Passes, Stretch, counter, limits};

#[derive(Clone)]
struct Tuned {
    hash: BrwKey,
    cipher: Deoxys<15, 1>,
}

impl Passes for Tuned {
    #[inline]
    fn hash(&self, aad: &[u8], message: &[u8]) -> DoubleBlock {
        self.hash.hash(aad, message)
    }

    #[inline]
    fn encrypt(&self, iv: &DoubleBlock, buf: Buf<'_>) {
        self.cipher.apply_keystream(&counter(iv), buf);
    }

    fn decrypt_and_hash(&self, iv: &DoubleBlock, aad: &[u8], mut buf: Buf<'_>) -> DoubleBlock {
        let (counter, len) = (counter(iv), buf.len());
        with_aes!(self.cipher.backend(), |cpu| {
            let mut hash = self.hash.start(cpu);
            hash.update(aad);
            apply_and_absorb(cpu, self.cipher.keystream(cpu, &counter), buf.reborrow(), &mut hash);
            hash.finish(aad.len(), len)
        })
    }
}

/// Derives the subkeys. `permutation` gets those from K3 on, and its `id` keeps the variants apart.
fn derive<P, T: Stretch>(
    key: &[u8],
    backend: Backend,
    id: u8,
    permutation: impl FnOnce(&[[u8; 16]]) -> P,
) -> Core<Tuned, P, T> {
    let master = Deoxys::<15, 1>::new(key, backend);
    let tweak = (u128::from(id) << 8 | u128::from(T::U8 - 16)).to_be_bytes();
    let mut keys = Secret([[0; 16]; 6]);
    for (i, key) in (0..).zip(&mut *keys) {
        key[15] = i;
        master.encrypt(&tweak, key);
    }
    let hash = BrwKey::new(keys[..2].as_flattened().try_into().expect("two blocks"), backend);
    Core::new(Tuned { hash, cipher: Deoxys::new(&keys[2], backend) }, permutation(&keys[3..]))
}

fn with_simpira<T: Stretch>(key: &[u8], backend: Backend) -> Core<Tuned, Simpira, T> {
    derive(key, backend, 0, |keys| Simpira::with_backend((&keys[0]).into(), backend))
}

/// DCT with a 16-byte tag. **A message must have at least 16 bytes**; a shorter one is an error,
/// which leaves the buffer as it was. [`DctTag32`] takes any length.
///
/// The key has 16 bytes, there is no nonce, and the tag comes in front.
#[doc = mrae_primitives::example!(cipher "mrae_dct", Dct)]
#[derive(Clone)]
pub struct Dct(Core<Tuned, Simpira, U16>);

impl_keyed!(Dct, U16, |key, backend| Self(with_simpira(key, backend)));
impl_aead!([] Dct, nonce: U0, tag: U16, Prefix, limits::<U16>());

/// DCT with a 32-byte tag in front, for messages of any length. The key has 16 bytes, and there is
/// no nonce.
#[doc = mrae_primitives::example!(cipher "mrae_dct", DctTag32)]
#[derive(Clone)]
pub struct DctTag32(Core<Tuned, Simpira, U32>);

impl_keyed!(DctTag32, U16, |key, backend| Self(with_simpira(key, backend)));
impl_aead!([] DctTag32, nonce: U0, tag: U32, Prefix, limits::<U32>());

/// [`Dct`] with Psi3 in place of Simpira, so that it rests on Deoxys-BC alone. **A message must
/// have at least 16 bytes.**
#[doc = mrae_primitives::example!(cipher "mrae_dct", DctPsi3)]
#[derive(Clone)]
pub struct DctPsi3(Core<Tuned, Psi3<DeoxysBc256>, U16>);

impl_keyed!(DctPsi3, U16, |key, backend| {
    Self(derive(key, backend, 1, |keys| {
        Psi3::new([0, 1, 2].map(|i| DeoxysBc256::with_backend((&keys[i]).into(), backend)))
    }))
});
impl_aead!([] DctPsi3, nonce: U0, tag: U16, Prefix, limits::<U16>());

//! The named algorithms: CLHASH and AES on our own back ends.

use aead::consts::{U16, U32};
use mrae_primitives::internal::{
    AesCpu, BlockCipher, Buf, BurstHash, ClhashKey, ClhashState, RoundKeys, Secret, Xor,
};
use mrae_primitives::{Backend, impl_aead, impl_keyed, with_aes};

use crate::riv::{Form, LIMITS, Message, Operation, Parts, both_directions, decrypt_unverified};
use crate::{Nonce, Tag};

/// Bytes of hash key for chunks of 1024 and of 256 bytes.
const FULL: usize = 1120;
const COMPACT: usize = 352;

/// AES with `KEYS` round keys and a hash key of `HASH` bytes.
#[derive(Clone)]
struct Tuned<const KEYS: usize, const HASH: usize> {
    hash: ClhashKey<HASH>,
    cipher: RoundKeys<KEYS>,
    form: Form,
    backend: Backend,
}

impl<const KEYS: usize, const HASH: usize> Tuned<KEYS, HASH> {
    fn new(key: &[u8], form: Form, backend: Backend) -> Self {
        // Keeps the subkeys of the variants apart under one key.
        let variant = u8::from(form == Form::TwoPass) + 2 * u8::from(HASH == COMPACT);
        let mut blocks = Secret::<[[u8; 16]; (32 + FULL) / 16]>::BLANK;
        for (i, block) in (0..).zip(&mut *blocks) {
            (block[0], block[15]) = (i, variant);
        }
        let derived = &mut blocks.as_flattened_mut()[..key.len() + HASH];
        let master = RoundKeys::<KEYS>::new(key, backend);
        with_aes!(backend, |cpu| master.encrypt_blocks(cpu, derived));
        let (cipher_key, hash_key) = derived.split_at(key.len());
        Self {
            hash: ClhashKey::new(hash_key),
            cipher: RoundKeys::new(cipher_key, backend),
            form,
            backend,
        }
    }

    /// RIV enciphers the IV, or a changed tag would only shift the keystream.
    #[inline(always)]
    fn counter<C: AesCpu>(&self, iv: C::One) -> C::One {
        if self.form == Form::Riv { BlockCipher::<C>::encrypt(&self.cipher, iv) } else { iv }
    }

    both_directions!();

    fn run(
        &self,
        operation: Operation,
        nonce: &Nonce,
        aad: &[u8],
        mut buf: Buf<'_>,
        tag: &mut Tag,
    ) -> aead::Result<()> {
        with_aes!(self.backend, |cpu| Message::new(cpu, self, nonce, aad).run(
            operation,
            buf.reborrow(),
            tag
        ))
    }
}

impl<'a, C: AesCpu, const KEYS: usize, const HASH: usize> Parts<C> for &'a Tuned<KEYS, HASH> {
    type State = ClhashState<'a, C, HASH>;

    #[inline(always)]
    fn start(self, cpu: C) -> Self::State {
        self.hash.start(cpu)
    }

    #[inline(always)]
    fn update(state: &mut Self::State, data: &[u8]) {
        state.update(data);
    }

    #[inline(always)]
    fn absorb_block(state: &mut Self::State, block: C::One) {
        state.absorb_block(block);
    }

    #[inline(always)]
    fn finish(self, state: Self::State) -> C::One {
        BlockCipher::<C>::encrypt(&self.cipher, state.finish())
    }

    #[inline(always)]
    fn encrypt(self, cpu: C, iv: C::One, buf: Buf<'_>) {
        self.cipher.ctr::<Xor>(cpu, self.counter::<C>(iv), buf);
    }

    #[inline(always)]
    fn form(self) -> Form {
        self.form
    }

    #[inline(always)]
    fn restore(self, cpu: C, iv: C::One, buf: Buf<'_>) {
        self.cipher.ctr_out_of_line::<Xor>(cpu, self.counter::<C>(iv), &mut buf.into());
    }

    #[inline(always)]
    fn crypt_into(self, cpu: C, _: Operation, iv: C::One, buf: Buf<'_>, state: &mut Self::State) {
        self.cipher.ctr_and_absorb::<Xor>(cpu, self.counter::<C>(iv), &mut buf.into(), state);
    }
}

macro_rules! algorithm {
    ($(#[$doc:meta])* $name:ident, $key_size:ty, $tuned:ty, $form:ident $(, $method:ident!)?) => {
        $(#[$doc])*
        #[doc = mrae_primitives::example!(cipher "mrae_riv", $name)]
        #[derive(Clone)]
        pub struct $name($tuned);

        impl_keyed!($name, $key_size, |key, backend| Self(Tuned::new(key, Form::$form, backend)));
        impl_aead!([] $name, nonce: U16, tag: U16, Postfix, LIMITS);

        $(impl $name {
            $method!();
        })?
    };
}

algorithm! {
    /// RIV over AES-128, as its authors published it. Key, nonce and tag have 16 bytes.
    Aes128Riv, U16, Tuned<11, FULL>, Riv, decrypt_unverified!
}

algorithm! {
    /// RIV over AES-256: a 32-byte key, a 16-byte nonce and a 16-byte tag.
    Aes256Riv, U32, Tuned<15, FULL>, Riv, decrypt_unverified!
}

algorithm! {
    /// [`Aes128Riv`] with a smaller hash key: quicker to set up, slower on long messages.
    Aes128RivCompact, U16, Tuned<11, COMPACT>, Riv, decrypt_unverified!
}

algorithm! {
    /// The two-pass form of [`Aes128Riv`]. It survives a repeated nonce, but must never release
    /// unverified plaintext, so it has no method for that:
    ///
    /// ```compile_fail,E0599
    /// let _ = mrae_riv::Aes128ClhashSiv::decrypt_unverified;
    /// ```
    ///
    /// ```
    /// let _ = mrae_riv::Aes128Riv::decrypt_unverified;
    /// ```
    Aes128ClhashSiv, U16, Tuned<11, FULL>, TwoPass
}

algorithm! {
    /// [`Aes128ClhashSiv`] with a smaller hash key. It cannot release unverified plaintext either:
    ///
    /// ```compile_fail,E0599
    /// let _ = mrae_riv::Aes128ClhashSivCompact::decrypt_unverified;
    /// ```
    Aes128ClhashSivCompact, U16, Tuned<11, COMPACT>, TwoPass
}

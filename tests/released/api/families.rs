//! The five family crates.

use mrae::aead::TagPosition::{Postfix, Prefix};
use mrae::aead::array::{Array, ArraySize};
use mrae::aead::consts::*;
use mrae::aead::inout::InOutBuf;
use mrae_primitives::cipher::BlockCipherEncrypt;
use mrae_primitives::cipher::tweak::TweakBlockCipherEncrypt;
use mrae_primitives::universal_hash::UniversalHash;
use mrae_primitives::{Aes128, Brw, Clhash, DeoxysBc256, Ghash, Simpira, Skinny384};

use crate::bounds::{Keyed, aead, error, keyed, part, value};

/// Each family exports the `aead` crate and the items of it that a first program needs.
macro_rules! exports_aead {
    ($($family:ident)+) => {$(
        const _: () = {
            use $family::{AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, aead};
            fn _uses<A: AeadCore + AeadInOut + KeyInit + KeySizeUser>(key: &Key<A>) -> (A, aead::Error) {
                (A::new(key), Error)
            }
        };
    )+};
}
exports_aead!(mrae_dct mrae_gcm_siv mrae_mem_modes mrae_riv mrae_zmac);

/// A part of the user's own, for every trait that users may implement. It only copies.
#[derive(Clone, Debug)]
struct Copies;

impl zeroize::ZeroizeOnDrop for Copies {}

fn copy(buffer: InOutBuf<'_, '_, u8>) {
    let _ = buffer.into_out_with_copied_in();
}

impl mrae_riv::Prf for Copies {
    fn absorb_padded(&mut self, _: &[u8]) {}

    fn output(self) -> [u8; 16] {
        [0; 16]
    }
}

impl mrae_riv::NonceBasedEncryption for Copies {
    fn encrypt(&self, _: &[u8; 16], buffer: InOutBuf<'_, '_, u8>) {
        copy(buffer);
    }

    fn decrypt(&self, _: &[u8; 16], buffer: InOutBuf<'_, '_, u8>) {
        copy(buffer);
    }
}

impl mrae_dct::PairHash for Copies {
    fn hash(&self, _: &[u8], _: &[u8]) -> [u8; 32] {
        [0; 32]
    }
}

impl mrae_dct::IvBasedEncryption for Copies {
    fn encrypt(&self, _: &[u8; 32], buffer: InOutBuf<'_, '_, u8>) {
        copy(buffer);
    }

    fn decrypt(&self, _: &[u8; 32], buffer: InOutBuf<'_, '_, u8>) {
        copy(buffer);
    }
}

#[test]
fn gcm_siv() {
    use mrae_gcm_siv::ccs2015::{OneKey, ThreeKey, TwoKey, TwoKeyUniversalSiv, UniversalSiv};
    use mrae_gcm_siv::{A_MAX, Aes128GcmSiv, Aes256GcmSiv, AesGcmSiv, C_MAX, P_MAX, aes};

    const LIMITS: [u64; 3] = [A_MAX, P_MAX, C_MAX];
    assert_eq!(LIMITS, [1 << 36, 1 << 36, (1 << 36) + 16]);
    let _: (mrae_gcm_siv::Nonce, mrae_gcm_siv::Tag) = (Array([0; 12]), Array([0; 16]));

    aead::<U12, U16>(keyed::<Aes128GcmSiv, U16>(), Postfix);
    aead::<U12, U16>(keyed::<mrae::gcm_siv::Aes256GcmSiv, U32>() as Aes256GcmSiv, Postfix);
    aead::<U15, U16>(keyed::<OneKey, U16>(), Postfix);
    aead::<U15, U16>(keyed::<TwoKey, U32>(), Postfix);
    aead::<U16, U16>(keyed::<ThreeKey, U48>(), Postfix);
    aead::<U12, U16>(keyed::<AesGcmSiv<aes::Aes256>, U32>(), Postfix);
    aead::<U12, U16>(AesGcmSiv::from(part::<aes::Aes128>()), Postfix);

    fn generic<H, E>(hash: H, cipher: E)
    where
        H: Keyed + UniversalHash<BlockSize = U16>,
        E: Keyed + BlockCipherEncrypt<BlockSize = U16>,
    {
        let three = UniversalSiv::<H, E>::new(hash.clone(), cipher.clone(), cipher.clone());
        aead::<U16, U16>(three, Postfix);
        aead::<U15, U16>(TwoKeyUniversalSiv::<H, E>::new(hash, cipher), Postfix);
    }
    generic(part::<Ghash>(), part::<Aes128>());
}

#[test]
fn riv() {
    use mrae_riv::{
        Aes128ClhashSiv, Aes128ClhashSivCompact, Aes128Riv, Aes128RivCompact, Aes256Riv, Ctr,
        Error, HashThenEncrypt, Nonce, NonceBasedEncryption, Prf, Riv, Tag, Verdict,
    };

    aead::<U16, U16>(keyed::<Aes128Riv, U16>(), Postfix);
    aead::<U16, U16>(keyed::<mrae::riv::Aes256Riv, U32>(), Postfix);
    aead::<U16, U16>(keyed::<Aes128RivCompact, U16>(), Postfix);
    aead::<U16, U16>(keyed::<Aes128ClhashSiv, U16>(), Postfix);
    aead::<U16, U16>(keyed::<Aes128ClhashSivCompact, U16>(), Postfix);

    let _: &dyn NonceBasedEncryption = &Copies;

    fn generic<F: Keyed + Prf, E: Keyed + BlockCipherEncrypt<BlockSize = U16>>(prf: F, cipher: E) {
        fn encryption<T: Keyed + NonceBasedEncryption>() {}
        encryption::<Ctr<E>>();
        aead::<U16, U16>(Riv::<F, Ctr<E>>::new(prf, cipher), Postfix);
    }
    generic(HashThenEncrypt::<Clhash, Aes128>::new(part(), part()), part::<Aes128>());
    generic(part::<mrae_zmac::ZmacDeoxys256Tag16>(), part::<Aes128>());
    let own = Riv::with_encryption(Copies, Copies);
    aead::<U16, U16>(own.clone(), Postfix);

    type Unverified<A> =
        fn(&A, &Nonce, &[u8], InOutBuf<'_, '_, u8>, &Tag) -> Result<Verdict, Error>;
    fn forged<A>(cipher: A, decrypt: Unverified<A>) {
        let buffer = &mut [0; 9][..];
        match decrypt(&cipher, &Array([0; 16]), b"", buffer.into(), &Array([1; 16])).unwrap() {
            Verdict::Authentic => panic!("a forgery passed"),
            Verdict::Forged => {}
        }
    }
    forged(part(), Aes128Riv::decrypt_unverified);
    forged(part(), Aes256Riv::decrypt_unverified);
    forged(part(), Aes128RivCompact::decrypt_unverified);
    forged(own, Riv::decrypt_unverified);
    value::<Verdict>();
    assert_eq!([Verdict::Authentic as u8, Verdict::Forged as u8], [0, 1]);
}

#[test]
fn dct() {
    use mrae_dct::{
        Ctrt, Dct, DctPsi3, DctTag32, GenericDct, IvBasedEncryption, PairHash, Stretch,
    };

    aead::<U0, U16>(keyed::<mrae::dct::Dct, U16>() as Dct, Prefix);
    aead::<U0, U32>(keyed::<DctTag32, U16>(), Prefix);
    aead::<U0, U16>(keyed::<DctPsi3, U16>(), Prefix);

    let _: (&dyn PairHash, &dyn IvBasedEncryption) = (&Copies, &Copies);

    fn generic<H: Keyed + PairHash, E: Keyed + IvBasedEncryption>(hash: H, encryption: E) {
        aead::<U0, U24>(GenericDct::<H, Simpira, E, U24>::new(hash, part(), encryption), Prefix);
    }
    fn stream<T>(cipher: T) -> impl Keyed + IvBasedEncryption
    where
        T: Keyed + TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>,
    {
        Ctrt::<T>::new(cipher)
    }
    generic(part::<Brw>(), stream(part::<DeoxysBc256>()));
    generic(Copies, Copies);

    fn size<T: Stretch>() -> usize {
        Array::<u8, T>::default().len()
    }
    macro_rules! sizes {
        ($($size:ty)+) => { [$(size::<$size>()),+] };
    }
    let sizes = sizes!(U16 U17 U18 U19 U20 U21 U22 U23 U24 U25 U26 U27 U28 U29 U30 U31 U32);
    assert!(sizes.into_iter().eq(16..=32));
}

#[test]
fn zmac() {
    use mrae_zmac::digest::{FixedOutput, FixedOutputReset, MacMarker, Reset, Update};
    use mrae_zmac::variants::{ZmacBirthdayDeoxys256, ZmacIndexedDeoxys384};
    use mrae_zmac::{
        Mac, Zae, ZaeDeoxys256, ZaeDeoxys384, ZaeDeoxysKey256, ZaeDeoxysMixed, ZaeSkinny256,
        ZaeSkinny384, Zmac, ZmacDeoxys256, ZmacDeoxys256Tag16, ZmacDeoxys384, ZmacDeoxys384Tag16,
        ZmacSkinny256, ZmacSkinny256Tag16, ZmacSkinny384, ZmacSkinny384Tag16, ZmacTag16,
    };

    #[allow(clippy::implied_bounds_in_impls, reason = "each trait is promised by itself")]
    fn mac<Tag: ArraySize>(
        mut mac: impl Keyed
        + Mac<OutputSize = Tag>
        + MacMarker
        + Update
        + Reset
        + FixedOutput
        + FixedOutputReset,
    ) {
        let tag = Mac::finalize_reset(&mut mac).into_bytes();
        mac.verify(&tag).unwrap();
    }
    mac::<U32>(keyed::<mrae::zmac::ZmacDeoxys256, U16>() as ZmacDeoxys256);
    mac::<U32>(keyed::<ZmacDeoxys384, U16>());
    mac::<U32>(keyed::<ZmacSkinny256, U16>());
    mac::<U32>(keyed::<ZmacSkinny384, U16>());
    mac::<U16>(keyed::<ZmacDeoxys256Tag16, U16>());
    mac::<U16>(keyed::<ZmacDeoxys384Tag16, U16>());
    mac::<U16>(keyed::<ZmacSkinny256Tag16, U16>());
    mac::<U16>(keyed::<ZmacSkinny384Tag16, U16>());
    mac::<U32>(keyed::<ZmacIndexedDeoxys384, U16>());
    mac::<U16>(keyed::<ZmacBirthdayDeoxys256, U16>());

    aead::<U0, U32>(keyed::<ZaeDeoxys256, U16>(), Prefix);
    aead::<U0, U32>(keyed::<ZaeDeoxys384, U16>(), Prefix);
    aead::<U0, U32>(keyed::<ZaeSkinny256, U16>(), Prefix);
    aead::<U0, U32>(keyed::<ZaeSkinny384, U16>(), Prefix);
    aead::<U0, U32>(keyed::<ZaeDeoxysMixed, U16>(), Prefix);
    aead::<U0, U32>(keyed::<ZaeDeoxysKey256, U32>(), Prefix);

    fn generic<T: Keyed + TweakBlockCipherEncrypt<BlockSize = U16>>(cipher: T) {
        mac::<U32>(Zmac::<T>::new(cipher.clone()));
        mac::<U16>(ZmacTag16::<T>::new(cipher.clone()));
        aead::<U0, U32>(Zae::<T>::new(cipher), Prefix);
    }
    generic(part::<DeoxysBc256>());
    generic(part::<Skinny384>());
}

#[test]
fn mem_modes() {
    use mrae_mem_modes::{
        Mem4, Mem6, Mro, Mro4, Mro6, Mrs, Mrs4, Mrs6, Mrso, Mrso4, Mrso6, Nonce, Opp, Opp4, Opp6,
        Permutation, Tag, Tweak, TweakError,
    };

    let _: (Nonce, Tag) = (Array([0; 16]), Array([0; 32]));
    aead::<U16, U32>(keyed::<Opp4, U32>(), Postfix);
    aead::<U16, U32>(keyed::<Opp6, U32>(), Postfix);
    aead::<U16, U32>(keyed::<Mro4, U32>(), Postfix);
    aead::<U16, U32>(keyed::<mrae::mem_modes::Mro6, U32>() as Mro6, Postfix);
    aead::<U16, U32>(keyed::<Mrs4, U32>(), Postfix);
    aead::<U16, U32>(keyed::<Mrs6, U32>(), Postfix);
    aead::<U16, U32>(keyed::<Mrso4, U32>(), Postfix);
    aead::<U16, U32>(keyed::<Mrso6, U32>(), Postfix);

    // A permutation is public, so the modes wipe themselves whether it does or not.
    #[derive(Clone)]
    struct Rotates;
    impl Permutation for Rotates {
        const ROUNDS: u8 = 1;

        fn permute(&self, state: &mut [u64; 16]) {
            state.rotate_left(1);
        }

        fn invert(&self, state: &mut [u64; 16]) {
            state.rotate_right(1);
        }
    }
    aead::<U16, U32>(Opp::<Rotates>::new(Rotates, &[1; 32]), Postfix);
    aead::<U16, U32>(Mro::<Rotates>::new(Rotates, &[1; 32]), Postfix);
    aead::<U16, U32>(Mrs::<Rotates>::new(Rotates, &[1; 32]), Postfix);
    aead::<U16, U32>(Mrso::<Rotates>::new(Rotates, &[1; 32]), Postfix);

    type Crypt<M> = fn(&M, &Tweak, &mut [u8; 128]) -> Result<(), TweakError>;
    fn mem<M>(mem: M, encrypt: Crypt<M>, decrypt: Crypt<M>) {
        const ZERO: Tweak = Tweak { x: [0u8; 16], i0: 0u128, i1: 0u8, i2: 0u8 };
        let (tweak, block) = (Tweak { i0: 1, ..ZERO }, &mut [7; 128]);
        encrypt(&mem, &tweak, block).and_then(|()| decrypt(&mem, &tweak, block)).unwrap();
        assert_eq!(*block, [7; 128]);
        assert_eq!(decrypt(&mem, &ZERO, block), Err(TweakError::ZeroIndices));
        assert_eq!(encrypt(&mem, &Tweak { i1: 4, ..ZERO }, block), Err(TweakError::OutOfRange));
    }
    mem(keyed::<Mem4, U32>(), Mem4::encrypt_block, Mem4::decrypt_block);
    mem(keyed::<Mem6, U32>(), Mem6::encrypt_block, Mem6::decrypt_block);
    value::<Tweak>();
    value::<TweakError>();
    error::<TweakError>();
    assert_eq!([TweakError::OutOfRange as u8, TweakError::ZeroIndices as u8], [0, 1]);
}

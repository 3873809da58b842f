//! The generic constructions through `KeyInit`, and with primitives that take many blocks at once.
//! `agrees_with` compares each with the named type and with the model.

use aead::array::{Array, ArraySize};
use aead::consts::{U16, U32};
use aead::inout::{InOut, InOutBuf};
use digest::Mac;
use mrae::dct::{Ctrt, GenericDct, IvBasedEncryption};
use mrae::gcm_siv::ccs2015::{TwoKeyUniversalSiv, UniversalSiv};
use mrae::mem_modes::{Blake2bPermutation, Mem, Mem6, Mro, Mrs, Mrso, Opp, Permutation};
use mrae::primitives::cipher::BlockSizeUser;
use mrae::primitives::cipher::tweak::*;
use mrae::primitives::*;
use mrae::riv::{
    Ctr, HashThenEncrypt, NonceBasedEncryption, PlainCtr, RandomIvEncryption, Riv, TwoPassSiv,
};
use mrae::zmac::{Zae, Zmac, ZmacTag16};
use mrae_primitives::internal::WithBackend;
use mrae_tests::{DynAead, backends, model};

use crate::support::{Case, agrees_with, bytes, keyed, on};

fn boxed<A: DynAead + aead::KeyInit + 'static>(key: &[u8]) -> Box<dyn DynAead> {
    Box::new(keyed::<A>(key))
}

/// The model of Deoxys-BC as a cipher from outside, with a tweak of `Size` bytes.
#[derive(Clone)]
struct Outside<Size>([u8; 16], std::marker::PhantomData<Size>);

impl<Size> Outside<Size> {
    fn new(key: &[u8]) -> Self {
        Self(model::block(key), std::marker::PhantomData)
    }
}

impl<Size> BlockSizeUser for Outside<Size> {
    type BlockSize = U16;
}

impl<Size: ArraySize> TweakSizeUser for Outside<Size> {
    type TweakSize = Size;
}

impl<Size: ArraySize> TweakBlockCipherEncBackend for Outside<Size> {
    fn encrypt_block_inout(&self, tweak: &Tweak<Self>, mut block: InOut<'_, '_, Array<u8, U16>>) {
        *block.get_out() = model::tweakable::deoxys(&self.0, tweak, block.get_in().0).into();
    }
}

impl<Size: ArraySize> TweakBlockCipherEncrypt for Outside<Size> {
    fn encrypt_with_backend(
        &self,
        f: impl TweakBlockCipherEncClosure<BlockSize = U16, TweakSize = Size>,
    ) {
        f.call(self);
    }
}

impl<Size: ArraySize> ParallelTweakEncrypt for Outside<Size> {
    fn encrypt_each_block(&self, tweaks: &[Tweak<Self>], blocks: &mut [Array<u8, U16>]) {
        assert!(tweaks.len() == blocks.len() && blocks.len() <= 128);
        for (tweak, block) in tweaks.iter().zip(blocks) {
            TweakBlockCipherEncrypt::encrypt_block(self, tweak, block);
        }
    }
}

#[test]
fn many_tweaks_at_once_are_as_one_at_a_time() {
    fn same<T: ParallelTweakEncrypt + WithBackend>() {
        let (data, tweak_len) = (bytes("data", 32 * 300), size_of::<Tweak<T>>());
        for backend in backends() {
            let cipher = on::<T>(backend, &data[..T::key_size()]);
            for count in (0..20).chain([127, 128, 129, 300]) {
                let tweaks = Array::slice_as_chunks(&data[..count * tweak_len]).0;
                let mut blocks = Array::slice_as_chunks(&data[1..][..16 * count]).0.to_vec();
                let mut expected = blocks.clone();
                tweaks
                    .iter()
                    .zip(&mut expected)
                    .for_each(|(tweak, block)| cipher.encrypt_block(tweak, block));
                cipher.encrypt_each_block(tweaks, &mut blocks);
                assert!(blocks == expected, "{count} blocks on {backend}");
            }
        }
    }
    same::<DeoxysBc256>();
    same::<DeoxysBc384>();
    same::<Skinny384>();
}

#[test]
fn zae_and_zmac() {
    agrees_with("zae-deoxys256", boxed::<Zae<Parallel<DeoxysBc256>>>);
    agrees_with("zae-skinny384", boxed::<Zae<Parallel<Skinny384>>>);
    agrees_with("zae-deoxys256", |key| Box::new(Zae::new(Outside::<U16>::new(key))));
    agrees_with("zae-deoxys384", |key| Box::new(Zae::new(Parallel(Outside::<U32>::new(key)))));
    for len in (0..300).step_by(7).chain([20_000]) {
        let (key, msg) = (bytes("key", 16), bytes("message", len));
        let expected = mrae_tests::mac("zmac-deoxys256").expected(&key, &msg);
        assert_eq!(
            keyed::<Zmac<Parallel<DeoxysBc256>>>(&key).chain_update(&msg).finalize().into_bytes()[..],
            expected
        );
        assert_eq!(
            ZmacTag16::new(Outside::<U16>::new(&key)).chain_update(&msg).finalize().into_bytes()[..],
            expected[..16]
        );
    }
}

#[test]
fn dct() {
    // The format derives the keys of the hash, the encryption and the permutation, in that order.
    type Generic<P> = GenericDct<Brw, P, Ctrt<Parallel<DeoxysBc256>>, U16>;
    agrees_with("dct", |key| {
        let keys = model::dct::subkeys(key, 16, false);
        boxed::<Generic<Simpira>>(&[&keys[..32], &keys[48..64], &keys[32..48]].concat())
    });
    agrees_with("dct-psi3", |key| {
        let keys = model::dct::subkeys(key, 16, true);
        boxed::<Generic<Psi3<DeoxysBc256>>>(&[&keys[..32], &keys[48..96], &keys[32..48]].concat())
    });
    agrees_with("dct-tag32", |key| {
        let (keys, outside) = (model::dct::subkeys(key, 32, false), Outside::<U16>::new);
        let (hash, permutation) = (keyed::<Brw>(&keys[..32]), keyed::<Simpira>(&keys[48..64]));
        Box::new(GenericDct::<_, _, _, U32>::new(
            hash,
            permutation,
            Ctrt::new(outside(&keys[32..48])),
        ))
    });
}

#[test]
fn gcm_siv() {
    agrees_with("gcm-siv-3key", boxed::<UniversalSiv<Ghash, Aes128>>);
    agrees_with("gcm-siv-2key", boxed::<TwoKeyUniversalSiv<ghash::GHash, aes::Aes128>>);
}

/// The named types use one AES key for both parts, which a user of the generic ones must not.
#[test]
fn riv_and_its_two_pass_form() {
    type Prf = HashThenEncrypt<Clhash, Aes128>;
    let shared = |key: &[u8], two_pass| {
        let (cipher_key, hash_key) = model::riv::derive_keys(key, 1024, two_pass);
        [&hash_key[..], &cipher_key, &cipher_key].concat()
    };
    agrees_with("aes128-riv", |key| boxed::<Riv<Prf, Ctr<Aes128>>>(&shared(key, false)));
    agrees_with("aes128-clhash-siv", |key| {
        boxed::<TwoPassSiv<Prf, PlainCtr<Aes128>>>(&shared(key, true))
    });

    let Case { key, nonce, aad, msg } = Case::cut("cmac", [32, 16, 21, 1037]);
    let mac = keyed::<cmac::Cmac<aes::Aes128>>(&key[..16]);
    let iv =
        mac.clone().chain_update(model::riv::encode(1, &nonce, &aad, &msg)).finalize().into_bytes();
    let expected = [&model::riv::ctr(&key[16..], iv.0, &msg)[..], &iv].concat();
    let siv = TwoPassSiv::new(mac, keyed::<aes::Aes128>(&key[16..]));
    assert_eq!(siv.seal(&nonce, &aad, &msg).as_ref(), Ok(&expected));
    assert_eq!(
        (siv.open(&nonce, &aad, &expected), siv.open(&nonce, b"", &expected)),
        (Ok(msg), Err(aead::Error))
    );
}

/// An encryption that, unlike counter mode, is not its own inverse. It is not secure.
#[derive(Clone)]
struct AddIv;

impl AddIv {
    fn combine(iv: &[u8], buffer: InOutBuf<'_, '_, u8>, operation: fn(u8, u8) -> u8) {
        for (mut byte, &term) in buffer.into_iter().zip(iv.iter().cycle()) {
            *byte.get_out() = operation(*byte.get_in(), term);
        }
    }
}

macro_rules! add_iv_as {
    ($($kind:ident: $iv_len:literal),+) => {$(
        impl $kind for AddIv {
            fn encrypt(&self, iv: &[u8; $iv_len], buffer: InOutBuf<'_, '_, u8>) {
                Self::combine(iv, buffer, u8::wrapping_add);
            }

            fn decrypt(&self, iv: &[u8; $iv_len], buffer: InOutBuf<'_, '_, u8>) {
                Self::combine(iv, buffer, u8::wrapping_sub);
            }
        }
    )+};
}
add_iv_as!(NonceBasedEncryption: 16, RandomIvEncryption: 16, IvBasedEncryption: 32);

#[test]
fn an_encryption_need_not_be_its_own_inverse() {
    let Case { key, nonce, aad, msg } = Case::cut("inverse", [32, 16, 5, 100]);
    let prf = || keyed::<cmac::Cmac<aes::Aes128>>(&key[..16]);
    let dct =
        GenericDct::<_, _, _, U16>::new(keyed::<Brw>(&key), keyed::<Simpira>(&key[..16]), AddIv);
    let ciphers: [(&dyn DynAead, &[u8]); 3] = [
        (&Riv::with_encryption(prf(), AddIv), &nonce),
        (&TwoPassSiv::with_encryption(prf(), AddIv), &nonce),
        (&dct, &[]),
    ];
    for (cipher, nonce) in ciphers {
        let sealed = cipher.seal(nonce, &aad, &msg).unwrap();
        let mut buffer = sealed.clone();
        assert_eq!(cipher.open_buffer(nonce, b"other", &mut buffer), Err(aead::Error));
        assert_eq!(buffer, sealed);
        assert_eq!(cipher.open(nonce, &aad, &sealed).as_ref(), Ok(&msg));
    }
}

#[test]
fn mem_modes() {
    agrees_with("opp4", boxed::<Opp<Blake2bPermutation<4>>>);
    agrees_with("mro6", boxed::<Mro<Blake2bPermutation<6>>>);
    agrees_with("mrs4", boxed::<Mrs<Blake2bPermutation<4>>>);
    agrees_with("mrso6", boxed::<Mrso<Blake2bPermutation<6>>>);

    let (key, tweak) =
        (bytes("key", 32), mrae::mem_modes::Tweak { x: [1; 16], i0: 99, i1: 2, i2: 1 });
    let (generic, mut block) = (keyed::<Mem<Blake2bPermutation<6>>>(&key), [7; 128]);
    generic.encrypt_block(&tweak, &mut block).unwrap();
    let six = model::mem::BLAKE2B_6;
    assert_eq!(block[..], six.e(&six.mask(&six.offset_mask(&key, &tweak.x), 99, 2, 1), &[7; 128]));
    let mut copy = block;
    generic
        .decrypt_block(&tweak, &mut block)
        .and_then(|()| keyed::<Mem6>(&key).decrypt_block(&tweak, &mut copy))
        .unwrap();
    assert_eq!([block, copy], [[7; 128]; 2]);

    for count in 0..20 {
        let states =
            Vec::from_iter(bytes("states", 128 * count).chunks(128).map(model::mem::words));
        let (permutation, mut permuted) = (Blake2bPermutation::<3>::default(), states.clone());
        permutation.permute_each(&mut permuted);
        assert!(permuted.iter().copied().eq(states.iter().map(|&state| model::mem::p(3, state))));
        permutation.invert_each(&mut permuted);
        assert_eq!(permuted, states);
    }
}

//! `mrae-primitives`.

use mrae::aead::array::ArraySize;
use mrae::aead::array::sizes::{U16, U32, U352, U1120};
use mrae_primitives::cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};
use mrae_primitives::cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use mrae_primitives::universal_hash::{Reset, UniversalHash};
use mrae_primitives::{
    Aes128, Aes256, Backend, Brw, Clhash, ClhashCompact, DeoxysBc256, DeoxysBc384,
    DeoxysBc384Key256, Ghash, Polyval, Psi3, Simpira, Skinny256, Skinny384,
};

use crate::bounds::{Keyed, keyed, part, value};

#[test]
fn backend() {
    value::<Backend>();
    let detect: fn() -> mrae::Backend = Backend::detect;
    let name: fn(Backend) -> &'static str = Backend::name;
    assert_eq!(detect().to_string(), name(detect()));
}

#[test]
fn block_ciphers() {
    fn narrow(cipher: impl BlockCipherEncrypt<BlockSize = U16>) -> [u8; 2] {
        let mut block = [0; 16].into();
        cipher.encrypt_block(&mut block);
        [block[0], block[1]]
    }
    assert_eq!(narrow(keyed::<Aes128, U16>()), [0x66, 0xe9]);
    assert_eq!(narrow(keyed::<Aes256, U32>()), [0xdc, 0x95]);

    fn wide(cipher: impl Keyed + BlockCipherEncrypt<BlockSize = U32> + BlockCipherDecrypt) {
        let mut block = [7; 32].into();
        cipher.encrypt_block(&mut block);
        cipher.decrypt_block(&mut block);
        assert_eq!(block, [7; 32]);
    }
    wide(keyed::<Simpira, U16>());
    wide(Psi3::<DeoxysBc256>::new([part(), part(), part()]));
}

#[test]
fn tweakable_ciphers() {
    fn check<Tweak: ArraySize>(
        cipher: impl TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = Tweak>
        + TweakBlockCipherDecrypt,
    ) {
        let mut block = [7; 16].into();
        cipher.encrypt_block(&Default::default(), &mut block);
        cipher.decrypt_block(&Default::default(), &mut block);
        assert_eq!(block, [7; 16]);
    }
    check::<U16>(keyed::<DeoxysBc256, U16>());
    check::<U32>(keyed::<DeoxysBc384, U16>());
    check::<U16>(keyed::<DeoxysBc384Key256, U32>());
    check::<U16>(keyed::<Skinny256, U16>());
    check::<U32>(keyed::<Skinny384, U16>());
}

#[test]
fn hashes() {
    fn check(mut hash: impl UniversalHash<BlockSize = U16> + Reset) {
        hash.update_padded(b"forgotten");
        hash.reset();
        assert_eq!(hash.finalize(), [0; 16]);
    }
    check(keyed::<Polyval, U16>());
    check(keyed::<Ghash, U16>());
    check(keyed::<Clhash, U1120>());
    check(keyed::<ClhashCompact, U352>());

    let hash: fn(&Brw, &[u8], &[u8]) -> [u8; 32] = Brw::hash;
    assert_eq!(hash(&keyed::<Brw, U32>(), b"under a zero", b"key"), [0; 32]);
}

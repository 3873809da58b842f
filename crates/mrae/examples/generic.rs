//! Plugs a primitive from another crate into each family: `cargo run --release --example generic`.
//!
//! These combinations are for study. Nobody has analysed them, and nothing else can read them.

use std::error::Error;

use camellia::Camellia128;
use mrae::aead::consts::{U16, U32};
use mrae::aead::{Aead, Generate, Key, KeyInit, KeySizeUser, Nonce};
use mrae::mem_modes::{Mro, Mrs, Permutation, lfsr};
use mrae::primitives::cipher::tweak::{
    Tweak, TweakBlockCipherEncBackend, TweakBlockCipherEncClosure, TweakBlockCipherEncrypt,
    TweakSizeUser,
};
use mrae::primitives::cipher::{Array, Block, BlockCipherEncrypt, BlockSizeUser, InOut};
use mrae::primitives::{Brw, Parallel, ParallelTweakEncrypt, Simpira, TweakableFn};
use mrae::{dct, gcm_siv, riv, siv, zmac};
use threefish::{Threefish256, Threefish1024};

/// A tweakable cipher from a plain one: `E(tweak ^ E(block))`. It is secure only up to the birthday
/// bound, so ZAE and DCT over it are too.
struct Tweaked(Camellia128);

impl KeySizeUser for Tweaked {
    type KeySize = U16;
}

impl KeyInit for Tweaked {
    fn new(key: &Key<Self>) -> Self {
        Self(Camellia128::new(key))
    }
}

impl BlockSizeUser for Tweaked {
    type BlockSize = U16;
}

impl TweakSizeUser for Tweaked {
    type TweakSize = U16;
}

impl ParallelTweakEncrypt for Tweaked {
    fn encrypt_each_block(&self, tweaks: &[Tweak<Self>], blocks: &mut [Block<Self>]) {
        self.0.encrypt_blocks(blocks);
        blocks
            .iter_mut()
            .flatten()
            .zip(tweaks.iter().flatten())
            .for_each(|(byte, tweak)| *byte ^= tweak);
        self.0.encrypt_blocks(blocks);
    }
}

impl TweakBlockCipherEncBackend for Tweaked {
    fn encrypt_block_inout(&self, tweak: &Tweak<Self>, block: InOut<'_, '_, Block<Self>>) {
        self.encrypt_each_block(&[*tweak], std::slice::from_mut(block.into_out_with_copied_in()));
    }
}

impl TweakBlockCipherEncrypt for Tweaked {
    fn encrypt_with_backend(
        &self,
        f: impl TweakBlockCipherEncClosure<BlockSize = U16, TweakSize = U16>,
    ) {
        f.call(self);
    }
}

/// Threefish under a fixed, public key is a permutation of the right width.
struct FixedThreefish(Threefish1024);

impl Default for FixedThreefish {
    fn default() -> Self {
        Self(Threefish1024::new_with_tweak(&[0; 128], &[0; 16]))
    }
}

impl Permutation for FixedThreefish {
    const ROUNDS: u8 = 80;

    fn permute(&self, state: &mut [u64; 16]) {
        self.0.encrypt_block_u64(state);
    }

    fn invert(&self, state: &mut [u64; 16]) {
        self.0.decrypt_block_u64(state);
    }
}

/// Keccak has no inverse in its crate, and the misuse-resistant modes need none.
#[derive(Default)]
struct Keccak;

impl Permutation<[u64; 25]> for Keccak {
    const ROUNDS: u8 = 12;

    fn permute(&self, state: &mut [u64; 25]) {
        keccak::Keccak::new().with_p1600::<12>(|permute| permute(state));
    }
}

/// Every construction has `KeyInit` if its parts have, so one function serves them all.
fn round_trip<A: Aead + KeyInit>(name: &str) -> Result<(), Box<dyn Error>> {
    round_trip_with(name, A::new(&Key::<A>::generate()))
}

fn round_trip_with<A: Aead>(name: &str, cipher: A) -> Result<(), Box<dyn Error>> {
    let nonce = Nonce::<A>::generate();
    let message = b"a message of some length. ".repeat(100);
    let mut sealed = cipher.encrypt(&nonce, &*message)?;
    let opens = cipher.decrypt(&nonce, &*sealed)? == message;
    sealed[1000] ^= 1;
    if !opens || cipher.decrypt(&nonce, &*sealed).is_ok() {
        return Err(format!("{name} gave a wrong result").into());
    }
    println!(
        "{name:34} a tag of {} bytes; a changed copy is refused",
        sealed.len() - message.len()
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    type Cmac = cmac::Cmac<Camellia128>;
    round_trip::<gcm_siv::AesGcmSiv<Camellia128>>("GCM-SIV over Camellia")?;
    round_trip::<siv::Siv<Camellia128>>("SIV over Camellia")?;
    round_trip::<riv::Riv<Cmac, riv::Ctr<Camellia128>>>("RIV over CMAC and Camellia")?;
    round_trip::<riv::TwoPassSiv<Cmac, riv::PlainCtr<Camellia128>>>("Two-pass SIV over the same")?;
    round_trip::<zmac::Zae<Parallel<Tweaked>>>("ZAE over tweaked Camellia")?;
    round_trip::<dct::GenericDct<Brw, Simpira, dct::Ctrt<Parallel<Tweaked>>, U32>>(
        "DCT over tweaked Camellia",
    )?;
    round_trip::<Mro<FixedThreefish>>("MRO over Threefish")?;
    round_trip::<Mrs<Keccak, lfsr::B1600W64a>>("MRS over Keccak")?;

    let key = mrae::generate_key()?;
    let threefish = TweakableFn::new(move |tweak: &Array<u8, U16>, block| {
        Threefish256::new_with_tweak(&key, &tweak.0).encrypt_block(block)
    });
    round_trip_with("ZAE over Threefish", zmac::Zae::new(threefish))
}

//! What each cargo feature of the latest release gives when it is the only one turned on.
//!
//! `scripts/check/features` compiles this once for each `with = "CRATE/FEATURE"` below, with just that
//! feature. An entry changes only by an upgrade step of `CHANGELOG.md`.

#![no_std]
#![allow(dead_code, unused_imports, reason = "that it compiles is the test")]

use mrae::aead;

#[cfg(any(with = "mrae/dct", with = "mrae/default"))]
use mrae::dct::Dct;
#[cfg(any(
    with = "mrae/aes-gcm-siv",
    with = "mrae/gcm-siv",
    with = "mrae/stream",
    with = "mrae/default"
))]
use mrae::gcm_siv::Aes256GcmSiv;
#[cfg(any(with = "mrae/keyring", with = "mrae/passphrase"))]
use mrae::keyring::{DeterministicKeyring, KeyService, Keyring, seal_envelope};
#[cfg(any(with = "mrae/mem-modes", with = "mrae/default"))]
use mrae::mem_modes::Mro6;
#[cfg(any(with = "mrae/riv", with = "mrae/default"))]
use mrae::riv::Aes256Riv;
#[cfg(any(with = "mrae/siv", with = "mrae/keyring", with = "mrae/default"))]
use mrae::siv::Aes256Siv;
#[cfg(any(with = "mrae/tokio", with = "mrae/futures-io"))]
use mrae::stream::{AsyncEncryptingReader, AsyncReader, AsyncWriter};
#[cfg(any(with = "mrae/stream-core", with = "mrae/stream"))]
use mrae::stream::{ChunkOpener, ChunkSealer, Decoder, Encoder, Upload, decrypt};
#[cfg(any(with = "mrae/keyring,mrae/stream", with = "mrae/passphrase"))]
use mrae::stream::{Party, Slots};
#[cfg(any(with = "mrae/zmac", with = "mrae/default"))]
use mrae::zmac::ZaeDeoxys256;
#[cfg(any(
    with = "mrae/gcm-siv",
    with = "mrae/default",
    with = "mrae-gcm-siv/ccs2015",
    with = "mrae-gcm-siv/default"
))]
use mrae_gcm_siv::ccs2015::OneKey;

#[cfg(any(with = "mrae/alloc", with = "mrae/stream", with = "mrae/default"))]
use mrae::{Algorithm, Cipher, Column, Error, Key, aead::Aead as _, aead::rand_core::TryCryptoRng};

#[cfg(any(with = "mrae/alloc,mrae/zmac", with = "mrae/default"))]
use mrae::{KeyWrap, SecretBytes};

#[cfg(any(with = "mrae/alloc,mrae/getrandom", with = "mrae/stream", with = "mrae/default"))]
fn random() {
    let _ = (mrae::generate_key::<32>, mrae::Key::generate, mrae::Cipher::seal);
}

#[cfg(with = "mrae/passphrase")]
const _: Party<'_> = Party::Passphrase("");

#[cfg(any(with = "mrae/std,mrae/stream-core", with = "mrae/rayon,mrae/stream-core"))]
const _: fn(&mrae::stream::Upload) -> &dyn Sync = |upload| upload;

#[cfg(any(with = "mrae/stream", with = "mrae/default"))]
fn stream() {
    use mrae::Algorithm::{Aes128GcmSiv, Aes256GcmSiv};
    use mrae::stream::{Error, Options, Reader, Writer};
}

#[cfg(any(with = "mrae-gcm-siv/aes", with = "mrae-gcm-siv/default"))]
use mrae_gcm_siv::aes::Aes128;

#[cfg(any(
    with = "mrae-dct/alloc",
    with = "mrae-dct/default",
    with = "mrae-gcm-siv/alloc",
    with = "mrae-gcm-siv/default",
    with = "mrae-mem-modes/alloc",
    with = "mrae-mem-modes/default",
    with = "mrae-riv/alloc",
    with = "mrae-riv/default",
    with = "mrae-zmac/alloc",
    with = "mrae-zmac/default",
))]
use aead::Aead;

#[cfg(any(
    with = "mrae/arrayvec",
    with = "mrae-dct/arrayvec",
    with = "mrae-gcm-siv/arrayvec",
    with = "mrae-mem-modes/arrayvec",
    with = "mrae-riv/arrayvec",
    with = "mrae-zmac/arrayvec",
))]
use aead::arrayvec::ArrayVec;

#[cfg(any(
    with = "mrae/bytes",
    with = "mrae-dct/bytes",
    with = "mrae-gcm-siv/bytes",
    with = "mrae-mem-modes/bytes",
    with = "mrae-riv/bytes",
    with = "mrae-zmac/bytes",
))]
use aead::bytes::BytesMut;

#[cfg(any(
    with = "mrae/default",
    with = "mrae/getrandom",
    with = "mrae/stream",
    with = "mrae-dct/default",
    with = "mrae-dct/getrandom",
    with = "mrae-gcm-siv/default",
    with = "mrae-gcm-siv/getrandom",
    with = "mrae-mem-modes/default",
    with = "mrae-mem-modes/getrandom",
    with = "mrae-riv/default",
    with = "mrae-riv/getrandom",
    with = "mrae-zmac/default",
    with = "mrae-zmac/getrandom",
))]
const _: fn() -> mrae_gcm_siv::Nonce = aead::Generate::generate;

#[cfg(any(
    with = "mrae/rand_core",
    with = "mrae-dct/rand_core",
    with = "mrae-gcm-siv/rand_core",
    with = "mrae-mem-modes/rand_core",
    with = "mrae-riv/rand_core",
    with = "mrae-zmac/rand_core",
))]
use aead::{Generate, rand_core::CryptoRng};

#[cfg(any(
    with = "mrae/zeroize",
    with = "mrae-dct/zeroize",
    with = "mrae-gcm-siv/zeroize",
    with = "mrae-mem-modes/zeroize",
    with = "mrae-primitives/zeroize",
    with = "mrae-riv/zeroize",
    with = "mrae-siv/zeroize",
    with = "mrae-zmac/zeroize",
    with = "mrae/alloc",
    with = "mrae-dct/default",
    with = "mrae-gcm-siv/default",
    with = "mrae-mem-modes/default",
    with = "mrae-primitives/default",
    with = "mrae-riv/default",
    with = "mrae-siv/default",
    with = "mrae-zmac/default",
))]
const _: () = assert!(core::mem::needs_drop::<mrae_primitives::Aes128>(), "keys are not wiped");

/// These features must not bring in `std`, whose own panic handler would clash with this one.
#[cfg(any(
    with = "mrae/alloc,mrae/getrandom",
    with = "mrae/alloc,mrae/zmac",
    with = "mrae/stream-core"
))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

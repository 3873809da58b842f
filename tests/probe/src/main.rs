//! Sets up a key, encrypts and decrypts, with no operating system. It is measured, never run.

#![no_std]
#![no_main]

use core::hint::black_box;

use mrae::aead::{AeadInOut, KeyInit};

#[cfg(feature = "aes128-gcm-siv")]
type Cipher = mrae::gcm_siv::Aes128GcmSiv;
#[cfg(feature = "aes128-riv")]
type Cipher = mrae::riv::Aes128Riv;
#[cfg(feature = "dct")]
type Cipher = mrae::dct::Dct;
#[cfg(feature = "mro6")]
type Cipher = mrae::mem_modes::Mro6;
#[cfg(feature = "zae-deoxys256")]
type Cipher = mrae::zmac::ZaeDeoxys256;
#[cfg(feature = "zae-skinny256")]
type Cipher = mrae::zmac::ZaeSkinny256;

#[inline(never)]
fn round_trip(buffer: &mut [u8]) -> bool {
    let (cipher, nonce) =
        (Cipher::new(&black_box(Default::default())), black_box(Default::default()));
    let aad = black_box(&[1; 300][..]);
    let Ok(tag) = cipher.encrypt_inout_detached(&nonce, aad, buffer.into()) else { return false };
    cipher.decrypt_inout_detached(&nonce, &[], buffer.into(), &tag).is_err()
        && cipher.decrypt_inout_detached(&nonce, aad, buffer.into(), &tag).is_ok()
}

/// Stands in for an entry point, so that the linker keeps what it reaches.
#[used]
static ROOT: fn(&mut [u8]) -> bool = round_trip;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

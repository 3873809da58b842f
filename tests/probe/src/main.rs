//! Sets up a key, encrypts and decrypts, with no operating system. `scripts/targets/run-on-microcontroller` calls it.

#![no_std]
#![no_main]

#[cfg(all(feature = "peer", not(feature = "mro-chacha20")))]
use aes_gcm_siv as gcm_siv;
use mrae::aead::array::Array;
use mrae::aead::{AeadInOut, KeyInit};
#[cfg(not(feature = "peer"))]
#[allow(unused_imports, reason = "the cipher may be of another family")]
use mrae::gcm_siv;

#[cfg(feature = "aes128-gcm-siv")]
type Cipher = gcm_siv::Aes128GcmSiv;
#[cfg(feature = "aes256-gcm-siv")]
type Cipher = gcm_siv::Aes256GcmSiv;
#[cfg(feature = "aes128-riv")]
type Cipher = mrae::riv::Aes128Riv;
#[cfg(feature = "dct")]
type Cipher = mrae::dct::Dct;
#[cfg(all(feature = "mro-chacha20", not(feature = "peer")))]
type Cipher = mrae::mem_modes::MroChaCha20;
#[cfg(all(feature = "mro-chacha20", feature = "peer"))]
type Cipher = chacha20poly1305::ChaCha20Poly1305;
#[cfg(feature = "mro6")]
type Cipher = mrae::mem_modes::Mro6;
#[cfg(feature = "zae-deoxys256")]
type Cipher = mrae::zmac::ZaeDeoxys256;
#[cfg(feature = "zae-skinny256")]
type Cipher = mrae::zmac::ZaeSkinny256;

/// Inputs and outputs, at the offsets that the script expects.
#[repr(C)]
struct Exchange {
    len: usize,
    key: [u8; 32],
    nonce: [u8; 16],
    aad: [u8; 4096],
    aad_len: usize,
    buffer: [u8; 1 << 14],
    /// Gets the ciphertext and then the tag.
    sealed: [u8; (1 << 14) + 32],
}

#[inline(never)]
extern "C" fn round_trip(exchange: &mut Exchange) -> bool {
    let Exchange { len, key, nonce, aad, aad_len, buffer, sealed } = exchange;
    let (cipher, nonce) = (Cipher::new(&Array::from_fn(|i| key[i])), Array::from_fn(|i| nonce[i]));
    let (aad, buffer) = (&aad[..*aad_len], &mut buffer[..*len]);
    let Ok(tag) = cipher.encrypt_inout_detached(&nonce, aad, buffer.into()) else { return false };
    sealed[..*len].copy_from_slice(buffer);
    sealed[*len..][..tag.len()].copy_from_slice(&tag);
    // The peer does not restore the ciphertext after a failure.
    (cfg!(feature = "peer")
        || cipher.decrypt_inout_detached(&nonce, &[], buffer.into(), &tag).is_err())
        && cipher.decrypt_inout_detached(&nonce, aad, buffer.into(), &tag).is_ok()
}

/// Stands in for an entry point, so that the linker keeps what it reaches.
#[used]
static ROOT: extern "C" fn(&mut Exchange) -> bool = round_trip;

/// Encrypts `len` bytes, at most 16 KiB, so many times.
#[cfg(feature = "timed")]
#[unsafe(no_mangle)]
extern "C" fn encrypt(len: usize, times: usize) {
    use core::hint::black_box;
    let (cipher, mut buffer) = (Cipher::new(&black_box(Array::default())), [0; 1 << 14]);
    for _ in 0..times {
        let (nonce, aad) = black_box((Array::default(), &b"13 bytes long"[..]));
        black_box(cipher.encrypt_inout_detached(&nonce, aad, (&mut buffer[..len]).into())).unwrap();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

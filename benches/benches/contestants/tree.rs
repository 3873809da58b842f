//! Our own contestants. This file is compiled for the working tree and again for an earlier commit,
//! so it uses only what the latest release has.

use std::hint::black_box;
use std::io::{Read, Write};

use aead::{AeadInOut, KeyInit};

use super::mrae::stream::{self, Reader, Writer};
use super::mrae::{Algorithm, Backend, Cipher, KeyWrap, dct, gcm_siv, mem_modes, riv, siv, zmac};
use super::mrae_primitives::internal::WithBackend;
use crate::contestants::{AAD, Contestant, Placed, Task, adapters, repeat};

pub fn cipher<A>(name: &'static str, backend: Backend) -> Contestant
where
    A: AeadInOut + KeyInit + WithBackend + 'static,
{
    let detected = backend == Backend::detect();
    adapters::cipher(
        name,
        move |key| if detected { A::new(key) } else { A::with_backend(key, backend) },
    )
}

fn mac<M>(name: &'static str, backend: Backend) -> Contestant
where
    M: digest::Mac + digest::FixedOutputReset + KeyInit + WithBackend + 'static,
{
    adapters::mac(name, move |key| M::with_backend(key, backend))
}

/// The named types, on the back end of that name.
pub fn types(backend: &str) -> Vec<Contestant> {
    let Some(backend) = Backend::available().find(|found| found.name() == backend) else {
        return Vec::new();
    };
    vec![
        cipher::<gcm_siv::Aes128GcmSiv>("aes128-gcm-siv", backend),
        cipher::<gcm_siv::Aes256GcmSiv>("aes256-gcm-siv", backend),
        cipher::<gcm_siv::ccs2015::OneKey>("gcm-siv-1key", backend),
        cipher::<gcm_siv::ccs2015::TwoKey>("gcm-siv-2key", backend),
        cipher::<gcm_siv::ccs2015::ThreeKey>("gcm-siv-3key", backend),
        cipher::<riv::Aes128Riv>("aes128-riv", backend),
        cipher::<riv::Aes256Riv>("aes256-riv", backend),
        cipher::<riv::Aes128RivCompact>("aes128-riv-compact", backend),
        cipher::<riv::Aes128ClhashSiv>("aes128-clhash-siv", backend),
        cipher::<riv::Aes128ClhashSivCompact>("aes128-clhash-siv-compact", backend),
        cipher::<zmac::ZaeDeoxys256>("zae-deoxys256", backend),
        cipher::<zmac::ZaeDeoxys384>("zae-deoxys384", backend),
        cipher::<zmac::ZaeSkinny256>("zae-skinny256", backend),
        cipher::<zmac::ZaeSkinny384>("zae-skinny384", backend),
        cipher::<zmac::ZaeDeoxysMixed>("zae-deoxys-mixed", backend),
        cipher::<zmac::ZaeDeoxysKey256>("zae-deoxys-key256", backend),
        mac::<zmac::ZmacDeoxys256>("zmac-deoxys256", backend),
        mac::<zmac::ZmacDeoxys384>("zmac-deoxys384", backend),
        mac::<zmac::ZmacSkinny256>("zmac-skinny256", backend),
        mac::<zmac::ZmacSkinny384>("zmac-skinny384", backend),
        mac::<zmac::ZmacDeoxys256Tag16>("zmac-deoxys256-tag16", backend),
        mac::<zmac::variants::ZmacIndexedDeoxys384>("zmac-indexed-deoxys384", backend),
        mac::<zmac::variants::ZmacBirthdayDeoxys256>("zmac-birthday-deoxys256", backend),
        cipher::<dct::Dct>("dct", backend),
        cipher::<dct::DctTag32>("dct-tag32", backend),
        cipher::<dct::DctPsi3>("dct-psi3", backend),
        cipher::<mem_modes::Opp4>("opp4", backend),
        cipher::<mem_modes::Opp6>("opp6", backend),
        cipher::<mem_modes::Mro4>("mro4", backend),
        cipher::<mem_modes::Mro6>("mro6", backend),
        cipher::<mem_modes::Mrs4>("mrs4", backend),
        cipher::<mem_modes::Mrs6>("mrs6", backend),
        cipher::<mem_modes::Mrso4>("mrso4", backend),
        cipher::<mem_modes::Mrso6>("mrso6", backend),
        cipher::<mem_modes::Mros4>("mros4", backend),
        cipher::<mem_modes::Mros6>("mros6", backend),
        cipher::<mem_modes::MroChaCha20>("mro-chacha20", backend),
        cipher::<siv::Aes128Siv>("aes128-siv", backend),
        cipher::<siv::Aes256Siv>("aes256-siv", backend),
    ]
}

/// A call of the `mrae` crate on `len` bytes, with its allocation and drop.
pub fn call(job: &str, len: usize) -> Option<Task> {
    const KEY: &[u8; 32] = &[7; 32];
    let (job, algorithm) = match job.split_once(':') {
        Some((job, name)) => (job, name.parse().ok()?),
        None => (job, Algorithm::Aes256GcmSiv),
    };
    let cipher = Cipher::new(algorithm, &vec![7; algorithm.key_len()]).unwrap();
    let (wrap, nonce) = (KeyWrap::new(KEY), vec![0; algorithm.nonce_len()]);
    let message = Placed::new(len, 0);
    let sealed_stream = || Placed::copy(&stream::encrypt(KEY, AAD, &message).unwrap());
    Some(match job {
        "encrypt" => repeat(move || cipher.encrypt(&nonce, black_box(AAD), &message).unwrap()),
        "cipher-seal" => repeat(move || cipher.seal(black_box(AAD), &message).unwrap()),
        "cipher-open" => {
            let sealed = Placed::copy(&cipher.seal(AAD, &message).unwrap());
            repeat(move || cipher.open(black_box(AAD), &sealed).unwrap())
        }
        "key-wrap" => repeat(move || wrap.wrap(black_box(&[AAD]), &message)),
        "key-unwrap" => {
            let wrapped = Placed::copy(&wrap.wrap(&[AAD], &message));
            repeat(move || wrap.unwrap(black_box(&[AAD]), &wrapped).unwrap())
        }
        "bare-gcm-siv-random" => {
            let (cipher, mut buffer) = (gcm_siv::Aes256GcmSiv::new(KEY.into()), message);
            repeat(move || {
                let mut nonce = gcm_siv::Nonce::default();
                getrandom::fill(&mut nonce).unwrap();
                cipher
                    .encrypt_inout_detached(&nonce, black_box(AAD), (&mut *buffer).into())
                    .unwrap()
            })
        }
        "stream-encrypt" => repeat(move || stream::encrypt(KEY, black_box(AAD), &message).unwrap()),
        "stream-decrypt" => {
            let sealed = sealed_stream();
            repeat(move || stream::decrypt(KEY, black_box(AAD), &sealed).unwrap())
        }
        "stream-write" => {
            let capacity = sealed_stream().len();
            repeat(move || {
                let mut writer =
                    Writer::new(Vec::with_capacity(capacity), KEY, black_box(AAD)).unwrap();
                writer.write_all(&message).and_then(|()| writer.finish()).unwrap()
            })
        }
        "stream-write-pieces" => repeat(move || {
            let mut writer = Writer::new(std::io::sink(), KEY, black_box(AAD)).unwrap();
            message.chunks(8192).for_each(|piece| writer.write_all(piece).unwrap());
            writer.finish().unwrap()
        }),
        "stream-read" => {
            // Half a page from the source: on AMD's CPUs a copy is slow if it lands just after that.
            let (sealed, mut plaintext) = (sealed_stream(), vec![0u8; len + 6144]);
            let start = plaintext.as_ptr().align_offset(4096) + 2048;
            repeat(move || {
                plaintext.truncate(start);
                let mut reader = Reader::new(&*sealed, KEY, black_box(AAD)).unwrap();
                reader.read_to_end(black_box(&mut plaintext)).unwrap()
            })
        }
        _ => return None,
    })
}

//! Our own contestants. This file is compiled for the working tree and again for an earlier commit,
//! so it uses only what the first release has.

use std::hint::black_box;
use std::io::{Read, Write};

use aead::{AeadInOut, KeyInit};

use super::mrae::stream::{Reader, Writer};
use super::mrae::{Algorithm, Backend, Cipher, KeyWrap, dct, gcm_siv, mem_modes, riv, zmac};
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
    let [mut message, mut stream] = Placed::pair(len + len / 1024 + 128);
    let write = move |message: &[u8], stream: &mut [u8]| {
        let mut writer = Writer::new(stream, KEY, black_box(AAD)).unwrap();
        writer.write_all(message).and_then(|()| writer.finish()).unwrap().len()
    };
    Some(match job {
        "encrypt" => {
            repeat(move || cipher.encrypt(&nonce, black_box(AAD), &message[..len]).unwrap())
        }
        "cipher-seal" => repeat(move || cipher.seal(black_box(AAD), &message[..len]).unwrap()),
        "cipher-open" => {
            let sealed = Placed::copy(&cipher.seal(AAD, &message[..len]).unwrap());
            repeat(move || cipher.open(black_box(AAD), &sealed).unwrap())
        }
        "key-wrap" => repeat(move || wrap.wrap(black_box(&[AAD]), &message[..len])),
        "key-unwrap" => {
            let wrapped = Placed::copy(&wrap.wrap(&[AAD], &message[..len]));
            repeat(move || wrap.unwrap(black_box(&[AAD]), &wrapped).unwrap())
        }
        "stream-write" => repeat(move || write(&message[..len], &mut stream)),
        "stream-read" => {
            let end = stream.len() - write(&message[..len], &mut stream);
            repeat(move || {
                let mut reader = Reader::new(&stream[..end], KEY, black_box(AAD)).unwrap();
                reader.read_exact(&mut message[..len]).unwrap();
                assert_eq!(reader.read(&mut [0]).unwrap(), 0);
            })
        }
        _ => return None,
    })
}

//! Runs every algorithm with its secrets marked, for Valgrind to report any branch or address that
//! depends on them. `scripts/check/constant-time` builds and runs it.

use std::hint::black_box;
use std::io::{Read, Write};

use aead::consts::U16;
use aead::inout::InOutBuf;
use mrae::stream::{Options, Reader, Writer};
use mrae_primitives::cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};
use mrae_primitives::internal::WithBackend;
use mrae_primitives::internal::valgrind::{mark_public, mark_secret};
use mrae_primitives::{DeoxysBc256, DeoxysBc384, DeoxysBc384Key256, Skinny256, Skinny384};
use mrae_tests::batches::{Item, WITH_LANES, detached, in_place};
use mrae_tests::{Aead, Backend, Mac, aead, aeads, backends, macs};

/// Lengths of associated data and message that reach the short paths, the batches and the tails.
const LENGTHS: [(usize, usize); 6] =
    [(0, 0), (5, 19), (16, 32), (37, 100), (300, 1000), (1111, 6500)];

fn secret(len: usize) -> Vec<u8> {
    let mut bytes: Vec<u8> = (0..len).map(|i| i as u8).collect();
    mark_secret(&mut bytes);
    bytes
}

fn cipher(aead: &Aead, backend: Backend) {
    let (cipher, nonce) = ((aead.new)(&secret(aead.key_len), backend), vec![1; aead.nonce_len]);
    for (aad, len) in LENGTHS {
        let (aad, len) = (secret(aad), len.max(aead.min_len()));
        let mut output = cipher.seal(&nonce, &aad, &secret(len)).unwrap();
        mark_public(&mut output);
        black_box(cipher.open(&nonce, &aad, &output).unwrap());

        let (ciphertext, tag) = aead.split(&output);
        assert!(cipher.open(&nonce, b"wrong", &output).is_err());
        let mut plaintext = vec![0; len];
        assert!(
            cipher
                .open_detached(
                    &nonce,
                    b"wrong",
                    InOutBuf::new(ciphertext, &mut plaintext).unwrap(),
                    tag
                )
                .is_err()
        );
    }
}

/// Whole and partial groups of mixed lengths, with long messages and forgeries among them.
fn batch(aead: &Aead, backend: Backend) {
    let key = secret(aead.key_len);
    let item = |i: usize| Item {
        nonce: vec![1; aead.nonce_len],
        aad: secret(i % 20),
        data: secret(if i % 6 == 5 { 41 * i } else { i * i / 5 }),
    };
    let mut items = Vec::from_iter((0..50).map(item));

    let in_place = in_place(aead.name, &key, backend).unwrap();
    let mut buffers = Vec::from_iter(items.iter().map(|item| item.data.clone()));
    let mut batch =
        detached(&items, buffers.iter_mut().map(Vec::as_mut_slice), |_| vec![0; aead.tag_len]);
    in_place.encrypt(&mut batch).unwrap();
    batch.iter_mut().for_each(|item| mark_public(&mut item.tag));
    batch.iter_mut().step_by(7).for_each(|item| item.aad = b"wrong");
    in_place.decrypt(&mut batch).unwrap_err();

    let cipher = mrae::Cipher::with_backend(aead.name.parse().unwrap(), &key, backend).unwrap();
    let encrypted = cipher.encrypt_batch(items.iter().map(Item::request)).unwrap();
    for (item, output) in items.iter_mut().zip(encrypted.iter()) {
        item.data = output.to_vec();
        mark_public(&mut item.data);
    }
    items.iter_mut().step_by(7).for_each(|item| item.aad.push(0));
    let decrypted = cipher.decrypt_batch(items.iter().map(Item::request)).unwrap();
    assert_eq!(decrypted.iter().filter(Result::is_err).count(), 8);
}

/// Chunks in a row, from a slice and from a writer, where one is hashed before its turn.
fn stream(backend: Backend) {
    backend.make_detected();
    let (key, data) = (secret(32), secret(5000));
    let (key, options) =
        (key[..].try_into().unwrap(), Options::default().chunk_size_log2(10).unwrap());
    for piece in [300, data.len()] {
        let mut writer = Writer::with_options(Vec::new(), key, b"", options).unwrap();
        data.chunks(piece).for_each(|piece| writer.write_all(piece).unwrap());
        let mut stream = writer.finish().unwrap();
        mark_public(&mut stream);
        black_box(mrae::stream::decrypt(key, b"", &stream).unwrap());
        stream[2000] ^= 1;
        Reader::new(&stream[..], key, b"").unwrap().read_to_end(&mut Vec::new()).unwrap_err();
    }
    black_box(mrae::stream::encrypt(key, b"", &secret(140_000)).unwrap());
}

fn mac(mac: &Mac, backend: Backend) {
    for (first, second) in LENGTHS {
        let mut state = (mac.new)(&secret(16), backend);
        state.absorb(&secret(first));
        state.absorb(&secret(second));
        let mut tag = state.fork().tag();
        mark_public(&mut tag);
        let mut verdicts =
            [state.fork().accepts(&tag), state.accepts(&vec![0; tag.len()])].map(u8::from);
        mark_public(&mut verdicts);
        assert_eq!(verdicts, [1, 0]);
    }
}

fn tweakable<
    T: TweakBlockCipherEncrypt<BlockSize = U16> + TweakBlockCipherDecrypt + WithBackend,
>(
    backend: Backend,
) {
    let bytes = secret(32);
    let cipher = T::with_backend(bytes[..T::key_size()].try_into().unwrap(), backend);
    let (tweak, mut block) =
        (aead::array::Array::from_fn(|i| bytes[i]), aead::array::Array::from_fn(|i| bytes[i]));
    cipher.encrypt_block(&tweak, &mut block);
    cipher.decrypt_block(&tweak, black_box(&mut block));
    black_box(block);
}

fn mem(backend: Backend) {
    let mem = mrae_mem_modes::Mem6::with_backend(secret(32)[..].try_into().unwrap(), backend);
    let (tweak, mut block) = (
        mrae_mem_modes::Tweak { x: [0; 16], i0: 1 << 70, i1: 3, i2: 1 },
        secret(128).try_into().unwrap(),
    );
    mem.encrypt_block(&tweak, &mut block)
        .and_then(|()| mem.decrypt_block(&tweak, black_box(&mut block)))
        .unwrap();
    black_box(block);
}

fn main() {
    if std::env::args().any(|arg| arg == "--plant") {
        // A table indexed by one byte of an output that was not declassified.
        let aead = &aeads()[0];
        let output =
            (aead.new)(&secret(aead.key_len), Backend::detect()).seal(&[0; 12], b"", b"").unwrap();
        black_box(black_box([0u8; 256])[usize::from(output[0])]);
        return;
    }
    // Alternating the form of single BLAKE2b blocks runs each on several back ends.
    for (i, backend) in backends().into_iter().enumerate() {
        let backend = backend.with_quick_vector_adds(i % 2 == 0);
        aeads().iter().for_each(|aead| cipher(aead, backend));
        WITH_LANES.iter().for_each(|name| batch(&aead(name), backend));
        stream(backend);
        macs().iter().for_each(|each| mac(each, backend));
        tweakable::<DeoxysBc256>(backend);
        tweakable::<DeoxysBc384>(backend);
        tweakable::<DeoxysBc384Key256>(backend);
        tweakable::<Skinny256>(backend);
        tweakable::<Skinny384>(backend);
        mem(backend);
        println!("{backend}: {} ciphers and {} MACs", aeads().len(), macs().len());
    }
}

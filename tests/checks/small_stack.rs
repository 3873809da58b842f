//! Runs every job of the `mrae` crate on threads with as little stack as musl gives them. An
//! overflow aborts the process. It matters without optimisation, so `scripts/check/small-stack` runs it so.

use std::hint::black_box;
use std::io::{Read, Write};

use mrae::stream::{Options, Reader, Writer};
use mrae::{Algorithm, KeyWrap};
use mrae_tests::batches::{Item, Subject};
use mrae_tests::{aeads, backends, macs};

const STACK: usize = 128 << 10;
const KEY: &[u8; 32] = &[7; 32];
/// The inline paths, and the loops over bursts.
const LENS: [usize; 2] = [20, 7001];

fn on_small_thread(name: impl ToString, job: impl FnOnce() + Send) {
    let thread = std::thread::Builder::new().name(name.to_string()).stack_size(STACK);
    std::thread::scope(|scope| thread.spawn_scoped(scope, job).unwrap().join().unwrap());
}

fn main() {
    if std::env::args().any(|arg| arg == "--plant") {
        return on_small_thread("planted", || _ = black_box(&[black_box(0u8); STACK]));
    }
    for len in LENS {
        let data = &vec![1; len][..];
        for backend in backends() {
            for aead in aeads() {
                on_small_thread(format!("{} on {backend}", aead.name), || {
                    let cipher = (aead.new)(&vec![2; aead.key_len], backend);
                    let nonce = &vec![3; aead.nonce_len];
                    let sealed = cipher.seal(nonce, data, data).unwrap();
                    assert!(cipher.open(nonce, data, &sealed).unwrap() == data);
                    assert!(cipher.open(nonce, b"", &sealed).is_err());

                    let subject = Subject::new(&aead, &vec![2; aead.key_len], backend);
                    let item =
                        |len| Item { nonce: nonce.clone(), aad: vec![4; 5], data: vec![1; len] };
                    subject.check_decryption(
                        &subject.check_encryption(&[20, 20, 20, 20, 20, 20, len, len].map(item)),
                    );
                });
            }
            for mac in macs() {
                on_small_thread(format!("{} on {backend}", mac.name), || {
                    let mut state = (mac.new)(&KEY[..16], backend);
                    state.absorb(data);
                    assert!(state.fork().accepts(&state.tag()));
                });
            }
        }
        on_small_thread("key wrap", || {
            let wrap = KeyWrap::new(KEY);
            assert!(*wrap.unwrap(&[data], &wrap.wrap(&[data], data)).unwrap() == *data);
        });
        for options in Algorithm::ALL.iter().flat_map(|&each| Options::default().algorithm(each)) {
            on_small_thread(format!("{options:?}"), || {
                let options = options.chunk_size_log2(10).unwrap();
                let mut writer = Writer::with_options(Vec::new(), KEY, b"", options).unwrap();
                writer.write_all(data).unwrap();
                let (stream, mut opened) = (writer.finish().unwrap(), Vec::new());
                Reader::new(&stream[..], KEY, b"").unwrap().read_to_end(&mut opened).unwrap();
                assert!(opened == data);
                let sealed = mrae::stream::encrypt(KEY, b"", &data.repeat(20)).unwrap();
                assert!(mrae::stream::decrypt(KEY, b"", &sealed).unwrap() == data.repeat(20));
            });
        }
    }
    println!("everything runs in {} KiB of stack on {:?}", STACK >> 10, backends());
}

//! Seals and opens one message with each named cipher, between calls of a marker, for
//! `scripts/measure/estimate` to trace: `traced LEN BACKEND NAME...`. `NAME*COUNT` is a batch.

use std::hint::black_box;

use aead::Payload;
use mrae::Cipher;
use mrae_tests::{Backend, aead};

#[inline(never)]
fn marker() {
    black_box(());
}

fn main() {
    let args = Vec::from_iter(std::env::args().skip(1));
    let [len, backend, names @ ..] = &args[..] else { panic!("usage: traced LEN BACKEND NAME...") };
    let backend =
        Backend::available().find(|found| found.name() == backend).expect("a back end of this CPU");
    // With this, the script finds where the program was loaded.
    println!("{:p}", marker as fn());
    let len = len.parse().expect("a length");
    for name in names {
        match name.split_once('*') {
            Some((name, count)) => batch(name, backend, len, count.parse().expect("a count")),
            None => single(name, backend, len),
        }
    }
}

fn single(name: &str, backend: Backend, len: usize) {
    let aead = aead(name);
    let (cipher, nonce) = ((aead.new)(&vec![1; aead.key_len], backend), vec![2; aead.nonce_len]);
    let mut buffer = vec![3; len];
    marker();
    let tag = cipher.seal_detached(&nonce, &[], buffer[..].as_mut().into()).unwrap();
    marker();
    cipher.open_detached(&nonce, &[], buffer[..].as_mut().into(), &tag).unwrap();
    marker();
}

fn batch(name: &str, backend: Backend, len: usize, count: usize) {
    let aead = aead(name);
    let cipher =
        Cipher::with_backend(name.parse().unwrap(), &vec![1; aead.key_len], backend).unwrap();
    let (nonce, messages) = (vec![2; aead.nonce_len], vec![3; len * count]);
    let item = |msg| (&*nonce, Payload { msg, aad: &[] });
    marker();
    let sealed = cipher.encrypt_batch(messages.chunks(len).map(item)).unwrap();
    marker();
    let opened = cipher.decrypt_batch(sealed.iter().map(item)).unwrap();
    marker();
    assert!(opened.iter().all(|result| result.is_ok()));
}

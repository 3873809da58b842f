//! Seals and opens one message with each named cipher, between calls of a marker, for
//! `scripts/estimate` to trace: `traced LEN BACKEND NAME...`.

use std::hint::black_box;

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
    for aead in names.iter().map(|name| aead(name)) {
        let (cipher, nonce) =
            ((aead.new)(&vec![1; aead.key_len], backend), vec![2; aead.nonce_len]);
        let mut buffer = vec![3; len.parse().expect("a length")];
        marker();
        let tag = cipher.seal_detached(&nonce, &[], buffer[..].as_mut().into()).unwrap();
        marker();
        cipher.open_detached(&nonce, &[], buffer[..].as_mut().into(), &tag).unwrap();
        marker();
    }
}

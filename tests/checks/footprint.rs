//! Peak stack of each cipher on each back end: `cargo run --release --example footprint`. It fails
//! if GCM-SIV needs 4 KiB or a batch 32 KiB, or if any cipher needs more for a longer message.

mod memory;

use std::hint::black_box;

use mrae_tests::batches::{Item, WITH_LANES, detached, in_place};
use mrae_tests::{Aead, Backend, aeads, backends};

use crate::memory::Memory;

const DEPTH: usize = 1 << 16;
const PAINT: u8 = 0xa5;
/// Keeps the frames that read the paint clear of it.
const GAP: usize = 1 << 12;

/// Paints the stack below the caller, and gives the lowest address.
#[inline(never)]
fn paint() -> usize {
    black_box(&[black_box(PAINT); DEPTH]).as_ptr().expose_provenance()
}

#[inline(never)]
fn below_gap(run: &mut dyn FnMut()) -> usize {
    let gap = [0u8; GAP];
    black_box(&gap);
    let bottom = paint();
    run();
    black_box(&gap);
    bottom
}

fn peak(mut run: impl FnMut()) -> usize {
    let (memory, mut stack) = (Memory::open(), vec![0; DEPTH]);
    // The first call may bind `memcpy`, on a deep stack of the loader's.
    run();
    memory.read(below_gap(&mut run), &mut stack);
    DEPTH - stack.iter().position(|&byte| byte != PAINT).unwrap_or(DEPTH)
}

/// Over encryption, and decryption that fails and that succeeds.
fn cipher(aead: &Aead, backend: Backend, len: usize) -> usize {
    let (cipher, nonce) = ((aead.new)(&vec![1; aead.key_len], backend), vec![2; aead.nonce_len]);
    let (aad, mut buffer) = (vec![3; 5001], vec![4; len]);
    buffer.reserve(aead.tag_len);
    peak(|| {
        cipher.seal_buffer(&nonce, &aad, &mut buffer).unwrap();
        cipher.open_buffer(&nonce, &[], &mut buffer).unwrap_err();
        cipher.open_buffer(&nonce, &aad, &mut buffer).unwrap();
    })
}

/// The same for a batch in place, of messages that share registers and some that are too long to.
fn batch(aead: &Aead, backend: Backend) -> usize {
    let cipher = in_place(aead.name, &vec![1; aead.key_len], backend).unwrap();
    let item = |len| Item { nonce: vec![2; aead.nonce_len], aad: vec![3; 13], data: vec![4; len] };
    let items = Vec::from_iter((0..100).chain([1000, 5001]).map(item));
    let mut buffers = Vec::from_iter(items.iter().map(|item| item.data.clone()));
    let buffers = buffers.iter_mut().map(Vec::as_mut_slice);
    let mut batch = detached(&items, buffers, |_| vec![0; aead.tag_len]);
    peak(|| {
        cipher.decrypt(&mut batch).unwrap_err();
        cipher.encrypt(&mut batch).unwrap();
        cipher.decrypt(&mut batch).unwrap();
    })
}

fn main() {
    assert!(peak(|| _ = black_box(&[black_box(0u8); 4096])) >= 4096, "a planted frame was missed");
    println!(
        "{:27}{}",
        "bytes of stack",
        backends().iter().map(|backend| format!("{backend:>12}")).collect::<String>()
    );
    for aead in aeads() {
        print!("{:27}", aead.name);
        for backend in backends() {
            let [short, long] =
                [(1 << 15) + 1001, (1 << 20) + 1001].map(|len| cipher(&aead, backend, len));
            print!("{long:12}");
            // The deepest bytes may happen to equal the paint.
            assert!(long <= short + 64, "the stack grows with the message");
            assert!(long < 4096 || !aead.name.contains("gcm-siv"), "GCM-SIV must stay under 4 KiB");
        }
        println!();
    }
    for aead in aeads().into_iter().filter(|aead| WITH_LANES.contains(&aead.name)) {
        print!("batch {:21}", aead.name);
        for backend in backends() {
            let bytes = batch(&aead, backend);
            print!("{bytes:12}");
            assert!(bytes < 32 << 10, "the guide promises that a batch stays under 32 KiB");
        }
        println!();
    }
}

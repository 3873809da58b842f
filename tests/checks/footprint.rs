//! Peak stack of each cipher on each back end: `cargo run --release --example footprint`. It fails
//! if GCM-SIV needs 4 KiB, or if any cipher needs more for a longer message.

mod memory;

use std::hint::black_box;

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
}

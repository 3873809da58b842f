//! What every MAC promises, on every back end.

use mrae_tests::{Mac, backends};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{Guarded, bytes, check, lengths};

/// Empty pieces too, through clones and resets.
pub fn any_split_gives_the_models_tag(mac: Mac) {
    let whole_blocks =
        (prop_oneof![Just(31), Just(40), Just(47)], 0..6usize).prop_map(|(len, n)| len * n);
    check(32, vec(prop_oneof![Just(0), whole_blocks, lengths()], 0..5), |lens| {
        let key = bytes(format!("{lens:?}"), 16);
        let pieces: Vec<_> = lens.iter().map(|&len| bytes([len as u8], len)).collect();
        let expected = mac.expected(&key, &pieces.concat());
        for backend in backends() {
            let mut state = (mac.new)(&key, backend);
            state.absorb(&[7; 200]);
            state.restart();
            for piece in &pieces {
                state = state.fork();
                state.absorb(piece);
            }
            assert_eq!(state.tag_and_restart(), expected, "{backend}");
            state.absorb(&pieces.concat());
            assert_eq!(state.tag(), expected, "{backend}");
        }
    });
}

pub fn verifies_every_bit(mac: Mac) {
    let (key, mut msg) = (bytes("key", 16), bytes("message", 400));
    let mut tag = mac.expected(&key, &msg);
    for backend in backends() {
        let keyed = (mac.new)(&key, backend);
        let accepts = |msg: &[u8], tag: &[u8]| {
            let mut state = keyed.fork();
            state.absorb(msg);
            state.accepts(tag)
        };
        assert!(accepts(&msg, &tag) && !accepts(&msg, &tag[..15]));
        for i in 0..msg.len() {
            msg[i] ^= 1 << (i % 8);
            assert!(!accepts(&msg, &tag), "{backend} ignores byte {i}");
            msg[i] ^= 1 << (i % 8);
        }
        for bit in 0..8 * tag.len() {
            tag[bit / 8] ^= 1 << (bit % 8);
            assert!(!accepts(&msg, &tag));
            tag[bit / 8] ^= 1 << (bit % 8);
        }
    }
}

pub fn stays_inside_its_buffer(mac: Mac) {
    let (key, data) = (bytes("key", 16), bytes("message", 6016));
    let mut memory = Guarded::new(data.len());
    for len in (0..200).chain([31 * 128, 40 * 128, 47 * 128]) {
        let expected = mac.expected(&key, &data[..len]);
        for backend in backends() {
            for at_end in [true, false] {
                let mut state = (mac.new)(&key, backend);
                state.absorb(memory.place(&data[..len], at_end));
                assert_eq!(state.tag(), expected, "{backend}");
            }
        }
    }
}

pub fn debug_is_opaque(mac: Mac) {
    crate::support::assert_opaque(&(mac.new)(&bytes("key", 16), mrae_tests::Backend::detect()));
}

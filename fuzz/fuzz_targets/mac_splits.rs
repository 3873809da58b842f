//! However the input is split, a MAC gives the reference model's tag.

#![no_main]

use mrae_fuzz::{BACKENDS, Choices, MACS};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Choices(data);
    let (mac, backend, key) = (input.choose(&MACS), input.choose(&BACKENDS), input.bytes(16));
    let mut splits = Choices(input.take(64));
    let expected = mac.expected(&key, input.0);
    let mut state = (mac.new)(&key, backend);
    while !splits.0.is_empty() {
        let bound = splits.choose(&[1, 50, 400, 9000]);
        state.absorb(&input.bytes(splits.below(bound).min(input.0.len())));
    }
    state.absorb(input.0);
    assert_eq!(state.tag(), expected, "{} on {backend}", mac.name);
});

//! What every cipher promises, on every back end. `docs/guide.md` states the contract.

use aead::arrayvec::ArrayVec;
use aead::inout::InOutBuf;
use aead::{Buffer, Error};
use mrae_tests::{Aead, Backend, DynAead, backends};
use proptest::prelude::*;

use crate::support::{Case, Guarded, bytes, check, lengths};

fn cases(aead: Aead) -> impl Strategy<Value = (u32, usize, usize)> {
    (
        any::<u32>(),
        prop_oneof![Just(0), lengths()],
        lengths().prop_map(move |len| len.max(aead.min_len())),
    )
}

fn case(aead: &Aead, (seed, aad, msg): (u32, usize, usize)) -> Case {
    Case::cut(&seed.to_string(), [aead.key_len, aead.nonce_len, aad, msg])
}

fn ciphers(aead: &Aead, key: &[u8]) -> impl Iterator<Item = (Backend, Box<dyn DynAead>)> {
    backends().into_iter().map(move |backend| (backend, (aead.new)(key, backend)))
}

/// Runs `run` on a copy of `input` at `offset`, in place or into a second buffer, and checks that
/// the bytes around the output stay as they were.
fn run_at<T>(
    input: &[u8],
    offset: usize,
    in_place: bool,
    run: impl FnOnce(InOutBuf<'_, '_, u8>) -> T,
) -> (Vec<u8>, T) {
    const CANARY: u8 = 0xa5;
    let mut memory = vec![CANARY; offset + input.len() + 64];
    let range = offset..offset + input.len();
    let output = &mut memory[range.clone()];
    let result = if in_place {
        output.copy_from_slice(input);
        run(output.into())
    } else {
        let shifted = [&[0; 64][..offset * 7 % 64], input].concat();
        run(InOutBuf::new(&shifted[offset * 7 % 64..], output).unwrap())
    };
    let output = memory.drain(range).collect();
    assert!(memory.iter().all(|&byte| byte == CANARY), "wrote outside the buffer");
    (output, result)
}

/// In place and not, at any alignment, through a key that was cloned and whose original is gone.
pub fn matches_the_model(aead: Aead) {
    check(48, (cases(aead), 0..64usize), |(lens, offset)| {
        let case @ Case { key, nonce, aad, msg } = &case(&aead, lens);
        let expected = case.model(&aead);
        let (ciphertext, tag) = aead.split(&expected);
        for (backend, original) in ciphers(&aead, key) {
            let cipher = original.duplicate();
            drop(original);
            for in_place in [true, false] {
                let sealed =
                    run_at(msg, offset, in_place, |buf| cipher.seal_detached(nonce, aad, buf));
                assert!(
                    sealed == (ciphertext.to_vec(), Ok(tag.to_vec())),
                    "{backend} seals wrongly"
                );
                let opened = run_at(ciphertext, offset, in_place, |buf| {
                    cipher.open_detached(nonce, aad, buf, tag)
                });
                assert!(opened == (msg.clone(), Ok(())), "{backend} opens wrongly");
            }
        }
    });
}

/// Any one change is refused; the ciphertext comes back in place, and a separate output is cleared.
pub fn rejects_and_restores(aead: Aead) {
    check(24, (cases(aead), any::<usize>()), |(lens, bit)| {
        let Case { key, nonce, aad, msg } = case(&aead, lens);
        for (backend, cipher) in ciphers(&aead, &key) {
            let output = cipher.seal(&nonce, &aad, &msg).unwrap();
            let (ciphertext, tag) = aead.split(&output);
            for changed in 0..4 {
                let mut parts = [&nonce, &aad[..], ciphertext, tag].map(<[u8]>::to_vec);
                match parts[changed].len() {
                    // Wrong associated data matters most: it leaves the keystream right.
                    0 if changed == 1 => parts[changed].push(0),
                    0 => continue,
                    len => parts[changed][bit / 8 % len] ^= 1 << (bit % 8),
                }
                let [nonce, aad, ciphertext, tag] = &parts;
                for (in_place, left) in [(true, ciphertext.clone()), (false, vec![0; msg.len()])] {
                    let result = run_at(ciphertext, 0, in_place, |buf| {
                        cipher.open_detached(nonce, aad, buf, tag)
                    });
                    assert!(
                        result == (left, Err(Error)),
                        "{backend}, part {changed}, in place: {in_place}"
                    );
                }
            }
            let mut buffer = output.clone();
            assert_eq!(
                cipher.open_buffer(&nonce, &[&aad[..], &[0]].concat(), &mut buffer),
                Err(Error)
            );
            assert!(buffer == output, "{backend} changed the buffer");
        }
    });
}

/// Some modes decrypt in pieces that fit the cache, but restore in one go.
pub fn long_message_is_restored_and_opens(aead: Aead) {
    let Case { key, nonce, aad, msg } = Case::of(&aead, 5, 40_001);
    for (backend, cipher) in ciphers(&aead, &key) {
        let output = cipher.seal(&nonce, &aad, &msg).unwrap();
        let mut buffer = output.clone();
        assert!(
            cipher.open_buffer(&nonce, &[], &mut buffer).is_err() && buffer == output,
            "{backend}"
        );
        assert!(
            cipher.open_buffer(&nonce, &aad, &mut buffer).is_ok() && buffer == msg,
            "{backend}"
        );
    }
}

/// Changing any byte of any input changes the tag, and every bit of the tag is compared.
pub fn every_byte_counts(aead: Aead) {
    // Two chunks of the longest hash, and a partial block.
    for (aad, msg) in [(21, 2101), (2101, 21)] {
        let Case { key, nonce, aad, msg } = Case::of(&aead, aad, msg);
        for backend in backends() {
            let mut inputs = [key.clone(), nonce.clone(), aad.clone(), msg.clone()];
            let cipher = (aead.new)(&key, backend);
            let tag_of = |[other_key, nonce, aad, msg]: &[Vec<u8>; 4]| {
                let other = (*other_key != key).then(|| (aead.new)(other_key, backend));
                other.as_ref().unwrap_or(&cipher).seal(nonce, aad, msg).unwrap()
            };
            let output = tag_of(&inputs);
            for part in 0..4 {
                for i in 0..inputs[part].len() {
                    inputs[part][i] ^= 1 << (i % 7);
                    let changed = tag_of(&inputs);
                    inputs[part][i] ^= 1 << (i % 7);
                    // The third key of the 2015 scheme reaches only the ciphertext.
                    let same = if part == 0 {
                        changed == output
                    } else {
                        aead.split(&changed).1 == aead.split(&output).1
                    };
                    assert!(!same, "{backend} ignores byte {i} of input {part}");
                }
            }
        }
    }
}

pub fn empty_inputs_reject_forgeries(aead: Aead) {
    for (aad, msg) in [(0, 0), (0, 17), (17, 0), (17, 17)] {
        let Case { key, nonce, aad, msg } = Case::of(&aead, aad, msg.max(aead.min_len()));
        for (backend, cipher) in ciphers(&aead, &key) {
            let output = cipher.seal(&nonce, &aad, &msg).unwrap();
            let (ciphertext, tag) = aead.split(&output);
            let open = |tag: &[u8]| {
                cipher.open_detached(&nonce, &aad, ciphertext.to_vec()[..].as_mut().into(), tag)
            };
            assert_eq!(open(tag), Ok(()));
            let flipped = (0..8 * tag.len()).map(|bit| {
                let mut tag = tag.to_vec();
                tag[bit / 8] ^= 1 << (bit % 8);
                tag
            });
            for forged in flipped.chain([vec![0; tag.len()], vec![0xff; tag.len()]]) {
                assert_eq!(open(&forged), Err(Error), "{backend} accepts {forged:02x?}");
            }
        }
    }
}

pub fn short_inputs_are_errors(aead: Aead) {
    let Case { key, nonce, .. } = Case::of(&aead, 0, 0);
    for (_, cipher) in ciphers(&aead, &key) {
        for len in 0..aead.tag_len + aead.min_len() + 40 {
            let input = bytes("short", len);
            let mut buffer = input.clone();
            assert_eq!(cipher.open_buffer(&nonce, b"", &mut buffer), Err(Error));
            assert_eq!(buffer, input);
            let sealed = cipher.seal_buffer(&nonce, b"", &mut buffer);
            assert_eq!(sealed.is_ok(), len >= aead.min_len());
            assert!(sealed.is_ok() || buffer == input);
        }
    }
}

pub fn full_buffer_is_left_alone(aead: Aead) {
    const CAPACITY: usize = 80;
    for len in CAPACITY - aead.tag_len..=CAPACITY {
        let case = Case::of(&aead, 3, len);
        for (_, cipher) in ciphers(&aead, &case.key) {
            let mut buffer = ArrayVec::<u8, CAPACITY>::new();
            buffer.extend_from_slice(&case.msg).unwrap();
            let result = cipher.seal_buffer(&case.nonce, &case.aad, &mut buffer);
            if len + aead.tag_len <= CAPACITY {
                assert_eq!((result, &buffer[..]), (Ok(()), &case.model(&aead)[..]));
            } else {
                assert_eq!((result, &buffer[..]), (Err(Error), &case.msg[..]));
            }
        }
    }
}

/// Every buffer touches a page that faults, so that one byte too many ends the process.
pub fn stays_inside_its_buffers(aead: Aead) {
    let Case { key, nonce, msg: data, .. } = Case::of(&aead, 0, 8192);
    let [mut first, mut second, mut third] = [(); 3].map(|()| Guarded::new(data.len()));
    // Multiples of the block sizes 16, 31, 47 and 128, and of their batches.
    let long = [496, 752, 1023, 1024, 1025, 1984, 2048, 3008, 3968, 4096, 6016, 8191];
    for (_, cipher) in ciphers(&aead, &key) {
        for len in (aead.min_len()..200).chain(long) {
            for at_end in [true, false] {
                let (aad, text) =
                    (first.place(&data[..len], at_end), second.place(&data[..len], at_end));
                let other = third.place(&vec![0; len], at_end);
                let tag =
                    cipher.seal_detached(&nonce, aad, InOutBuf::new(text, other).unwrap()).unwrap();
                assert_eq!(cipher.open_detached(&nonce, aad, other.into(), &tag), Ok(()));
                assert_eq!(other, text);
            }
        }
    }
}

pub fn debug_is_opaque(aead: Aead) {
    crate::support::assert_opaque(&(aead.new)(&Case::of(&aead, 0, 0).key, Backend::detect()));
}

pub fn allocates_nothing(aead: Aead) {
    let Case { key, nonce, aad, msg } = Case::of(&aead, 300, 40_000);
    for (_, cipher) in ciphers(&aead, &key) {
        let mut buffer = Vec::with_capacity(msg.len() + aead.tag_len);
        buffer.extend(&msg);
        let allocations = allocation_counter::measure(|| {
            cipher.seal_buffer(&nonce, &aad, &mut buffer).unwrap();
            cipher.open_buffer(&nonce, &[], &mut buffer).unwrap_err();
            cipher.open_buffer(&nonce, &aad, &mut buffer).unwrap();
        });
        assert_eq!((allocations.count_total, buffer == msg), (0, true));
    }
}

//! The operations, for anything with the RustCrypto traits.

use std::hint::black_box;

use aead::inout::InOutBuf;
use aead::{AeadInOut, Key, KeyInit, Nonce};

use super::placed::PlacedState;
use super::{AAD, Contestant, Op, Placed, Task};

pub fn repeat<T>(run: impl FnMut() -> T + 'static) -> Task {
    let mut run = PlacedState::new(run);
    Box::new(move |times| {
        let run = run.get();
        for _ in 0..times {
            black_box(&run());
        }
    })
}

fn key<A: KeyInit>() -> Key<A> {
    Key::<A>::from_fn(|i| (37 * i + 1) as u8)
}

pub fn cipher<A>(name: &'static str, new: impl Fn(&Key<A>) -> A + Copy + 'static) -> Contestant
where
    A: AeadInOut + KeyInit + 'static,
{
    let task = move |op, len| {
        let (key, nonce) = (key::<A>(), Nonce::<A>::default());
        let cipher = new(&key);
        let [mut buffer, mut other] = Placed::pair(len);
        let seal = move |cipher: &A, aad: &[u8], buf: InOutBuf<'_, '_, u8>| {
            cipher.encrypt_inout_detached(black_box(&Nonce::<A>::default()), aad, buf).unwrap()
        };
        match op {
            Op::Seal | Op::Mac => repeat(move || seal(&cipher, &[], (&mut *buffer).into())),
            Op::SealRecord => repeat(move || seal(&cipher, black_box(AAD), (&mut *buffer).into())),
            Op::SealApart => {
                repeat(move || seal(&cipher, &[], InOutBuf::new(&other, &mut buffer).unwrap()))
            }
            Op::Aad => repeat(move || seal(&cipher, &buffer, (&mut [0; 16][..]).into())),
            Op::KeySetup => repeat(move || new(black_box(&key))),
            Op::OpenApart => {
                let tag = seal(&cipher, &[], (&mut *other).into());
                repeat(move || {
                    let buf = InOutBuf::new(&other, &mut buffer).unwrap();
                    cipher.decrypt_inout_detached(black_box(&nonce), &[], buf, &tag).unwrap();
                })
            }
            Op::Open => {
                let tag = seal(&cipher, &[], (&mut *other).into());
                repeat(move || {
                    buffer.copy_from_slice(&other);
                    cipher
                        .decrypt_inout_detached(black_box(&nonce), &[], (&mut *buffer).into(), &tag)
                        .unwrap();
                })
            }
        }
    };
    Contestant { name, ops: &[Op::Seal, Op::Open], task: Box::new(task) }
}

pub fn mac<M>(name: &'static str, new: impl Fn(&Key<M>) -> M + Copy + 'static) -> Contestant
where
    M: digest::Mac + digest::FixedOutputReset + KeyInit + 'static,
{
    let task = move |op, len| {
        let (key, data) = (key::<M>(), Placed::new(len, 0));
        let mut mac = new(&key);
        match op {
            Op::KeySetup => repeat(move || new(black_box(&key))),
            _ => repeat(move || {
                digest::Mac::update(&mut mac, black_box(&data));
                mac.finalize_reset()
            }),
        }
    };
    Contestant { name, ops: &[Op::Mac], task: Box::new(task) }
}

/// A bare hash, which `update` feeds.
pub fn hash<H: KeyInit + 'static, T: 'static>(update: fn(&mut H, &[u8]) -> T) -> Contestant {
    let task = move |_, len| {
        let (mut hash, data) = (H::new(&key::<H>()), Placed::new(len, 0));
        repeat(move || update(black_box(&mut hash), &data))
    };
    Contestant { name: "hash", ops: &[Op::Mac], task: Box::new(task) }
}

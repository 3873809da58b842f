//! The same operations through each library's own interface.

use std::hint::black_box;
use std::ops::{Deref, DerefMut, Range};

use aead::inout::InOutBuf;
use aead::{AeadInOut, Key, KeyInit, Nonce};
use aws_lc_rs::aead as lc;
use mrae_primitives::Backend;
use mrae_primitives::internal::WithBackend;

use super::{Contestant, Op, Task};

/// Bytes at a fixed offset in a page, so that no contestant is luckier with the allocator.
struct Placed(Vec<u8>, Range<usize>);

impl Placed {
    fn new(len: usize, offset: usize) -> Self {
        let memory = vec![0x5a; len + offset + 4096];
        let start = memory.as_ptr().align_offset(4096) + offset;
        Self(memory, start..start + len)
    }

    /// Half a page apart, so that loads from one are not mistaken for stores to the other.
    fn pair(len: usize) -> [Self; 2] {
        [Self::new(len, 0), Self::new(len, 2048)]
    }
}

impl Deref for Placed {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

impl DerefMut for Placed {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0[self.1.clone()]
    }
}

pub fn repeat<T>(mut run: impl FnMut() -> T + 'static) -> Task {
    Box::new(move |times| {
        for _ in 0..times {
            black_box(&run());
        }
    })
}

fn key<A: KeyInit>() -> Key<A> {
    Key::<A>::from_fn(|i| (37 * i + 1) as u8)
}

fn cipher<A>(name: &'static str, new: impl Fn(&Key<A>) -> A + Copy + 'static) -> Contestant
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

pub fn ours<A>(name: &'static str, backend: Backend) -> Contestant
where
    A: AeadInOut + KeyInit + WithBackend + 'static,
{
    let detected = backend == Backend::detect();
    cipher(name, move |key| if detected { A::new(key) } else { A::with_backend(key, backend) })
}

pub fn peer<A: AeadInOut + KeyInit + 'static>(name: &'static str) -> Contestant {
    cipher(name, A::new)
}

pub fn aws_lc(name: &'static str, algorithm: &'static lc::Algorithm) -> Contestant {
    let new = move || {
        let key = &black_box([7; 32])[..algorithm.key_len()];
        lc::LessSafeKey::new(lc::UnboundKey::new(algorithm, key).unwrap())
    };
    let nonce = || lc::Nonce::assume_unique_for_key(black_box([0; 12]));
    let task = move |op, len| {
        let key = new();
        let [mut buffer, mut sealed] = Placed::pair(len + 16);
        match op {
            Op::Seal => repeat(move || {
                key.seal_in_place_separate_tag(nonce(), lc::Aad::empty(), &mut buffer[..len])
                    .unwrap()
            }),
            Op::Open => {
                let tag = key
                    .seal_in_place_separate_tag(nonce(), lc::Aad::empty(), &mut sealed[..len])
                    .unwrap();
                sealed[len..].copy_from_slice(tag.as_ref());
                repeat(move || {
                    buffer.copy_from_slice(&sealed);
                    key.open_in_place(nonce(), lc::Aad::empty(), &mut buffer).unwrap();
                })
            }
            Op::KeySetup => repeat(new),
            _ => panic!("{name} is not timed for {}", op.name()),
        }
    };
    Contestant { name, ops: &[Op::Seal, Op::Open], task: Box::new(task) }
}

fn mac<M>(name: &'static str, new: impl Fn(&Key<M>) -> M + Copy + 'static) -> Contestant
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

pub fn our_mac<M>(name: &'static str, backend: Backend) -> Contestant
where
    M: digest::Mac + digest::FixedOutputReset + KeyInit + WithBackend + 'static,
{
    mac(name, move |key| M::with_backend(key, backend))
}

pub fn peer_mac<M: digest::Mac + digest::FixedOutputReset + KeyInit + 'static>(
    name: &'static str,
) -> Contestant {
    mac(name, M::new)
}

pub fn keyed_blake3(name: &'static str) -> Contestant {
    let task = |_, len| {
        let data = Placed::new(len, 0);
        repeat(move || blake3::keyed_hash(&[7; 32], black_box(&data)))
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

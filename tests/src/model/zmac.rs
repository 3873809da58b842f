//! ZMAC, its two variants, and ZAE.

use super::tweakable::{Tbc, deoxys, skinny};
use super::{Block, block, fit, xor, xor_stream};

/// A keyed cipher with `w` bytes of tweak before the domain byte.
#[derive(Clone, Copy, Debug)]
pub struct E<'a> {
    pub cipher: Tbc,
    pub key: &'a [u8],
    pub w: usize,
    pub family: u8,
}

impl E<'_> {
    fn call(self, domain: u8, tweak: &[u8], x: &[u8]) -> Block {
        assert_eq!(tweak.len(), self.w);
        (self.cipher)(self.key, &[tweak, &[self.family + domain]].concat(), block(x))
    }
}

fn be(x: u128, len: usize) -> Vec<u8> {
    [[0; 16], x.to_be_bytes()].concat()[32 - len..].to_vec()
}

fn dbl(x: &[u8]) -> Block {
    let x = u128::from_be_bytes(block(x));
    ((x << 1) ^ ((x >> 127) * 0x87)).to_be_bytes()
}

fn whole(x: &[u8], b: usize) -> bool {
    !x.is_empty() && x.len().is_multiple_of(b)
}

fn ozp(x: &[u8], b: usize) -> Vec<u8> {
    if whole(x, b) {
        x.to_vec()
    } else {
        fit(&[x, &[0x80]].concat(), (x.len() + 1).next_multiple_of(b))
    }
}

/// Xr and C for each block.
fn masked_calls(e: E<'_>, msg: &[u8]) -> Vec<(Vec<u8>, Block)> {
    let [mut ll, mut lr] = [0, 1].map(|i| e.call(9, &be(i, e.w), &[0; 16]));
    let call = |x: &[u8]| {
        let c = e.call(8, &xor(&x[16..], &fit(&lr, e.w)), &xor(&x[..16], &ll));
        (ll, lr) = (dbl(&ll), dbl(&lr));
        (x[16..].to_vec(), c)
    };
    ozp(msg, 16 + e.w).chunks(16 + e.w).map(call).collect()
}

fn finish(e: E<'_>, calls: &[(Vec<u8>, Block)], whole: bool) -> Vec<u8> {
    let (mut u, mut v) = ([0; 16], vec![0; calls[0].0.len()]);
    for (right, c) in calls {
        u = dbl(&xor(&u, c));
        v = xor(&xor(&v, right), &fit(c, right.len()));
    }
    let y = |j: u8| e.call(if whole { j } else { 4 + j }, &fit(&v, e.w), &u);
    [xor(&y(0), &y(1)), xor(&y(2), &y(3))].concat()
}

fn zmac_with(e: E<'_>, msg: &[u8]) -> Vec<u8> {
    finish(e, &masked_calls(e, msg), whole(msg, 16 + e.w))
}

pub fn zmac_deoxys<const W: usize>(key: &[u8], msg: &[u8]) -> Vec<u8> {
    zmac_with(E { cipher: deoxys, key, w: W, family: 0 }, msg)
}

pub fn zmac_skinny<const W: usize>(key: &[u8], msg: &[u8]) -> Vec<u8> {
    zmac_with(E { cipher: skinny, key, w: W, family: 0 }, msg)
}

pub fn indexed(key: &[u8], msg: &[u8]) -> Vec<u8> {
    let e = E { cipher: deoxys, key, w: 31, family: 0x30 };
    let call = |(x, i): (&[u8], u128)| {
        (x[16..].to_vec(), e.call(8, &[&x[16..], &be(i, 7)].concat(), &x[..16]))
    };
    finish(e, &ozp(msg, 40).chunks(40).zip(1..).map(call).collect::<Vec<_>>(), whole(msg, 40))
}

pub fn birthday(key: &[u8], msg: &[u8]) -> Vec<u8> {
    let e = E { cipher: deoxys, key, w: 15, family: 0x40 };
    let u = masked_calls(e, msg).iter().fold(vec![0; 16], |u, (_, c)| xor(&u, c));
    e.call(if whole(msg, 31) { 0 } else { 4 }, &[0; 15], &u).to_vec()
}

pub fn keystream(e: E<'_>, iv: &[u8], msg: &[u8]) -> Vec<u8> {
    xor_stream(msg, |i| {
        // Long addition, dropping the last carry.
        let (mut counter, mut carry) = (fit(&iv[..16], e.w), i + 1);
        for byte in counter.iter_mut().rev() {
            carry += u128::from(*byte);
            (*byte, carry) = (carry as u8, carry >> 8);
        }
        e.call(10, &counter, &iv[16..])
    })
}

fn zae(mac: E<'_>, stream: E<'_>, aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let (b, bits) = (16 + mac.w, |x: &[u8]| be(8 * x.len() as u128, 8));
    let iv = zmac_with(mac, &[ozp(aad, b), ozp(msg, b), bits(aad), bits(msg)].concat());
    [&iv[..], &keystream(stream, &iv, msg)].concat()
}

pub fn zae_deoxys<const W: usize>(key: &[u8], _: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let e = E { cipher: deoxys, key, w: W, family: 0x10 };
    zae(e, e, aad, msg)
}

pub fn zae_skinny<const W: usize>(key: &[u8], _: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let e = E { cipher: skinny, key, w: W, family: 0x10 };
    zae(e, e, aad, msg)
}

pub fn mixed_stream_key(key: &[u8]) -> Block {
    E { cipher: deoxys, key, w: 31, family: 0x20 }.call(11, &[0; 31], &[0; 16])
}

pub fn zae_mixed(key: &[u8], _: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let mac = E { cipher: deoxys, key, w: 31, family: 0x20 };
    zae(mac, E { key: &mixed_stream_key(key), w: 15, ..mac }, aad, msg)
}

//! ZMAC, its two variants, and ZAE.

use super::{block, fit, tweakable, xor};

/// A key, a tweak and a block to a block.
pub type Cipher = fn(&[u8], &[u8], &[u8]) -> Vec<u8>;

pub fn deoxys(key: &[u8], tweak: &[u8], x: &[u8]) -> Vec<u8> {
    tweakable::deoxys(key, tweak, block(x)).to_vec()
}

pub fn skinny(key: &[u8], tweak: &[u8], x: &[u8]) -> Vec<u8> {
    tweakable::skinny(key, tweak, block(x)).to_vec()
}

/// A keyed cipher with blocks of `n` bytes, and `w` bytes of tweak before the domain byte.
#[derive(Clone, Copy, Debug)]
pub struct E<'a> {
    pub cipher: Cipher,
    pub key: &'a [u8],
    pub n: usize,
    pub w: usize,
    pub family: u8,
}

impl E<'_> {
    fn call(self, domain: u8, tweak: &[u8], x: &[u8]) -> Vec<u8> {
        assert_eq!((tweak.len(), x.len()), (self.w, self.n));
        (self.cipher)(self.key, &[tweak, &[self.family + domain]].concat(), x)
    }
}

fn be(x: u128, len: usize) -> Vec<u8> {
    fit(&x.to_le_bytes(), len).into_iter().rev().collect()
}

fn dbl(x: &[u8]) -> Vec<u8> {
    let polynomial = match x.len() {
        16 => 0x87,
        32 => 0x0425,
        _ => 0x0125,
    };
    let shifted = (0..x.len()).map(|i| x[i] << 1 | x.get(i + 1).map_or(0, |next| next >> 7));
    xor(&Vec::from_iter(shifted), &be(u128::from(x[0] >> 7) * polynomial, x.len()))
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
fn masked_calls(e: E<'_>, msg: &[u8]) -> Vec<(Vec<u8>, Vec<u8>)> {
    let [mut ll, mut lr] = [0, 1].map(|i| e.call(9, &be(i, e.w), &vec![0; e.n]));
    let call = |x: &[u8]| {
        let c = e.call(8, &xor(&x[e.n..], &fit(&lr, e.w)), &xor(&x[..e.n], &ll));
        (ll, lr) = (dbl(&ll), dbl(&lr));
        (x[e.n..].to_vec(), c)
    };
    ozp(msg, e.n + e.w).chunks(e.n + e.w).map(call).collect()
}

fn finish(e: E<'_>, calls: &[(Vec<u8>, Vec<u8>)], whole: bool) -> Vec<u8> {
    let (mut u, mut v) = (vec![0; e.n], vec![0; calls[0].0.len()]);
    for (right, c) in calls {
        u = dbl(&xor(&u, c));
        v = xor(&xor(&v, right), &fit(c, right.len()));
    }
    let y = |j: u8| e.call(if whole { j } else { 4 + j }, &fit(&v, e.w), &u);
    [xor(&y(0), &y(1)), xor(&y(2), &y(3))].concat()
}

pub fn zmac_with(e: E<'_>, msg: &[u8]) -> Vec<u8> {
    finish(e, &masked_calls(e, msg), whole(msg, e.n + e.w))
}

pub fn zmac_deoxys<const W: usize>(key: &[u8], msg: &[u8]) -> Vec<u8> {
    zmac_with(E { cipher: deoxys, key, n: 16, w: W, family: 0 }, msg)
}

pub fn zmac_skinny<const W: usize>(key: &[u8], msg: &[u8]) -> Vec<u8> {
    zmac_with(E { cipher: skinny, key, n: 16, w: W, family: 0 }, msg)
}

pub fn indexed(key: &[u8], msg: &[u8]) -> Vec<u8> {
    let e = E { cipher: deoxys, key, n: 16, w: 31, family: 0x30 };
    let call = |(x, i): (&[u8], u128)| {
        (x[16..].to_vec(), e.call(8, &[&x[16..], &be(i, 7)].concat(), &x[..16]))
    };
    finish(e, &ozp(msg, 40).chunks(40).zip(1..).map(call).collect::<Vec<_>>(), whole(msg, 40))
}

pub fn birthday(key: &[u8], msg: &[u8]) -> Vec<u8> {
    let e = E { cipher: deoxys, key, n: 16, w: 15, family: 0x40 };
    let u = masked_calls(e, msg).iter().fold(vec![0; 16], |u, (_, c)| xor(&u, c));
    e.call(if whole(msg, 31) { 0 } else { 4 }, &[0; 15], &u)
}

pub fn keystream(e: E<'_>, iv: &[u8], msg: &[u8]) -> Vec<u8> {
    let block = |i: u128| {
        // Long addition, dropping the last carry.
        let (mut counter, mut carry) = (fit(&iv[..e.n], e.w), i + 1);
        for byte in counter.iter_mut().rev() {
            carry += u128::from(*byte);
            (*byte, carry) = (carry as u8, carry >> 8);
        }
        e.call(10, &counter, &iv[e.n..])
    };
    msg.chunks(e.n).zip(0..).flat_map(|(piece, i)| xor(piece, &block(i))).collect()
}

pub fn zae(mac: E<'_>, stream: E<'_>, aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let (b, bits) = (mac.n + mac.w, |x: &[u8]| be(8 * x.len() as u128, mac.n / 2));
    let iv = zmac_with(mac, &[ozp(aad, b), ozp(msg, b), bits(aad), bits(msg)].concat());
    [&iv[..], &keystream(stream, &iv, msg)].concat()
}

pub fn zae_deoxys<const W: usize>(key: &[u8], _: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let e = E { cipher: deoxys, key, n: 16, w: W, family: 0x10 };
    zae(e, e, aad, msg)
}

pub fn zae_skinny<const W: usize>(key: &[u8], _: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let e = E { cipher: skinny, key, n: 16, w: W, family: 0x10 };
    zae(e, e, aad, msg)
}

pub fn mixed_stream_key(key: &[u8]) -> Vec<u8> {
    E { cipher: deoxys, key, n: 16, w: 31, family: 0x20 }.call(11, &[0; 31], &[0; 16])
}

pub fn zae_mixed(key: &[u8], _: &[u8], aad: &[u8], msg: &[u8]) -> Vec<u8> {
    let mac = E { cipher: deoxys, key, n: 16, w: 31, family: 0x20 };
    zae(mac, E { key: &mixed_stream_key(key), w: 15, ..mac }, aad, msg)
}

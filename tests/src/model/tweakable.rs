//! Deoxys-BC and SKINNY-128, byte by byte.

use std::array::from_fn;
use std::sync::LazyLock;

use super::{Block, block, xor};

/// Key, tweak and block to the ciphertext.
pub type Tbc = fn(&[u8], &[u8], Block) -> Block;

fn times_two(x: u8) -> u8 {
    (x << 1) ^ ((x >> 7) * 0x1b)
}

static SBOX: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let multiply =
        |a: u8, b: u8| (0..8).rev().fold(0, |sum, i| times_two(sum) ^ ((b >> i & 1) * a));
    from_fn(|x| {
        let inverse = (0..=255).find(|&y| multiply(x as u8, y) == 1).unwrap_or(0);
        (0..5).fold(0x63, |sum, i| sum ^ inverse.rotate_left(i))
    })
});

/// SubBytes, ShiftRows and MixColumns.
pub fn aes_round(state: Block) -> Block {
    let shifted: Block = from_fn(|i| SBOX[usize::from(state[(i + 4 * (i % 4)) % 16])]);
    from_fn(|i| {
        let below = |rows: usize| shifted[i / 4 * 4 + (i + rows) % 4];
        times_two(below(0) ^ below(1)) ^ below(1) ^ below(2) ^ below(3)
    })
}

/// The map on the bytes of TK1, TK2 or TK3.
fn lfsr(word: usize, x: u8) -> u8 {
    [x, x << 1 | (x >> 7 ^ x >> 5) & 1, x >> 1 | ((x ^ x >> 6) & 1) << 7][word]
}

pub fn deoxys(key: &[u8], tweak: &[u8], mut state: Block) -> Block {
    const H: [usize; 16] = [1, 6, 11, 12, 5, 10, 15, 0, 9, 14, 3, 4, 13, 2, 7, 8];
    let mut words: Vec<Block> = [key, tweak].concat().chunks(16).rev().map(block).collect();
    let mut rcon = 0x2f;
    for round in 0..=10 + 2 * words.len() {
        if round > 0 {
            state = aes_round(state);
        }
        state = block(&xor(&state, &[1, 2, 4, 8, rcon, rcon, rcon, rcon, 0, 0, 0, 0, 0, 0, 0, 0]));
        for (n, word) in words.iter_mut().enumerate() {
            state = from_fn(|i| state[i] ^ word[i]);
            *word = H.map(|i| lfsr(n, word[i]));
        }
        rcon = times_two(rcon);
    }
    state
}

pub static SKINNY_SBOX: LazyLock<[u8; 256]> = LazyLock::new(|| {
    from_fn(|byte| {
        let mut x: [u8; 8] = from_fn(|i| byte as u8 >> i & 1);
        for step in 0..4 {
            x[4] ^= 1 ^ (x[7] | x[6]);
            x[0] ^= 1 ^ (x[3] | x[2]);
            if step < 3 {
                [x[7], x[6], x[5], x[4], x[3], x[2], x[1], x[0]] =
                    [2, 1, 7, 6, 4, 0, 3, 5].map(|i| x[i]);
            } else {
                x.swap(1, 2);
            }
        }
        (0..8).map(|i| x[i] << i).sum()
    })
});

pub fn skinny(key: &[u8], tweak: &[u8], mut state: Block) -> Block {
    const PT: [usize; 16] = [9, 15, 8, 13, 10, 14, 12, 11, 0, 1, 2, 3, 4, 5, 6, 7];
    let mut words: Vec<Block> = [tweak, key].concat().chunks(16).map(block).collect();
    let mut rc = 0u8;
    for _ in 0..32 + 8 * words.len() {
        state = state.map(|x| SKINNY_SBOX[usize::from(x)]);
        rc = rc << 1 & 0x3f | (rc >> 5 ^ rc >> 4 ^ 1) & 1;
        state[0] ^= rc & 15;
        state[4] ^= rc >> 4;
        state[8] ^= 2;
        for (n, word) in words.iter_mut().enumerate() {
            (0..8).for_each(|i| state[i] ^= word[i]);
            *word = from_fn(|i| if i < 8 { lfsr(n, word[PT[i]]) } else { word[PT[i]] });
        }
        (0..4).for_each(|row| state[4 * row..][..4].rotate_right(row));
        state = from_fn(|i| {
            let [a, b, c, d] = [0, 4, 8, 12].map(|row| state[row + i % 4]);
            [a ^ c ^ d, a, b ^ c, a ^ c][i / 4]
        });
    }
    state
}

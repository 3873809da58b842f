//! Everything that is timed, ours and the peers, behind one interface.

#![allow(dead_code, reason = "each bench uses a part")]

mod adapters;

use adapters::{aws_lc, ours, peer};
use aws_lc_rs::aead as lc;
use mrae_primitives::Backend;

/// What is timed. Unless the name says otherwise: in place, no associated data, no key set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Seal,
    /// Includes copying the ciphertext into the buffer.
    Open,
    Mac,
    /// From one buffer into another.
    SealApart,
    /// The bytes are associated data, beside a message of 16.
    Aad,
    KeySetup,
}

impl Op {
    pub fn name(self) -> &'static str {
        ["seal", "open", "mac", "seal apart", "associated data", "key set-up"][self as usize]
    }
}

/// Runs an operation a number of times.
pub type Task = Box<dyn FnMut(u64)>;

pub struct Contestant {
    /// The algorithm, then for a peer its crate in brackets.
    pub name: &'static str,
    /// The operations of the main table.
    pub ops: &'static [Op],
    /// Prepares an operation on so many bytes.
    pub task: Box<dyn Fn(Op, usize) -> Task>,
}

impl Contestant {
    pub fn is_ours(&self) -> bool {
        !self.name.contains('(')
    }
}

pub fn all(backend: Backend) -> Vec<Contestant> {
    use mrae_gcm_siv::{Aes128GcmSiv, Aes256GcmSiv, ccs2015};
    vec![
        ours::<Aes128GcmSiv>("aes128-gcm-siv", backend),
        aws_lc("aes128-gcm-siv (aws-lc-rs)", &lc::AES_128_GCM_SIV),
        peer::<aes_gcm_siv::Aes128GcmSiv>("aes128-gcm-siv (RustCrypto)"),
        aws_lc("aes128-gcm (aws-lc-rs)", &lc::AES_128_GCM),
        peer::<aes_gcm::Aes128Gcm>("aes128-gcm (RustCrypto)"),
        ours::<Aes256GcmSiv>("aes256-gcm-siv", backend),
        aws_lc("aes256-gcm-siv (aws-lc-rs)", &lc::AES_256_GCM_SIV),
        peer::<aes_gcm_siv::Aes256GcmSiv>("aes256-gcm-siv (RustCrypto)"),
        aws_lc("aes256-gcm (aws-lc-rs)", &lc::AES_256_GCM),
        peer::<aes_gcm::Aes256Gcm>("aes256-gcm (RustCrypto)"),
        ours::<ccs2015::OneKey>("gcm-siv-1key", backend),
        ours::<ccs2015::TwoKey>("gcm-siv-2key", backend),
        ours::<ccs2015::ThreeKey>("gcm-siv-3key", backend),
        ours::<mrae_riv::Aes128Riv>("aes128-riv", backend),
        ours::<mrae_riv::Aes256Riv>("aes256-riv", backend),
        ours::<mrae_riv::Aes128RivCompact>("aes128-riv-compact", backend),
        ours::<mrae_riv::Aes128ClhashSiv>("aes128-clhash-siv", backend),
        ours::<mrae_riv::Aes128ClhashSivCompact>("aes128-clhash-siv-compact", backend),
    ]
}

//! Everything that is timed, ours and the peers, behind one interface.

#![allow(dead_code, reason = "each bench uses a part")]

mod adapters;
pub mod batches;
pub mod floor;
pub mod generic;
pub mod keyrings;
pub mod peers;
mod placed;
pub mod streams;

use adapters::hash;
pub use adapters::repeat;
use mrae_primitives::Backend;
pub use placed::Placed;

/// The working tree.
#[path = "."]
pub mod working {
    mod tree;
    pub use tree::*;
    use {mrae, mrae_primitives};
}

/// The commit that `scripts/measure/bench-against` has put beside it.
#[cfg(mrae_earlier)]
#[path = "."]
pub mod earlier {
    mod tree;
    pub use tree::*;
    use {earlier_mrae as mrae, earlier_primitives as mrae_primitives};
}

/// Without that script there is no such commit, and so nothing of it to time.
#[cfg(not(mrae_earlier))]
pub mod earlier {
    pub fn types(_: &str) -> Vec<super::Contestant> {
        Vec::new()
    }

    pub fn call(_: &str, _: usize) -> Option<super::Task> {
        None
    }
}

/// The associated data of the jobs in `targets.csv`: as long as the header of a TLS 1.2 record.
pub const AAD: &[u8] = b"13 bytes long";

/// What is timed. Unless the name says otherwise: in place, no associated data, no key set-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Seal,
    /// Includes copying the ciphertext into the buffer.
    Open,
    Mac,
    /// With [`AAD`].
    SealRecord,
    /// From one buffer into another.
    SealApart,
    OpenApart,
    /// The bytes are associated data, beside a message of 16.
    Aad,
    KeySetup,
}

impl Op {
    pub fn name(self) -> &'static str {
        [
            "seal",
            "open",
            "mac",
            "seal a record",
            "seal apart",
            "open apart",
            "associated data",
            "key set-up",
        ][self as usize]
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

/// Ours on `backend`, each followed by its peers.
pub fn all(backend: Backend) -> Vec<Contestant> {
    let mut peers = peers::all();
    let mut field = Vec::new();
    for ours in working::types(backend.name()) {
        let name = ours.name;
        field.push(ours);
        field.extend(peers.extract_if(.., |(rival, _)| *rival == name).map(|(_, peer)| peer));
    }
    field
}

/// The universal hashes on the detected back end, each with the modes that use it.
pub fn hashes() -> [(&'static [&'static str], Contestant); 5] {
    use mrae_primitives::universal_hash::UniversalHash;
    use mrae_primitives::{Brw, Clhash, ClhashCompact, Ghash, Polyval};
    [
        (&["aes128-gcm-siv", "aes256-gcm-siv"], hash(Polyval::update_padded)),
        (&["gcm-siv-1key", "gcm-siv-2key", "gcm-siv-3key"], hash(Ghash::update_padded)),
        (&["aes128-riv", "aes256-riv", "aes128-clhash-siv"], hash(Clhash::update_padded)),
        (&["aes128-riv-compact", "aes128-clhash-siv-compact"], hash(ClhashCompact::update_padded)),
        (&["dct", "dct-tag32", "dct-psi3"], hash(|brw: &mut Brw, data| brw.hash(data, &[]))),
    ]
}

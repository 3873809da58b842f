//! Everything that is timed, ours and the peers, behind one interface.

#![allow(dead_code, reason = "each bench uses a part")]

mod adapters;

#[allow(unused_imports, reason = "each bench uses a part")]
pub use adapters::repeat;
use adapters::{aws_lc, hash, keyed_blake3, our_mac, ours, peer, peer_mac};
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
    OpenApart,
    /// The bytes are associated data, beside a message of 16.
    Aad,
    KeySetup,
}

impl Op {
    pub fn name(self) -> &'static str {
        ["seal", "open", "mac", "seal apart", "open apart", "associated data", "key set-up"]
            [self as usize]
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
        ours::<mrae_zmac::ZaeDeoxys256>("zae-deoxys256", backend),
        ours::<mrae_zmac::ZaeDeoxys384>("zae-deoxys384", backend),
        ours::<mrae_zmac::ZaeSkinny256>("zae-skinny256", backend),
        ours::<mrae_zmac::ZaeSkinny384>("zae-skinny384", backend),
        ours::<mrae_zmac::ZaeDeoxysMixed>("zae-deoxys-mixed", backend),
        ours::<mrae_zmac::ZaeDeoxysKey256>("zae-deoxys-key256", backend),
        peer::<deoxys::DeoxysII128>("deoxys-ii-128 (RustCrypto)"),
        peer::<aes_siv::Aes128SivAead>("aes128-siv (RustCrypto)"),
        our_mac::<mrae_zmac::ZmacDeoxys256>("zmac-deoxys256", backend),
        our_mac::<mrae_zmac::ZmacDeoxys384>("zmac-deoxys384", backend),
        our_mac::<mrae_zmac::ZmacSkinny256>("zmac-skinny256", backend),
        our_mac::<mrae_zmac::ZmacSkinny384>("zmac-skinny384", backend),
        our_mac::<mrae_zmac::ZmacDeoxys256Tag16>("zmac-deoxys256-tag16", backend),
        our_mac::<mrae_zmac::variants::ZmacIndexedDeoxys384>("zmac-indexed-deoxys384", backend),
        our_mac::<mrae_zmac::variants::ZmacBirthdayDeoxys256>("zmac-birthday-deoxys256", backend),
        peer_mac::<cmac::Cmac<aes::Aes128>>("aes128-cmac (RustCrypto)"),
        peer_mac::<pmac::Pmac<aes::Aes128>>("aes128-pmac (RustCrypto)"),
        keyed_blake3("keyed blake3 (blake3)"),
        ours::<mrae_dct::Dct>("dct", backend),
        ours::<mrae_dct::DctTag32>("dct-tag32", backend),
        ours::<mrae_dct::DctPsi3>("dct-psi3", backend),
        ours::<mrae_mem_modes::Opp4>("opp4", backend),
        ours::<mrae_mem_modes::Opp6>("opp6", backend),
        ours::<mrae_mem_modes::Mro4>("mro4", backend),
        ours::<mrae_mem_modes::Mro6>("mro6", backend),
        ours::<mrae_mem_modes::Mrs4>("mrs4", backend),
        ours::<mrae_mem_modes::Mrs6>("mrs6", backend),
        ours::<mrae_mem_modes::Mrso4>("mrso4", backend),
        ours::<mrae_mem_modes::Mrso6>("mrso6", backend),
        aws_lc("chacha20-poly1305 (aws-lc-rs)", &lc::CHACHA20_POLY1305),
        peer::<chacha20poly1305::ChaCha20Poly1305>("chacha20-poly1305 (RustCrypto)"),
    ]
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

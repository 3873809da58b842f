//! The list of algorithms. One line here adds an algorithm to every generic test and fuzz target.

use crate::{Aead, Mac, mode};

/// Calls `$callback!` with `identifier, name, type, model;` for each cipher.
#[macro_export]
macro_rules! for_each_aead {
    ($callback:ident) => {
        $callback! {
            aes128_gcm_siv, "aes128-gcm-siv", mrae_gcm_siv::Aes128GcmSiv, gcm_siv::rfc8452;
            aes256_gcm_siv, "aes256-gcm-siv", mrae_gcm_siv::Aes256GcmSiv, gcm_siv::rfc8452;
            gcm_siv_1key, "gcm-siv-1key", mrae_gcm_siv::ccs2015::OneKey, gcm_siv::one_key;
            gcm_siv_2key, "gcm-siv-2key", mrae_gcm_siv::ccs2015::TwoKey, gcm_siv::two_keys;
            gcm_siv_3key, "gcm-siv-3key", mrae_gcm_siv::ccs2015::ThreeKey, gcm_siv::three_keys;
            aes128_riv, "aes128-riv", mrae_riv::Aes128Riv, riv::riv::<1024>;
            aes256_riv, "aes256-riv", mrae_riv::Aes256Riv, riv::riv::<1024>;
            aes128_riv_compact, "aes128-riv-compact", mrae_riv::Aes128RivCompact, riv::riv::<256>;
            aes128_clhash_siv, "aes128-clhash-siv", mrae_riv::Aes128ClhashSiv, riv::two_pass::<1024>;
            aes128_clhash_siv_compact, "aes128-clhash-siv-compact", mrae_riv::Aes128ClhashSivCompact, riv::two_pass::<256>;
            zae_deoxys256, "zae-deoxys256", mrae_zmac::ZaeDeoxys256, zmac::zae_deoxys::<15>;
            zae_deoxys384, "zae-deoxys384", mrae_zmac::ZaeDeoxys384, zmac::zae_deoxys::<31>;
            zae_skinny256, "zae-skinny256", mrae_zmac::ZaeSkinny256, zmac::zae_skinny::<15>;
            zae_skinny384, "zae-skinny384", mrae_zmac::ZaeSkinny384, zmac::zae_skinny::<31>;
            zae_deoxys_mixed, "zae-deoxys-mixed", mrae_zmac::ZaeDeoxysMixed, zmac::zae_mixed;
            zae_deoxys_key256, "zae-deoxys-key256", mrae_zmac::ZaeDeoxysKey256, zmac::zae_deoxys::<15>;
            dct, "dct", mrae_dct::Dct, dct::dct::<16, false>;
            dct_tag32, "dct-tag32", mrae_dct::DctTag32, dct::dct::<32, false>;
            dct_psi3, "dct-psi3", mrae_dct::DctPsi3, dct::dct::<16, true>;
            opp4, "opp4", mrae_mem_modes::Opp4, mode!(opp over mem::BLAKE2B_4);
            opp6, "opp6", mrae_mem_modes::Opp6, mode!(opp over mem::BLAKE2B_6);
            mro4, "mro4", mrae_mem_modes::Mro4, mode!(mro over mem::BLAKE2B_4);
            mro6, "mro6", mrae_mem_modes::Mro6, mode!(mro over mem::BLAKE2B_6);
            mrs4, "mrs4", mrae_mem_modes::Mrs4, mode!(mrs over mem::BLAKE2B_4);
            mrs6, "mrs6", mrae_mem_modes::Mrs6, mode!(mrs over mem::BLAKE2B_6);
            mrso4, "mrso4", mrae_mem_modes::Mrso4, mode!(mrso over mem::BLAKE2B_4);
            mrso6, "mrso6", mrae_mem_modes::Mrso6, mode!(mrso over mem::BLAKE2B_6);
            mros4, "mros4", mrae_mem_modes::Mros4, mode!(mros over mem::BLAKE2B_4);
            mros6, "mros6", mrae_mem_modes::Mros6, mode!(mros over mem::BLAKE2B_6);
            mro_chacha20, "mro-chacha20", mrae_mem_modes::MroChaCha20, mode!(mro over mem::CHACHA20);
            aes128_siv, "aes128-siv", mrae_siv::Aes128Siv, siv::deterministic;
            aes256_siv, "aes256-siv", mrae_siv::Aes256Siv, siv::deterministic;
            aes128_siv_aead, "aes128-siv-aead", mrae_siv::Aes128SivAead, siv::with_nonce;
            aes256_siv_aead, "aes256-siv-aead", mrae_siv::Aes256SivAead, siv::with_nonce;
        }
    };
}

/// Every cipher.
pub fn aeads() -> Vec<Aead> {
    use crate::model::*;
    macro_rules! list {
        ($($id:ident, $name:literal, $type:ty, $model:expr;)+) => {
            vec![$(Aead::of::<$type>($name, $model)),+]
        };
    }
    for_each_aead!(list)
}

/// The cipher of that name.
pub fn aead(name: &str) -> Aead {
    aeads().into_iter().find(|aead| aead.name == name).expect("a known name")
}

/// Calls `$callback!` with `identifier, name, type, model;` for each MAC.
#[macro_export]
macro_rules! for_each_mac {
    ($callback:ident) => {
        $callback! {
            zmac_deoxys256, "zmac-deoxys256", mrae_zmac::ZmacDeoxys256, zmac::zmac_deoxys::<15>;
            zmac_deoxys384, "zmac-deoxys384", mrae_zmac::ZmacDeoxys384, zmac::zmac_deoxys::<31>;
            zmac_skinny256, "zmac-skinny256", mrae_zmac::ZmacSkinny256, zmac::zmac_skinny::<15>;
            zmac_skinny384, "zmac-skinny384", mrae_zmac::ZmacSkinny384, zmac::zmac_skinny::<31>;
            zmac_deoxys256_tag16, "zmac-deoxys256-tag16", mrae_zmac::ZmacDeoxys256Tag16, zmac::zmac_deoxys::<15>;
            zmac_deoxys384_tag16, "zmac-deoxys384-tag16", mrae_zmac::ZmacDeoxys384Tag16, zmac::zmac_deoxys::<31>;
            zmac_skinny256_tag16, "zmac-skinny256-tag16", mrae_zmac::ZmacSkinny256Tag16, zmac::zmac_skinny::<15>;
            zmac_skinny384_tag16, "zmac-skinny384-tag16", mrae_zmac::ZmacSkinny384Tag16, zmac::zmac_skinny::<31>;
            zmac_indexed, "zmac-indexed-deoxys384", mrae_zmac::variants::ZmacIndexedDeoxys384, zmac::indexed;
            zmac_birthday, "zmac-birthday-deoxys256", mrae_zmac::variants::ZmacBirthdayDeoxys256, zmac::birthday;
        }
    };
}

/// Every MAC.
pub fn macs() -> Vec<Mac> {
    use crate::model::*;
    macro_rules! list {
        ($($id:ident, $name:literal, $type:ty, $model:expr;)+) => {
            vec![$(Mac::of::<$type>($name, $model)),+]
        };
    }
    for_each_mac!(list)
}

/// The MAC of that name.
pub fn mac(name: &str) -> Mac {
    macs().into_iter().find(|mac| mac.name == name).expect("a known name")
}

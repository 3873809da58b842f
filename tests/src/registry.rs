//! The list of algorithms. One line here adds an algorithm to every generic test and fuzz target.

use crate::Aead;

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

//! The one list of the algorithms that can be chosen at run time.

/// Calls `$callback!` with every algorithm, grouped by the feature that provides it.
///
/// An entry gives the variant of `Algorithm`, its number, its name, its type and its `Standing`; and
/// last, for a type with kernels for many messages, `BatchMode`.
/// The numbers keep `as` casts the same whatever features are on, so they never change.
macro_rules! with_algorithms {
    ($callback:ident) => {
        $callback! {
            "aes-gcm-siv" {
                /// AES-128-GCM-SIV, the standard of RFC 8452.
                Aes128GcmSiv = 0, "aes128-gcm-siv", mrae_gcm_siv::Aes128GcmSiv, Standard, BatchMode;
                /// AES-256-GCM-SIV, the standard of RFC 8452. Choose this if you are unsure.
                Aes256GcmSiv = 1, "aes256-gcm-siv", mrae_gcm_siv::Aes256GcmSiv, Standard, BatchMode;
            }
            "gcm-siv" {
                /// The GCM-SIV of 2015 under one key. It is not RFC 8452, and has far lower limits.
                GcmSiv1Key = 2, "gcm-siv-1key", mrae_gcm_siv::ccs2015::OneKey, Research;
                /// The GCM-SIV of 2015, with a key for the hash and a key for AES.
                GcmSiv2Key = 3, "gcm-siv-2key", mrae_gcm_siv::ccs2015::TwoKey, Research;
                /// The GCM-SIV of 2015, with keys for the hash, the tag and the keystream.
                GcmSiv3Key = 4, "gcm-siv-3key", mrae_gcm_siv::ccs2015::ThreeKey, Research;
            }
            "riv" {
                /// RIV over AES-128, which stays secure if unverified plaintext is released.
                Aes128Riv = 5, "aes128-riv", mrae_riv::Aes128Riv, Research;
                /// RIV over AES-256.
                Aes256Riv = 6, "aes256-riv", mrae_riv::Aes256Riv, Research;
                /// RIV over AES-128 with a smaller hash key, which is quicker to set up.
                Aes128RivCompact = 7, "aes128-riv-compact", mrae_riv::Aes128RivCompact, Research;
                /// The two-pass form of RIV: faster, but unverified plaintext must stay secret.
                Aes128ClhashSiv = 8, "aes128-clhash-siv", mrae_riv::Aes128ClhashSiv, Research;
                /// The two-pass form of RIV with the smaller hash key.
                Aes128ClhashSivCompact = 9, "aes128-clhash-siv-compact", mrae_riv::Aes128ClhashSivCompact, Research;
            }
            "dct" {
                /// DCT: deterministic, with a 16-byte tag, for messages of 16 bytes or more.
                Dct = 10, "dct", mrae_dct::Dct, Research;
                /// DCT with a 32-byte tag, for messages of any length.
                DctTag32 = 11, "dct-tag32", mrae_dct::DctTag32, Research;
                /// DCT that rests on Deoxys-BC alone, for messages of 16 bytes or more.
                DctPsi3 = 12, "dct-psi3", mrae_dct::DctPsi3, Research;
            }
            "zmac" {
                /// ZAE, which is deterministic, over Deoxys-BC-256.
                ZaeDeoxys256 = 13, "zae-deoxys256", mrae_zmac::ZaeDeoxys256, Research;
                /// ZAE over Deoxys-BC-384, with a 16-byte key.
                ZaeDeoxys384 = 14, "zae-deoxys384", mrae_zmac::ZaeDeoxys384, Research;
                /// ZAE over SKINNY-128-256, which is slower than Deoxys-BC and has a larger margin.
                ZaeSkinny256 = 15, "zae-skinny256", mrae_zmac::ZaeSkinny256, Research;
                /// ZAE over SKINNY-128-384.
                ZaeSkinny384 = 16, "zae-skinny384", mrae_zmac::ZaeSkinny384, Research;
                /// ZAE with Deoxys-BC-384 for the tag and Deoxys-BC-256 for the keystream.
                ZaeDeoxysMixed = 17, "zae-deoxys-mixed", mrae_zmac::ZaeDeoxysMixed, Research;
                /// ZAE over Deoxys-BC-384 with a 32-byte key, which is what `KeyWrap` uses.
                ZaeDeoxysKey256 = 18, "zae-deoxys-key256", mrae_zmac::ZaeDeoxysKey256, Research, BatchMode;
            }
            "mem-modes" {
                /// OPP on 4 rounds of BLAKE2b. **It has no security at all if a nonce repeats.**
                Opp4 = 19, "opp4", mrae_mem_modes::Opp4, NeedsUniqueNonces;
                /// OPP on 6 rounds of BLAKE2b. **It has no security at all if a nonce repeats.**
                Opp6 = 20, "opp6", mrae_mem_modes::Opp6, NeedsUniqueNonces;
                /// MRO on 4 rounds of BLAKE2b, which leave little margin.
                Mro4 = 21, "mro4", mrae_mem_modes::Mro4, Research;
                /// MRO on 6 rounds of BLAKE2b: two parallel passes, fast without AES instructions.
                Mro6 = 22, "mro6", mrae_mem_modes::Mro6, Research;
                /// MRS on 4 rounds of BLAKE2b, which leave little margin.
                Mrs4 = 23, "mrs4", mrae_mem_modes::Mrs4, Research;
                /// MRS on 6 rounds of BLAKE2b: two sponge passes.
                Mrs6 = 24, "mrs6", mrae_mem_modes::Mrs6, Research;
                /// MRSO on 4 rounds of BLAKE2b, which leave little margin.
                Mrso4 = 25, "mrso4", mrae_mem_modes::Mrso4, Research;
                /// MRSO on 6 rounds of BLAKE2b: a sponge pass and a parallel one.
                Mrso6 = 26, "mrso6", mrae_mem_modes::Mrso6, Research;
                /// MROS on 4 rounds of BLAKE2b, for study: it has no proof, and four rounds leave little margin.
                Mros4 = 31, "mros4", mrae_mem_modes::Mros4, Research;
                /// MROS on 6 rounds of BLAKE2b, for study: a parallel pass and a sponge, with no proof.
                Mros6 = 32, "mros6", mrae_mem_modes::Mros6, Research;
                /// MRO on the ChaCha20 permutation, for 32-bit cores without AES instructions.
                MroChaCha20 = 33, "mro-chacha20", mrae_mem_modes::MroChaCha20, Research;
            }
            "siv" {
                /// AES-128-SIV, the deterministic standard of RFC 5297. Its key has 32 bytes.
                Aes128Siv = 27, "aes128-siv", mrae_siv::Aes128Siv, Standard, BatchMode;
                /// AES-256-SIV, the deterministic standard of RFC 5297. Its key has 64 bytes.
                Aes256Siv = 28, "aes256-siv", mrae_siv::Aes256Siv, Standard, BatchMode;
                /// The standard AES-128-SIV with a nonce. Its key has 32 bytes.
                Aes128SivAead = 29, "aes128-siv-aead", mrae_siv::Aes128SivAead, Standard, BatchMode;
                /// The standard AES-256-SIV with a nonce. Its key has 64 bytes.
                Aes256SivAead = 30, "aes256-siv-aead", mrae_siv::Aes256SivAead, Standard, BatchMode;
            }
        }
    };
}
pub(crate) use with_algorithms;

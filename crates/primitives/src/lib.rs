#![doc = include_str!("../README.md")]
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;

// The layers, from the bottom up. Each uses only those before it, which `scripts/check/layers` checks.
mod base;

#[macro_use]
mod cpu;

mod engine;

mod kernels;

mod contract;

mod api;

pub use {cipher, universal_hash};

pub use crate::api::block_ciphers::{Aes128, Aes256, Simpira};
pub use crate::api::hashes::{Brw, Clhash, ClhashCompact, Ghash, Polyval};
pub use crate::api::parallel::{Parallel, ParallelTweakEncrypt, TweakableCipher};
pub use crate::api::psi3::Psi3;
pub use crate::api::tweakable_ciphers::{
    DeoxysBc256, DeoxysBc384, DeoxysBc384Key256, Skinny256, Skinny384,
};
pub use crate::api::tweakable_fn::TweakableFn;
pub use crate::contract::batch_in_place::{BatchError, BatchItem};
pub use crate::cpu::Backend;

/// What the mode crates build on. None of it is stable: it may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "zeroize")]
    pub use zeroize;
    pub use {aead, subtle};

    pub use crate::api::foreign::Foreign;
    pub use crate::api::parallel::FieldSize;
    pub use crate::base::*;
    pub use crate::contract::batch::*;
    pub use crate::contract::batch_in_place::{decrypt_items, encrypt_items};
    pub use crate::contract::joined_keys::*;
    pub use crate::contract::limits::Limits;
    pub use crate::contract::mode::*;
    pub use crate::contract::tag_position::*;
    pub use crate::contract::verify::*;
    pub use crate::cpu::*;
    pub use crate::engine::batch::*;
    pub use crate::engine::block_cipher::*;
    pub use crate::engine::counter::*;
    pub use crate::engine::grid::*;
    pub use crate::engine::hash::BurstHash;
    pub use crate::engine::keystream::{apply_and_absorb, apply_beside, apply_long};
    pub use crate::engine::padding::*;
    pub use crate::engine::permutation::*;
    pub use crate::engine::tweakable::*;
    pub use crate::kernels::ciphers::aes::{LoadedKeys, RoundKeys, aes, expand_key};
    pub use crate::kernels::ciphers::blake2b::Blake2b;
    pub use crate::kernels::ciphers::chacha20::ChaCha20;
    pub use crate::kernels::ciphers::deoxys::Deoxys;
    pub use crate::kernels::ciphers::skinny::Skinny;
    pub use crate::kernels::doubling::times_x;
    pub use crate::kernels::hashes::brw::BrwKey;
    pub use crate::kernels::hashes::clhash::{ClhashKey, ClhashState};
    pub use crate::kernels::hashes::field::multiply as polyval_product;
    pub use crate::kernels::hashes::polyval::Powers;
    pub use crate::kernels::hashes::striped_polyval::{KeyPowers, StripedHash};
}

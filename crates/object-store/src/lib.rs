#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod adapter;
mod copying;
mod decrypting;
mod error;
mod keys;
mod listing;
mod memory;
mod ownership;
mod reading;
mod rewrapping;
mod store;
mod transfer;
mod upload;

pub use keys::Holder;
pub use rewrapping::Rewrapped;
pub use store::EncryptedStore;

#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod adapter;
mod decrypting;
mod error;
mod keys;
mod listing;
mod memory;
mod reading;
mod rewrapping;
mod store;
mod transfer;
mod upload;

pub use keys::Holder;
pub use rewrapping::Rewrapped;
pub use store::EncryptedStore;

//! **Layer 2, CPU:** registers and their instructions, and the only place with `unsafe` code.
//!
//! A *token* such as `Vaes512` is a zero-sized value that only detection can make. Registers carry
//! their token, so holding one proves that its instructions exist, and kernels are safe code. Each
//! architecture has a folder that implements the register traits; `soft` does so with integers.
//!
//! Everything between [`Cpu::with_features`] and an intrinsic must be inlined, closures too. Code
//! that is not inlined loses the CPU features, and each intrinsic in it becomes a call.

#![allow(unsafe_code)]

mod aes_unit;
mod backend;
mod dispatch;
mod double;
mod nibbles;
mod scalar;
mod soft;
mod unwritten;
pub mod valgrind;
mod vector;
mod wiped;
mod words;

// The build script chooses one of these four, which the rest of the layer knows as `arch`.
#[cfg(mrae_arch = "aarch64")]
#[macro_use]
mod aarch64;
#[cfg(mrae_arch = "x86")]
#[macro_use]
mod x86;
#[cfg(mrae_arch = "wasm32")]
#[macro_use]
mod wasm32;
#[cfg(mrae_arch = "portable")]
#[macro_use]
mod portable;

#[cfg(mrae_arch = "aarch64")]
use aarch64 as arch;
#[cfg(mrae_arch = "portable")]
use portable as arch;
#[cfg(mrae_arch = "wasm32")]
use wasm32 as arch;
#[cfg(mrae_arch = "x86")]
use x86 as arch;

pub use aes_unit::{AesCpu, AesVector};
pub use arch::{AesToken, NarrowAesToken, VectorToken, WIDEST, WordToken};
pub use backend::Backend;
pub use double::Double;
pub use nibbles::NibbleMap;
pub use scalar::load_word;
pub use soft::{Multiplier, Soft, SoftBlock, aes_on_vectors};
#[cfg(feature = "alloc")]
pub use unwritten::append_with;
pub use unwritten::{LazyBuf, LazyBytes, Sendable};
pub(crate) use vector::optimise_once;
pub use vector::{ByteTables, Cpu, Vector, exchange_bits, transpose_bits};
pub use wiped::WipedWhole;
pub use words::{Word, WordCpu, Words};

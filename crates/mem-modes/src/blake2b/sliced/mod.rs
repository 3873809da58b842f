//! Independent calls of the masked permutation, as many at once as a register has lanes.
//!
//! Sixteen registers hold a *burst* of blocks, sliced: register `j` has word `j` of every block, one
//! block in each lane. The permutation is then plain arithmetic between registers. On some CPUs a
//! *sweep* of several bursts goes through it together. A lone block is quicker by itself, so each
//! operation here sends that case to `serial`.

mod crypt;
mod masks;
mod offset_stream;
mod rows;
mod states;
mod sum;
mod sweep;

pub(crate) use crypt::crypt;
pub(crate) use offset_stream::offset_stream;
pub(crate) use states::{from_states, to_states};
pub(crate) use sum::sum;

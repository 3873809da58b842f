//! Uses every public item of the releases so far, as a program written for one of them would.
//!
//! This may grow, and is never edited to fit: if it stops compiling or passing, so does someone's
//! program. Signatures are pinned by assigning each function to a pointer type.

mod bounds;
mod families;
mod jobs;
mod primitives;

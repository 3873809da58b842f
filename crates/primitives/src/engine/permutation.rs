//! Work that the MEM modes hand to a permutation of sixteen 64-bit words, to be done in its registers.

use crate::cpu::{Cpu, Word};

/// The most blocks in a sweep. If a routine needs several sweeps, their size divides this.
pub const LONGEST_SWEEP: usize = 16;

/// Work on *bursts*, in which register `j` holds word `j` of as many blocks as it has lanes.
pub trait SlicedRoutine {
    /// Whether it needs the inverse permutation.
    const INVERSE: bool = false;

    /// How many blocks it has. A permutation makes no more room than they need.
    fn blocks(&self) -> usize;

    /// Does the work. It must be `#[inline(always)]`.
    ///
    /// A *sweep* is the bursts that go through the rounds together, and `room` has space for one. The
    /// routine tells `permute` how many blocks it gives; lanes beyond those need not be permuted.
    fn run<C: Cpu, W: Word<C>>(
        self,
        cpu: C,
        room: &mut [[W; 16]],
        permute: impl Fn(&mut [[W; 16]], usize),
    );
}

/// Work in which `N` registers of at most four words hold one block, in order.
pub trait SerialRoutine {
    /// Whether it needs the inverse permutation.
    const INVERSE: bool = false;

    /// Does the work. It must be `#[inline(always)]`.
    fn run<C: Cpu, W: Word<C>, const N: usize>(self, cpu: C, permute: impl Fn(&mut [W; N]));
}

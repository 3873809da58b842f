//! Two registers used as one, so that a kernel can ask for a width that the CPU lacks.

use core::ops::{BitAnd, BitOr, BitXor};

use crate::base::Block;
use crate::cpu::aes_unit::AesVector;
use crate::cpu::nibbles::NibbleMap;
use crate::cpu::vector::{Cpu, Vector};

/// The blocks of the first register, then those of the second.
#[derive(Clone, Copy, Debug)]
pub struct Double<V>(pub V, pub V);

/// Methods of one register and some public arguments, applied to both halves.
macro_rules! unary {
    ($($name:ident($($arg:ident: $type:ty)?)),+) => {$(
        #[cfg_attr(optimised, inline(always))]
        fn $name(self $(, $arg: $type)?) -> Self {
            Self(self.0.$name($($arg)?), self.1.$name($($arg)?))
        }
    )+};
}

/// Methods of two registers, applied to both halves.
macro_rules! binary {
    ($($name:ident),+) => {$(
        #[cfg_attr(optimised, inline(always))]
        fn $name(self, other: Self) -> Self {
            Self(self.0.$name(other.0), self.1.$name(other.1))
        }
    )+};
}

macro_rules! operators {
    ($($trait:ident::$name:ident),+) => {$(
        impl<V: $trait<Output = V>> $trait for Double<V> {
            type Output = Self;
            binary!($name);
        }
    )+};
}
operators!(BitXor::bitxor, BitAnd::bitand, BitOr::bitor);

impl<C: Cpu, V: Vector<C>> Vector<C> for Double<V> {
    const BLOCKS: usize = 2 * V::BLOCKS;

    #[cfg_attr(optimised, inline(always))]
    fn cpu(self) -> C {
        self.0.cpu()
    }

    #[cfg_attr(optimised, inline(always))]
    fn load(cpu: C, bytes: &[u8]) -> Self {
        Self(V::load(cpu, bytes), V::load(cpu, &bytes[V::BYTES..]))
    }

    #[cfg_attr(optimised, inline(always))]
    fn store(self, bytes: &mut [u8]) {
        self.0.store(bytes);
        self.1.store(&mut bytes[V::BYTES..]);
    }

    #[cfg_attr(optimised, inline(always))]
    fn from_lanes(mut block: impl FnMut(usize) -> C::One) -> Self {
        Self(
            V::from_lanes(
                #[cfg_attr(optimised, inline(always))]
                |i| block(i % V::BLOCKS),
            ),
            V::from_lanes(
                #[cfg_attr(optimised, inline(always))]
                |i| block(V::BLOCKS + i),
            ),
        )
    }

    #[cfg_attr(optimised, inline(always))]
    fn splat(block: C::One) -> Self {
        let half = V::splat(block);
        Self(half, half)
    }

    #[cfg_attr(optimised, inline(always))]
    fn lane(self, i: usize) -> C::One {
        if i < V::BLOCKS { self.0.lane(i) } else { self.1.lane(i - V::BLOCKS) }
    }

    binary!(add32, add64, sub64, zip_low, zip_high);
    unary!(shl32(bits: u32), shr32(bits: u32), shl64(bits: u32), shr64(bits: u32), sign32(), pin());
    unary!(shuffle(order: &Block), map_bytes(map: &NibbleMap));
}

impl<C: Cpu, V: AesVector<C>> AesVector<C> for Double<V> {
    type State = Double<V::State>;

    #[cfg_attr(optimised, inline(always))]
    fn to_state(self) -> Self::State {
        Double(self.0.to_state(), self.1.to_state())
    }

    #[cfg_attr(optimised, inline(always))]
    fn from_state(state: Self::State) -> Self {
        Self(V::from_state(state.0), V::from_state(state.1))
    }

    #[cfg_attr(optimised, inline(always))]
    fn round(state: Self::State, key: Self::State) -> Self::State {
        Double(V::round(state.0, key.0), V::round(state.1, key.1))
    }

    #[cfg_attr(optimised, inline(always))]
    fn last_round(state: Self::State, key: Self::State) -> Self::State {
        Double(V::last_round(state.0, key.0), V::last_round(state.1, key.1))
    }

    #[cfg_attr(optimised, inline(always))]
    fn add_key(state: Self::State, key: Self::State) -> Self::State {
        Double(V::add_key(state.0, key.0), V::add_key(state.1, key.1))
    }

    binary!(clmul_low, clmul_high, clmul_cross);
}

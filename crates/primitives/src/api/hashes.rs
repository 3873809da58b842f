//! The public universal hashes.

use hybrid_array::sizes::{U16, U32, U352, U1120};
use universal_hash::Reset;

use crate::base::{Block, Secret};
use crate::cpu::{AesCpu, Backend, Vector};
use crate::engine::hash::{BurstHash, HashInput};
use crate::impl_keyed;
use crate::kernels::hashes::brw::BrwKey;
use crate::kernels::hashes::clhash::{ClhashKey, ClhashState};
use crate::kernels::hashes::polyval::Powers;

/// Implements `UniversalHash` for a type with `absorb` and `output`.
macro_rules! universal_hash {
    ($name:ident) => {
        const _: () = {
            use cipher::array::Array;
            use cipher::consts::{U16, U32};

            impl cipher::BlockSizeUser for $name {
                type BlockSize = U16;
            }

            impl universal_hash::UniversalHash for $name {
                fn update_with_backend(
                    &mut self,
                    f: impl universal_hash::UhfClosure<BlockSize = U16>,
                ) {
                    f.call(&mut crate::api::adapters::BlockFn::<_, _, U32>::new(
                        |data: &[u8]| self.absorb(data),
                    ));
                }

                crate::on_demand! {
                    fn update(&mut self, blocks: &[Array<u8, U16>]) {
                        self.absorb(Array::slice_as_flattened(blocks));
                    }

                    fn update_padded(&mut self, data: &[u8]) {
                        self.absorb(data);
                    }

                    fn finalize(self) -> Array<u8, U16> {
                        self.output().into()
                    }
                }
            }
        };
    };
}

macro_rules! polyval {
    ($(#[$doc:meta])* $name:ident, $ghash:literal) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name {
            powers: Powers<$ghash>,
            /// In POLYVAL's byte order.
            sum: Secret<Block>,
            backend: Backend,
        }

        impl_keyed!(on_demand $name, U16, |key, backend| {
            Self { powers: Powers::for_key(key, backend), sum: Secret::BLANK, backend }
        });

        universal_hash!($name);

        impl $name {
            crate::on_demand! {
                fn absorb(&mut self, data: &[u8]) {
                    with_aes!(self.backend, |cpu| self.absorb_on(cpu, data));
                }
            }

            #[cfg_attr(optimised, inline(always))]
            fn absorb_on<C: AesCpu>(&mut self, cpu: C, data: &[u8]) {
                self.powers.absorb(cpu, cpu.load(&*self.sum), HashInput::new(data)).store(&mut *self.sum);
            }

            crate::on_demand! {
                fn output(&self) -> Block {
                    let mut hash = *self.sum;
                    if $ghash {
                        hash.reverse();
                    }
                    hash
                }
            }
        }

        impl Reset for $name {
            fn reset(&mut self) {
                self.sum = Secret::BLANK;
            }
        }
    };
}

polyval! {
    /// POLYVAL, the universal hash of AES-GCM-SIV. Its output must stay secret: it is not a MAC.
    Polyval, false
}

polyval! {
    /// GHASH, the universal hash of GCM. Its output must stay secret: it is not a MAC.
    Ghash, true
}

macro_rules! clhash {
    ($(#[$doc:meta])* $name:ident, $key_size:ty, $key_len:literal) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name {
            key: ClhashKey<$key_len>,
            sum: Secret<[u8; 32]>,
            len: u64,
            backend: Backend,
        }

        impl_keyed!(on_demand $name, $key_size, |key, backend| {
            Self { key: ClhashKey::new(key), sum: Secret::BLANK, len: 0, backend }
        });

        universal_hash!($name);

        impl $name {
            #[cfg_attr(optimised, inline(always))]
            fn resume<'a, C: AesCpu>(&'a self, cpu: C) -> ClhashState<'a, C, $key_len> {
                ClhashState { key: &self.key, sum: C::Two::load(cpu, &*self.sum), len: self.len }
            }

            crate::on_demand! {
                fn absorb(&mut self, data: &[u8]) {
                    with_aes!(self.backend, |cpu| {
                        let mut state = self.resume(cpu);
                        state.update(data);
                        let (sum, len) = (state.sum, state.len);
                        sum.store(&mut *self.sum);
                        self.len = len;
                    });
                }

                fn output(&self) -> [u8; 16] {
                    with_aes!(self.backend, |cpu| self.resume(cpu).finish().to_bytes())
                }
            }
        }

        impl Reset for $name {
            fn reset(&mut self) {
                (self.sum, self.len) = (Secret::BLANK, 0);
            }
        }
    };
}

clhash! {
    /// Toeplitz CLHASH with chunks of 1024 bytes and a key of 1120 random bytes.
    ///
    /// Its output must stay secret: it is not a MAC. The hash of no blocks at all is zero.
    Clhash, U1120, 1120
}

clhash! {
    /// [`Clhash`] with chunks of 256 bytes and a key of 352 random bytes.
    ClhashCompact, U352, 352
}

/// The two-key BRW hash of a pair of strings, with 32 bytes of key and of output.
///
/// It is XOR-universal, and its output must stay secret: it is not a MAC.
#[derive(Clone)]
pub struct Brw(BrwKey);

impl_keyed!(on_demand Brw,
    U32,
    |key, backend| Self(BrwKey::new(&key.0, backend))
);

impl Brw {
    crate::on_demand! {
        /// Hashes two strings.
        ///
        /// # Panics
        ///
        /// If together they have more than 2^44 bytes.
        #[must_use]
        pub fn hash(&self, first: &[u8], second: &[u8]) -> [u8; 32] {
            self.0.hash(first, second)
        }
    }
}

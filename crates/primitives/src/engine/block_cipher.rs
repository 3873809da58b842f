//! What the modes need from a 128-bit block cipher.

use crate::base::Buf;
use crate::cpu::{AesCpu, LazyBuf, Vector};
use crate::engine::counter::Counter;
use crate::engine::hash::BurstHash;

/// A keyed block cipher, on the CPU `C`.
pub trait BlockCipher<C: AesCpu> {
    /// Encrypts independent blocks.
    fn encrypt_all<const N: usize>(&self, blocks: [C::One; N]) -> [C::One; N];

    /// Encrypts one block.
    #[cfg_attr(optimised, inline(always))]
    fn encrypt(&self, block: C::One) -> C::One {
        self.encrypt_all([block])[0]
    }

    /// CBC-MAC: `state = E(state ^ block)` for each whole block of `data`.
    #[cfg_attr(optimised, inline(always))]
    fn cbc_mac(&self, mut state: C::One, data: &[u8]) -> C::One {
        for block in data.as_chunks::<16>().0 {
            state = self.encrypt(state ^ state.cpu().load(block));
        }
        state
    }

    /// Counter mode, starting with the counter block `first`.
    fn ctr<K: Counter>(&self, cpu: C, first: C::One, buf: Buf<'_>);

    /// The same into an output that may be unwritten. Our own AES spares zeroing it.
    #[cfg_attr(optimised, inline(always))]
    fn ctr_lazy<K: Counter>(&self, cpu: C, first: C::One, buf: &mut LazyBuf<'_>) {
        self.ctr::<K>(cpu, first, buf.as_buf());
    }

    /// That without a copy of the code for short messages, for paths whose speed does not matter.
    #[cfg_attr(optimised, inline(always))]
    fn ctr_out_of_line<K: Counter>(&self, cpu: C, first: C::One, buf: &mut LazyBuf<'_>) {
        self.ctr_lazy::<K>(cpu, first, buf);
    }

    /// Counter mode, with the output going into `hash`.
    #[cfg_attr(optimised, inline(always))]
    fn ctr_and_absorb<K: Counter>(
        &self,
        cpu: C,
        first: C::One,
        buf: &mut LazyBuf<'_>,
        hash: &mut impl BurstHash<C>,
    ) {
        self.ctr_lazy::<K>(cpu, first, buf);
        hash.update(buf.get_out());
    }
}

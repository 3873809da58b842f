//! S2V: one IV from a list of fields and a message, by CMAC.
//!
//! CMAC is CBC-MAC with one of two subkeys XORed into the last block, as that is whole or padded.
//! S2V starts from the CMAC of a zero block, and for each field doubles its sum `D` and adds the
//! field's CMAC. It XORs `D` into the end of the message, whose CMAC is the IV. So the fields'
//! chains and most of the message's are independent, and the CPU runs them side by side.
//!
//! Blocks stay in memory order. Doubling reads one as a big-endian integer.

use mrae_primitives::internal::{
    AesCpu, Block, BlockCipher, Cpu, Secret, Vector, load_marked, straddle, times_x,
};

#[inline(always)]
pub(crate) fn double<C: Cpu, V: Vector<C>>(blocks: V) -> V {
    times_x(blocks.reverse(), 1).reverse()
}

/// Cuts a field into whole blocks and a last one, which is empty only if the field is.
#[inline(always)]
pub(crate) fn split_field(field: &[u8]) -> (&[u8], &[u8]) {
    field.split_at(field.len().saturating_sub(1) / 16 * 16)
}

/// The length of a message's *body*: the whole blocks that `D` does not touch. The *end* is the
/// rest, of at most 31 bytes.
#[inline(always)]
pub(crate) fn body_len(message_len: usize) -> usize {
    message_len.saturating_sub(16) / 16 * 16
}

/// What follows from the key of the MAC.
#[derive(Clone)]
pub(crate) struct Subkeys {
    for_whole: Secret<Block>,
    for_padded: Secret<Block>,
    /// `D` before any field.
    pub(crate) start: Secret<Block>,
}

impl Subkeys {
    #[inline(always)]
    pub(crate) fn new<C: AesCpu>(cpu: C, mac: &impl BlockCipher<C>) -> Self {
        let whole = double(mac.encrypt(cpu.block(0)));
        Self {
            for_whole: Secret(whole.to_bytes()),
            for_padded: Secret(double(whole).to_bytes()),
            start: Secret(mac.encrypt(whole).to_bytes()),
        }
    }

    /// The last block of a CMAC, from its last bytes.
    #[inline(always)]
    pub(crate) fn last_block<C: Cpu>(&self, cpu: C, last: &[u8]) -> C::One {
        load_marked(cpu, last)
            ^ cpu.load(if last.len() == 16 { &*self.for_whole } else { &*self.for_padded })
    }

    /// The last block of a message's CMAC, and the one before if the `end` has two.
    #[inline(always)]
    pub(crate) fn end_blocks<C: Cpu>(
        &self,
        cpu: C,
        end: &[u8],
        d: C::One,
    ) -> (Option<C::One>, C::One) {
        match end.len() {
            // Padding makes it a whole block before CMAC sees it.
            ..16 => (None, (load_marked(cpu, end) ^ cpu.load(&*self.for_whole)) ^ double(d)),
            16 => (None, self.last_block(cpu, end) ^ d),
            len => {
                let [first, second] = straddle::<C>(d, len - 16);
                (Some(cpu.load(end) ^ first), self.last_block(cpu, &end[16..]) ^ second)
            }
        }
    }

    /// `D` after all the fields.
    #[inline(always)]
    pub(crate) fn sum_fields<C: AesCpu>(
        &self,
        cpu: C,
        mac: &impl BlockCipher<C>,
        fields: &[&[u8]],
    ) -> C::One {
        let mut d = cpu.load(&*self.start);
        for field in fields {
            let (whole, last) = split_field(field);
            d = double(d)
                ^ mac.encrypt(mac.cbc_mac(cpu.block(0), whole) ^ self.last_block(cpu, last));
        }
        d
    }

    /// The IV, given the CBC-MAC of the message's body.
    #[inline(always)]
    pub(crate) fn finish<C: AesCpu>(
        &self,
        mac: &impl BlockCipher<C>,
        mut state: C::One,
        end: &[u8],
        d: C::One,
    ) -> C::One {
        let (before, last) = self.end_blocks(d.cpu(), end, d);
        if let Some(before) = before {
            state = mac.encrypt(state ^ before);
        }
        mac.encrypt(state ^ last)
    }
}

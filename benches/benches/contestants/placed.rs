//! Buffers whose addresses are the same in every run.

use std::ops::{Deref, DerefMut, Range};

/// Bytes at a fixed offset in a page, so that no contestant is luckier with the allocator.
pub struct Placed(Vec<u8>, Range<usize>);

impl Placed {
    pub fn new(len: usize, offset: usize) -> Self {
        let memory = vec![0x5a; len + offset + 4096];
        let start = memory.as_ptr().align_offset(4096) + offset;
        Self(memory, start..start + len)
    }

    pub fn copy(bytes: &[u8]) -> Self {
        let mut placed = Self::new(bytes.len(), 0);
        placed.copy_from_slice(bytes);
        placed
    }

    /// Half a page apart, so that loads from one are not mistaken for stores to the other.
    pub fn pair(len: usize) -> [Self; 2] {
        [Self::new(len, 0), Self::new(len, 2048)]
    }
}

impl Deref for Placed {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

impl DerefMut for Placed {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0[self.1.clone()]
    }
}

/// A task with its key and tag, a quarter of a page in. Where the allocator happens to give them the
/// offset of a short message, loads from them wait for stores to it, and a call is a quarter slower.
#[repr(C, align(4096))]
pub struct PlacedState<T>([u8; 1024], T);

impl<T> PlacedState<T> {
    pub fn new(state: T) -> Box<Self> {
        Box::new(Self([0; 1024], state))
    }

    pub fn get(&mut self) -> &mut T {
        &mut self.1
    }
}

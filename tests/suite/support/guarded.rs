//! Memory in which an access beyond a buffer faults.

use mmap_rs::{MmapMut, MmapNone, MmapOptions};

/// Memory between two pages that fault on any access.
pub struct Guarded {
    memory: MmapMut,
    _guards: [MmapNone; 2],
}

impl Guarded {
    pub fn new(len: usize) -> Self {
        let page = MmapOptions::page_size();
        let len = len.next_multiple_of(page);
        let mut before = MmapOptions::new(len + 2 * page).unwrap().map_none().unwrap();
        let mut memory = before.split_off(page).unwrap();
        let after = memory.split_off(len).unwrap();
        Self {
            memory: memory.make_mut().map_err(|(_, error)| error).unwrap(),
            _guards: [before, after],
        }
    }

    /// A copy of `data` that touches the page after it, or else the one before.
    pub fn place(&mut self, data: &[u8], at_end: bool) -> &mut [u8] {
        let start = if at_end { self.memory.len() - data.len() } else { 0 };
        let place = &mut self.memory[start..start + data.len()];
        place.copy_from_slice(data);
        place
    }
}

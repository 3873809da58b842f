//! WebAssembly has no guard pages. The tests that use them elsewhere still check their bytes here.

pub struct Guarded(Vec<u8>);

impl Guarded {
    pub fn new(len: usize) -> Self {
        Self(Vec::with_capacity(len))
    }

    pub fn place(&mut self, data: &[u8], _at_end: bool) -> &mut [u8] {
        data.clone_into(&mut self.0);
        &mut self.0
    }
}

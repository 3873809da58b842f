//! Reads this process's own memory through Linux, which needs no `unsafe`.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

pub struct Memory(File);

impl Memory {
    pub fn open() -> Self {
        Self(File::open("/proc/self/mem").expect("this check needs Linux"))
    }

    pub fn read(&self, address: usize, bytes: &mut [u8]) {
        (&self.0)
            .seek(SeekFrom::Start(address as u64))
            .and_then(|_| (&self.0).read_exact(bytes))
            .unwrap();
    }
}

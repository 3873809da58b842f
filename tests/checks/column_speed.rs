//! The Rust side of `python/bench.py`. For each line `seal` or `open` that it reads, it does that to a
//! column of a million short values, and prints the seconds.

use std::hint::black_box;
use std::time::Instant;

use mrae::keyring::Keyring;
use mrae::{Column, Error};

fn main() -> Result<(), Error> {
    let (mut bytes, mut offsets) = (Vec::new(), vec![0]);
    for row in 0..1_000_000 {
        bytes.extend(format!("customer{row}@example.org").as_bytes());
        offsets.push(bytes.len() as i32);
    }
    let (keyring, aad) = (Keyring::generate()?, b"13 bytes long");
    let sealed = keyring.seal_column(aad, Column::new(&bytes, &offsets)?)?;
    for job in std::io::stdin().lines() {
        let start = Instant::now();
        match &*job? {
            "seal" => drop(black_box(keyring.seal_column(aad, Column::new(&bytes, &offsets)?)?)),
            _ => drop(black_box(keyring.open_column(aad, sealed.as_column())?)),
        }
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

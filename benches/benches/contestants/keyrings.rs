//! Keyrings, in the jobs `keyring-seal:KEYS` and `keyring-open:KEYS`.

use std::hint::black_box;

use mrae::keyring::Keyring;

use super::{AAD, Placed, Task, repeat};

pub fn call(job: &str, len: usize) -> Task {
    let (job, count) = job.split_once(':').expect("a number of keys");
    let mut keyring = Keyring::generate().unwrap();
    while keyring.keys().len() < count.parse().expect("a number of keys") {
        keyring.add().and_then(|id| keyring.make_primary(id)).unwrap();
    }
    let message = Placed::copy(&vec![1; len]);
    let sealed = Placed::copy(&keyring.seal(AAD, &message).unwrap());
    match job {
        "keyring-seal" => repeat(move || keyring.seal(black_box(AAD), &message).unwrap()),
        "keyring-open" => repeat(move || keyring.open(black_box(AAD), &sealed).unwrap()),
        _ => panic!("an unknown job"),
    }
}

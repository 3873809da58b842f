//! Keyrings, in the jobs `keyring-seal:KEYS` and `keyring-open:KEYS`, and two ways to rotate a batch.

use std::hint::black_box;

use aead::Payload;
use mrae::keyring::Keyring;

use super::{AAD, Placed, Task, repeat};

pub fn call(job: &str, len: usize) -> Task {
    if job.starts_with("keyring-batch-") {
        return rotation(job, len);
    }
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

fn payload(msg: &[u8]) -> Payload<'_, 'static> {
    Payload { msg, aad: AAD }
}

/// All values are under the old key.
fn rotation(job: &str, len: usize) -> Task {
    let mut keyring = Keyring::generate().unwrap();
    let old = Vec::from_iter(
        (0..super::batches::count(len)).map(|_| keyring.seal(AAD, &vec![1; len]).unwrap()),
    );
    keyring.add().and_then(|id| keyring.make_primary(id)).unwrap();
    match job {
        "keyring-batch-reencrypt" => {
            repeat(move || keyring.reencrypt_batch(old.iter().map(|msg| payload(msg))).unwrap())
        }
        "keyring-batch-open-then-seal" => repeat(move || {
            let opened = keyring.open_batch(old.iter().map(|msg| payload(msg))).unwrap();
            keyring.seal_batch(opened.iter().map(|msg| payload(msg.unwrap()))).unwrap()
        }),
        _ => panic!("an unknown job"),
    }
}

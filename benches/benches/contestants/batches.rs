//! Batch calls, and the loops of single calls that they replace.

use std::hint::black_box;

use aead::Payload;
use mrae::{Algorithm, Backend, Cipher, Column, EncryptedBatch};

use super::{AAD, Task, repeat};

/// Messages in a batch of `targets.csv`.
pub fn count(len: usize) -> usize {
    (262_144 / len).clamp(16, 256)
}

fn payload(msg: &[u8]) -> Payload<'_, 'static> {
    Payload { msg, aad: AAD }
}

/// One run is all `count` messages, which are separate allocations.
pub fn task(
    operation: &str,
    algorithm: Algorithm,
    backend: Backend,
    len: usize,
    count: usize,
) -> Option<Task> {
    let cipher = Cipher::with_backend(algorithm, &vec![7; algorithm.key_len()], backend).unwrap();
    let (operation, is_mixed) =
        operation.strip_suffix("-mixed").map_or((operation, false), |rest| (rest, true));
    let mut random = 1u64;
    let messages = Vec::from_iter((0..count).map(|_| {
        random = random.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        vec![1; if is_mixed { len / 2 + (random >> 33) as usize % (len + 1) } else { len }]
    }));
    let nonce = vec![0; algorithm.nonce_len()];
    Some(match operation {
        "batch-encrypt" => repeat(move || {
            cipher.encrypt_batch(messages.iter().map(|msg| (&*nonce, payload(msg)))).unwrap()
        }),
        "batch-encrypt-into" => {
            let mut output = EncryptedBatch::default();
            repeat(move || {
                let items = messages.iter().map(|msg| (&*nonce, payload(msg)));
                cipher.encrypt_batch_into(items, black_box(&mut output)).unwrap();
            })
        }
        "batch-seal" => {
            repeat(move || cipher.seal_batch(messages.iter().map(|msg| payload(msg))).unwrap())
        }
        "batch-seal-column" | "batch-open-column" => {
            let (bytes, mut offsets) = (messages.concat(), vec![0]);
            messages
                .iter()
                .for_each(|msg| offsets.push(offsets[offsets.len() - 1] + msg.len() as i32));
            let seal = move |cipher: &Cipher| {
                cipher.seal_column(AAD, Column::new(&bytes, &offsets).unwrap()).unwrap()
            };
            let sealed = seal(&cipher);
            match operation {
                "batch-seal-column" => repeat(move || seal(&cipher)),
                _ => repeat(move || cipher.open_column(AAD, sealed.as_column()).unwrap()),
            }
        }
        "batch-open" => {
            let sealed = Vec::from_iter(messages.iter().map(|msg| cipher.seal(AAD, msg).unwrap()));
            repeat(move || cipher.open_batch(sealed.iter().map(|msg| payload(msg))).unwrap())
        }
        // Like the batch, it keeps all its results until the end.
        "loop-encrypt" => repeat(move || {
            Vec::from_iter(
                messages.iter().map(|msg| cipher.encrypt(&nonce, black_box(AAD), msg).unwrap()),
            )
        }),
        _ => return None,
    })
}

pub fn call(job: &str, len: usize, backend: Backend) -> Option<Task> {
    let (operation, name) = job.split_once(':')?;
    task(operation, name.parse().ok()?, backend, len, count(len))
}

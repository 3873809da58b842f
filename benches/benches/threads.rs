//! What the feature `rayon` gains: `cargo bench --features mrae-benches/rayon --bench threads`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use mrae::{Algorithm, Cipher, Column, stream};
use rayon_core::ThreadPoolBuilder;

const KEY: &[u8; 32] = &[7; 32];
const TURNS: usize = 200;

fn main() {
    let data = vec![1; 8 << 20];
    let sealed_stream = stream::encrypt(KEY, b"", &data).unwrap();
    let cipher = Cipher::new(Algorithm::Aes256GcmSiv, KEY).unwrap();
    let offsets = |len| Vec::from_iter((0..=data.len() as i32 / 4).step_by(len));
    let (short, long) = (offsets(32), offsets(4096));
    let [short, long] = [&short, &long].map(|offsets| Column::new(&data, offsets).unwrap());
    let seal = |column: &Column<'_>| cipher.seal_column(b"", column.clone()).unwrap();
    let (sealed_short, sealed_long) = (seal(&short), seal(&long));
    let open = |column| drop(black_box(cipher.open_column(b"", column)));

    let calls: [(&str, &(dyn Fn() + Sync)); 6] = [
        ("stream::encrypt, 8 MiB", &|| drop(black_box(stream::encrypt(KEY, b"", &data)))),
        ("stream::decrypt, 8 MiB", &|| drop(black_box(stream::decrypt(KEY, b"", &sealed_stream)))),
        ("seal_column, 2 MiB in values of 32 B", &|| drop(black_box(seal(&short)))),
        ("open_column, the same", &|| open(sealed_short.as_column())),
        ("seal_column, 2 MiB in values of 4 KiB", &|| drop(black_box(seal(&long)))),
        ("open_column, the same", &|| open(sealed_long.as_column())),
    ];
    let pools = [1, 2].map(|count| ThreadPoolBuilder::new().num_threads(count).build().unwrap());
    println!("Two threads, times as fast as one:");
    for (name, call) in calls {
        let mut fastest = [Duration::MAX; 2];
        for _ in 0..TURNS {
            for (pool, fastest) in pools.iter().zip(&mut fastest) {
                let start = Instant::now();
                pool.install(call);
                *fastest = start.elapsed().min(*fastest);
            }
        }
        println!("{name:40} {:.2}", fastest[0].div_duration_f64(fastest[1]));
    }
}

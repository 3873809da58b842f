//! Criterion benches, named `algorithm/operation/bytes`, for following one change.

mod contestants;

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput};
use mrae_primitives::Backend;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .nresamples(10_000)
        .configure_from_args();
    for contestant in contestants::all(Backend::detect()) {
        let mut group = criterion.benchmark_group(contestant.name);
        for &op in contestant.ops {
            for len in [32, 1024, 16384] {
                let mut task = (contestant.task)(op, len);
                group.throughput(Throughput::Bytes(len as u64));
                group.bench_function(BenchmarkId::new(op.name(), len), |bencher| {
                    bencher.iter_custom(|times| {
                        let start = Instant::now();
                        task(times);
                        start.elapsed()
                    });
                });
            }
        }
        group.finish();
    }
    criterion.final_summary();
}

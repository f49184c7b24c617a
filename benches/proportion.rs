//! Proportionality: the empirical ρ on one core, and the whole default fit on all of them.
//!
//! `peers/proportion.R` times propr on a table of the same size.
#![allow(missing_docs, reason = "criterion's macros define public items")]

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use ratiomics_core::{CountTable, Matrix, Scenario, Seed};
use ratiomics_proportion::{Estimator, Scale, empirical_covariance, estimate};
use ratiomics_simulate::{LogitNormal, Pattern};
use ratiomics_testkit::on_threads;

/// Correlated counts, with about ten reads of a typical feature.
fn counts(samples: usize, features: usize, seed: u64) -> CountTable {
    let identity = Matrix::from_fn(features, features, |j, k| f64::from(j == k));
    let mean = Vec::from_iter((0..features).map(|j| (j as f64).sin()));
    let truth = Pattern::Factors(5).apply(&identity, Seed::DEFAULT).unwrap();
    LogitNormal::new(&mean, &truth, ((20.0 * features as f64).ln(), 0.5), samples)
        .unwrap()
        .generate(Seed::new(seed))
        .0
}

fn proportion(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("proportion");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);

    let strips = Vec::from_iter((0..50).map(|seed| counts(500, 100, seed)));
    let wide = CountTable::with_numbered_ids(Matrix::from_fn(500, 5000, |i, j| {
        strips[j / 100].values()[(i, j % 100)]
    }))
    .unwrap();
    group.bench_function("empirical_500x5000", |bencher| {
        bencher.iter(|| {
            on_threads(1, || empirical_covariance(&wide).unwrap().on(Scale::Clr).unwrap().rho())
        });
    });
    for (samples, features) in [(500, 200), (2000, 500)] {
        let table = counts(samples, features, 1);
        group.bench_function(format!("model_{samples}x{features}"), |bencher| {
            bencher.iter(|| {
                estimate(&table, &Estimator::default(), Scale::Clr)
                    .unwrap()
                    .evidence
                    .intervals(Scale::Clr)
            });
        });
    }
}

criterion_group!(benches, proportion);
criterion_main!(benches);

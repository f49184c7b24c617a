//! 500-tree forests and their out-of-bag errors on one core: in a batch, as a permutation test grows
//! them, and one alone with its trees stored. Each time is that of one forest.
//!
//! `peers/forest.R` times ranger on the same work. The gut study is timed if `$RATIOMICS_DATA`
//! holds it; the sizes then resample it, and otherwise the throat study.
#![allow(missing_docs, reason = "criterion's macros define public items")]

use std::path::Path;
use std::time::Instant;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use rand::RngExt;
use rand::seq::SliceRandom;
use ratiomics_core::{Matrix, Partition, Seed};
use ratiomics_forest::{Features, Forest, Options, Response, Workspace};
use ratiomics_phylo::Tree;
use ratiomics_testkit::{external, fixture, numeric_column, table, throat};
use ratiomics_transform::{Prevalence, filter_by_prevalence};

/// The relative abundance of the clade below each branch.
fn branches(folder: &Path) -> Matrix {
    let table = table(&folder.join("table.tsv"));
    let twice = Prevalence::at_least(2, table.samples().len());
    let table = filter_by_prevalence(&table, twice).unwrap().table;
    let tree: Tree = std::fs::read_to_string(folder.join("tree.nwk")).unwrap().parse().unwrap();
    let sums = tree.pruned(table.features()).unwrap().abundances(&table).unwrap();
    Matrix::from_fn(sums.row_count(), sums.column_count() - 1, |i, j| {
        sums[(i, j + 1)] / sums[(i, 0)]
    })
}

fn forest(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("forest");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let mut time = |name: &str, x: &Matrix, outcome: &[f64], is_binary: bool| {
        let (features, options) = (Features::new(x).unwrap(), Options::default());
        let (mut workspace, mut generator) = (Workspace::default(), Seed::DEFAULT.generator());
        let mut shuffled = || {
            let mut outcome = outcome.to_vec();
            outcome.shuffle(&mut generator);
            let response = match is_binary {
                true => Response::probability(&Partition::new(outcome.iter().map(|&y| y > 0.0))),
                false => Response::regression(&outcome).unwrap(),
            };
            (response, Seed::new(generator.random()))
        };
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|batches| {
                let start = Instant::now();
                for _ in 0..batches {
                    let batch: [_; Workspace::BATCH_SIZE] = std::array::from_fn(|_| shuffled());
                    let batch = batch.each_ref().map(|(response, seed)| (response, *seed));
                    workspace
                        .errors(&features, &batch, &options, batch[0].1.purpose("shared"))
                        .unwrap();
                }
                start.elapsed() / Workspace::BATCH_SIZE as u32
            });
        });
        if !name.starts_with("n_") {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
            group.bench_function(format!("{name}_alone"), |bencher| {
                bencher.iter(|| {
                    let (response, seed) = shuffled();
                    pool.install(|| {
                        Forest::fit(&features, &response, &options, seed).unwrap().errors()
                    })
                });
            });
        }
    };
    let halves = |samples| Vec::from_iter((0..samples).map(|sample| (sample % 2) as f64));

    let mut pool = branches(&fixture("throat"));
    let smoking =
        Vec::from_iter(throat().1.partition().codes().iter().map(|&level| f64::from(level)));
    time("throat", &pool, &smoking, true);
    time(
        "throat_regression",
        &pool,
        &numeric_column(&fixture("throat/metadata.tsv"), "PackYears"),
        false,
    );
    if let Some(folder) = external("gut_standin") {
        pool = branches(&folder);
        time("gut", &pool, &halves(pool.row_count()), true);
    }
    let mut generator = Seed::DEFAULT.generator();
    for samples in [50, 130, 260, 1000] {
        // Jittered, so that repeats of one sample can be told apart.
        let x = Matrix::from_fn(samples, 1230, |i, j| {
            pool[(i % pool.row_count(), j)] * generator.random_range(0.5..1.5)
        });
        time(&format!("n_{samples}"), &x, &halves(samples), true);
    }
}

criterion_group!(benches, forest);
criterion_main!(benches);

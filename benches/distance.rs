//! Distance tests with 999 permutations, from a distance matrix, and UniFrac, all on one core.
//!
//! `peers/distance.R` and `peers/distance.py` time vegan, energy and scikit-bio on the same work.
#![allow(missing_docs, reason = "criterion's macros define public items")]

use criterion::{BatchSize, Criterion, SamplingMode, criterion_group, criterion_main};
use rand::RngExt;
use ratiomics_analysis::dataset::Metadata;
use ratiomics_analysis::test::{Distance, MethodName};
use ratiomics_analysis::{Context, Dataset, Request, Roles, TestRequest};
use ratiomics_core::{CountTable, Covariates, Factor, Groups, Matrix, Outcome, Seed, Variable};
use ratiomics_distance::{
    DistanceError, DistanceMatrix, GroupStatistic, Kernel, Permanova, UniFrac,
};
use ratiomics_permute::{NullHypothesis, PermuteError, Plan};
use ratiomics_testkit::{external, table};

fn p_value(statistic: GroupStatistic, hypothesis: &NullHypothesis) -> f64 {
    let test = hypothesis.test_groups(|_| Ok::<_, PermuteError>(&statistic));
    test.unwrap().run(&Plan::default()).unwrap().p_value(0).get()
}

fn permanova_p_value(permanova: Result<Permanova, DistanceError>) -> f64 {
    permanova.unwrap().p_value(&Plan::default()).unwrap().get()
}

/// The whole request, with its depth checks and its tests of centres, on two factors and a number.
fn three_terms(points: &Matrix) -> (TestRequest, Dataset) {
    let table = CountTable::with_numbered_ids(points.clone().map(|value| (1000.0 * value).round()))
        .unwrap();
    let labels =
        |levels: usize| (0..points.row_count()).map(move |sample| ["a", "b", "c"][sample % levels]);
    let metadata = Metadata::new(table.samples()).with_column("group", labels(2)).unwrap();
    let metadata = metadata
        .with_column("site", labels(3))
        .unwrap()
        .with_column("z", points.column(0))
        .unwrap();
    let roles = Roles { formula: "group + site + z".parse().ok(), ..Roles::default() };
    let request = TestRequest {
        roles,
        method: MethodName::Permanova,
        distance: Some(Distance::Bray),
        in_full: false,
        ..Default::default()
    };
    (request, Dataset::new(table, metadata).unwrap())
}

fn distance(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("distance");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    // The statistics take over their distances, so each run is handed a copy that was made beforehand.
    let mut time =
        |name: &str, distances: &DistanceMatrix, work: &(dyn Fn(DistanceMatrix) -> f64 + Sync)| {
            group.bench_function(name, |bencher| {
                bencher.iter_batched(
                    || distances.clone(),
                    |copy| pool.install(|| work(copy)),
                    BatchSize::PerIteration,
                );
            });
        };

    let mut generator = Seed::DEFAULT.generator();
    for samples in [500, 4000] {
        let points = Matrix::from_fn(samples, 20, |_, _| generator.random());
        let distances = DistanceMatrix::bray_curtis(&points).unwrap();
        let groups =
            Groups::new(Factor::new((0..samples).map(|sample| ["a", "b"][sample % 2]))).unwrap();
        let outcome = Outcome::from(groups);
        let free = NullHypothesis::free(&outcome).unwrap();
        time(&format!("permanova_{samples}"), &distances, &|d| {
            permanova_p_value(Permanova::new(Kernel::of_distances(d), &free))
        });
        if samples == 500 {
            let z =
                Covariates::new([("z", Variable::Continuous(points.column(0).collect()))]).unwrap();
            time("permanova_covariate", &distances, &|d| {
                permanova_p_value(Permanova::adjusted(
                    Kernel::of_distances(d),
                    &outcome,
                    &z,
                    None,
                    None,
                ))
            });
            let (request, data) = three_terms(&points);
            time("permanova_terms", &DistanceMatrix::new(0, Vec::new()).unwrap(), &|_| {
                request.run(&data, &Context::default()).unwrap().p_value
            });
            time("anosim", &distances, &|d| p_value(GroupStatistic::anosim(d), &free));
            time("energy", &distances, &|d| {
                p_value(GroupStatistic::energy(d, 1.0).unwrap(), &free)
            });
        }
    }
    if let Some(folder) = external("gut_standin") {
        let (table, tree) = (
            table(&folder.join("table.tsv")),
            std::fs::read_to_string(folder.join("tree.nwk")).unwrap().parse().unwrap(),
        );
        time("weighted_unifrac", &DistanceMatrix::new(0, Vec::new()).unwrap(), &|_| {
            DistanceMatrix::unifrac(&table, &tree, UniFrac::Weighted).unwrap().get(0, 1)
        });
    }
}

criterion_group!(benches, distance);
criterion_main!(benches);

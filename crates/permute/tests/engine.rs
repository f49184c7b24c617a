//! p-values are valid, reproducible, and equal to those worked out by other means.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;
use rand::RngExt;
use ratiomics_core::{
    Design, Factor, Groups, Partition, Progress, Relabelling, Seed, Statistic, StatisticError,
};
use ratiomics_permute::*;
use ratiomics_testkit::*;

/// For each column, the sum over the samples labelled true.
struct Sums {
    columns: Vec<Vec<f64>>,
    labels: Vec<bool>,
    batch_size: usize,
}

impl Sums {
    /// Labels the first `cases` samples true.
    fn new(columns: Vec<Vec<f64>>, cases: usize) -> Self {
        let labels = (0..columns[0].len()).map(|sample| sample < cases).collect();
        Self { columns, labels, batch_size: 16 }
    }

    fn design(&self) -> Exchangeable {
        Exchangeable::free(&Partition::new(&self.labels)).unwrap()
    }

    fn test(&self) -> PermutationTest<'_> {
        PermutationTest::new(self, self.design()).unwrap()
    }

    fn run(&self, plan: &Plan) -> NullDistribution {
        self.test().run(plan).unwrap()
    }
}

impl Statistic for Sums {
    type Input = Relabelling;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.labels.len()
    }

    fn width(&self) -> usize {
        self.columns.len()
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn evaluate(
        &self,
        batch: &[Relabelling],
        (): &mut (),
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        for (permutation, row) in batch.iter().zip(values.chunks_mut(self.width())) {
            for (value, column) in row.iter_mut().zip(&self.columns) {
                let labelled = permutation.apply(&self.labels).zip(column);
                *value = labelled.filter(|&(case, _)| case).map(|(_, x)| x).sum();
            }
        }
        Ok(())
    }
}

#[test]
fn reproduces_the_lady_tasting_tea() {
    let three_right = vec![1.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0];
    let p = Sums::new(vec![three_right], 4).run(&Plan::default()).p_value(0);
    assert_eq!((p.get(), p.smallest_possible(), p.permutations()), (17.0 / 70.0, 1.0 / 70.0, 69));
    assert_eq!(p.interval(), (p.get(), p.get()));
}

#[test]
fn rounding_does_not_split_ties() {
    // 0.1 + 0.2 is a little more than 0.3 + 0.0 in floating point.
    let null = Sums::new(vec![vec![0.1, 0.2, 0.3, 0.0]], 2).run(&Plan::default());
    assert_eq!(null.p_value(0).get(), 4.0 / 6.0);
    // Nor where each row gets a p-value, on the way to a combination.
    assert_eq!(null.row_p_values(0)[0], 4.0 / 6.0);
}

#[test]
fn the_observed_permutation_counts_once() {
    let falling = Vec::from_iter((0..60).rev().map(f64::from));
    let p = Sums::new(vec![falling], 30).run(&Plan::default()).p_value(0);
    assert_eq!((p.get(), p.is_exact(), p.seed()), (0.001, false, Seed::DEFAULT));
    assert_all_close(
        &<[f64; 2]>::from(p.interval()),
        &[0.0, 1.0 - 0.025_f64.powf(1.0 / 999.0)],
        1e-7,
    );
}

#[test]
fn combines_by_weighted_reciprocal_p_values() {
    let null = Sums::new(vec![vec![3.0, 2.0, 1.0], vec![1.0, 1.0, 5.0]], 1).run(&Plan::default());
    assert_close(null.combine(&[0.8, 0.2]).unwrap().observed(0), 0.8 * 3.0 + 0.2, 1e-15);
    assert!(null.combine(&[1.0]).is_err() && null.combine(&[f64::NAN, 1.0]).is_err());
}

#[test]
fn the_next_smallest_p_value_breaks_a_tie() {
    // Every permutation is the most extreme in one column; only the observed one is never the least.
    let columns = vec![vec![3.0, 2.0, 1.0], vec![2.0, 3.0, 1.0], vec![2.0, 1.0, 3.0]];
    let null = Sums::new(columns, 1).run(&Plan::default());
    assert_eq!(null.minimum_p().p_value(0).get(), 1.0 / 3.0);
}

#[test]
fn adjusts_as_r_does() {
    let p = [0.04, 0.001, 0.03, 0.5, 0.03];
    let false_discovery = Adjustment::BenjaminiHochberg.apply(&p).unwrap();
    assert_all_close(&false_discovery, &[0.05, 0.005, 0.05, 0.5, 0.05], 1e-15);
    assert_all_close(&Adjustment::Holm.apply(&p).unwrap(), &[0.12, 0.005, 0.12, 0.5, 0.12], 1e-15);
    assert!(Adjustment::Holm.apply(&[f64::NAN]).is_err());
}

#[test]
fn refuses_nan_and_mismatched_designs() {
    let design = Exchangeable::free(&Partition::new(0..9)).unwrap();
    let run = |samples, value, permutations| {
        let plan = Plan { permutations, ..Plan::default() };
        null_distribution(&from_fn(samples, move |_| value), &design, &plan).unwrap_err()
    };
    assert!(matches!(run(9, f64::NAN, 9), PermuteError::NotFinite { row: 0, .. }));
    assert!(matches!(run(8, 1.0, 9), PermuteError::Data(_)));
    assert!(matches!(run(9, 1.0, 0), PermuteError::InvalidPermutations { given: 0, .. }));
}

#[test]
fn a_design_made_from_other_groups_is_refused() {
    let groups = Groups::new(Factor::new(["a", "a", "b", "b"])).unwrap();
    let design = Exchangeable::free(&Partition::new([0, 1, 0, 1])).unwrap();
    assert_eq!(NullHypothesis::of_groups(&groups, design).err(), Some(PermuteError::OtherGroups));
}

#[test]
fn the_error_of_a_statistic_ends_the_test() {
    struct Failing;
    impl Statistic for Failing {
        type Input = Relabelling;
        type Scratch = ();

        fn sample_count(&self) -> usize {
            9
        }

        fn evaluate(
            &self,
            _: &[Relabelling],
            (): &mut (),
            _: &mut [f64],
        ) -> Result<(), StatisticError> {
            Err("no convergence".into())
        }
    }
    let design = Exchangeable::free(&Partition::new(0..9)).unwrap();
    let error = null_distribution(&Failing, &design, &Plan::default()).unwrap_err();
    assert!(error.to_string().contains("no convergence"), "{error}");
}

#[test]
fn running_counts_give_the_p_values_of_the_whole_distribution() {
    // So many columns that the rows come in several waves.
    let column = |j: usize| (0..12).map(|i| ((i * i + i * j + j / 7) % 5) as f64 / 10.0).collect();
    let (sums, plan) = (
        Sums::new((0..4000).map(column).collect(), 5),
        Plan { permutations: 599, ..Plan::default() },
    );
    let null = sums.run(&plan);
    assert_eq!(sums.test().p_values(&plan), Ok((0..4000).map(|j| null.p_value(j)).collect()));
}

#[test]
fn progress_counts_rows_and_cancels() {
    /// Its limit, the steps done, the steps announced, and the estimates of the time.
    struct Patience(usize, AtomicUsize, AtomicUsize, AtomicUsize);
    impl Progress for Patience {
        fn begin(&self, _: &str, steps: usize) {
            self.2.fetch_add(steps, Relaxed);
        }
        fn forecast(&self, remaining: std::time::Duration) {
            assert!(self.1.load(Relaxed) < 40 && !remaining.is_zero());
            self.3.fetch_add(1, Relaxed);
        }
        fn advance(&self, steps: usize) -> ControlFlow<()> {
            let done = self.1.fetch_add(steps, Relaxed) + steps;
            if done > self.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    }
    let sums = Sums::new(vec![vec![1.0; 30]], 15);
    for (limit, done, error) in [(1000, 1000, None), (40, 48, Some(PermuteError::Cancelled))] {
        let progress = Patience(limit, 0.into(), 0.into(), 0.into());
        let plan = Plan { progress: &progress, ..Plan::default() };
        assert_eq!(on_threads(1, || null_distribution(&sums, &sums.design(), &plan)).err(), error);
        assert_eq!(
            [progress.1, progress.2, progress.3].map(AtomicUsize::into_inner),
            [done, 1000, 1]
        );
    }
}

fn tied_values(samples: usize) -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec((0..6).prop_map(|tenths| f64::from(tenths) / 10.0), samples)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn p_values_are_uniform_or_larger(one in tied_values(7), other in tied_values(7)) {
        let mut sums = Sums::new(vec![one, other], 3);
        let (design, labels) = (sums.design(), sums.labels.clone());
        let mut p_values = [Vec::new(), Vec::new(), Vec::new()];
        for sources in design.enumerate(34).unwrap().into_iter().chain([(0..7).collect()]) {
            sums.labels = sources.iter().map(|&source| labels[source as usize]).collect();
            let null = sums.run(&Plan::default());
            p_values[0].push(null.p_value(0).get());
            p_values[1].push(null.combine(&[0.8, 0.2]).unwrap().p_value(0).get());
            p_values[2].push(null.minimum_p().p_value(0).get());
        }
        for p_values in &p_values {
            for level in p_values {
                prop_assert!(p_values.iter().filter(|&p| p <= level).count() as f64 / 35.0 <= *level);
            }
        }
    }

    #[test]
    fn threads_and_batches_change_no_bit(values in tied_values(20), batch_size in 1..40usize, seed: u64) {
        let plan = Plan { permutations: 99, seed: Seed::new(seed), ..Plan::default() };
        let mut sums = Sums::new(vec![values], 8);
        let random = from_fn(20, |permutation| permutation.seed.generator().random());
        let both = |sums: &Sums| (sums.run(&plan), null_distribution(&random, &sums.design(), &plan));
        let expected = on_threads(1, || both(&sums));
        sums.batch_size = batch_size;
        prop_assert_eq!(on_threads(3, || both(&sums)), expected);
    }

    #[test]
    fn early_stopping_decides_as_the_full_test(values in tied_values(20), level in 0.0..1.0, seed: u64) {
        let plan = Plan { permutations: 199, seed: Seed::new(seed), ..Plan::default() };
        let sums = Sums::new(vec![values], 8);
        let p = sums.run(&plan).p_value(0).get();
        for level in [level, p, p - 1e-9] {
            let on = |threads| on_threads(threads, || sums.test().decide(&plan, level).unwrap());
            prop_assert_eq!(on(1).rejects, p <= level);
            prop_assert_eq!(on(1), on(3));
            prop_assert!((p - level).abs() < 0.2 || on(1).permutations < 199);
        }
    }

    #[test]
    fn early_stopping_decides_as_the_full_combination(
        columns in prop::collection::vec((tied_values(20), 0.0..2.0), 4),
        weights in prop::collection::vec(0.01..1.0, 4),
        seed: u64,
    ) {
        let plan = Plan { permutations: 99, seed: Seed::new(seed), ..Plan::default() };
        let shifted = |(values, shift): &(Vec<f64>, f64)| {
            Vec::from_iter(values.iter().enumerate().map(|(i, x)| x + shift.floor() * f64::from(i < 8)))
        };
        let statistics = [0..1, 1..3, 3..4].map(|range| Sums { batch_size: 3, ..Sums::new(columns[range].iter().map(shifted).collect(), 8) });
        let nulls = statistics.each_ref().map(|component| component.run(&plan));
        let p = NullDistribution::join(&nulls.each_ref()).unwrap().combine(&weights).unwrap().p_value(0).get();
        for level in [0.01, 0.05, 0.2, p, p - 1e-9] {
            let open = |component: usize| Sequential::new(statistics[component].test(), &plan).unwrap();
            for last in [open(2), Sequential::from(&nulls[2])] {
                prop_assert_eq!(decide_combined(&mut [open(0), open(1), last], &weights, level).unwrap(), p <= level);
            }
        }
    }
}

#[test]
fn a_component_that_cannot_change_the_decision_is_not_evaluated() {
    let (plan, calls) = (Plan { permutations: 199, ..Plan::default() }, AtomicUsize::new(0));
    let clear = Sums::new(vec![(0..30).map(|sample| -f64::from(sample)).collect()], 15);
    let costly = from_fn(30, |_| calls.fetch_add(1, Relaxed) as f64);
    let design = clear.design();
    let mut statistics = [
        Sequential::from(&clear.run(&plan)),
        Sequential::new(PermutationTest::new(&costly, &design).unwrap(), &plan).unwrap(),
    ];
    assert_eq!(decide_combined(&mut statistics, &[0.5, 0.5], 0.05), Ok(true));
    assert_eq!(calls.load(Relaxed), 0);
}

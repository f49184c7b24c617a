//! The tests of pairs and of differences, on a real sparse table and on awkward ones.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;
use ratiomics_core::{
    CountTable, Covariates, Factor, Matrix, Memory, Partition, Progress, Seed, Variable,
};
use ratiomics_permute::PermuteError;
use ratiomics_proportion::*;
use ratiomics_testkit::*;
use ratiomics_transform::{Prevalence, keep_features, most_abundant, rarefy_each};

const SETS: u64 = 60;

/// Twenty-five OTUs that are each absent from 40% to 80% of the throat samples.
fn sparse() -> CountTable {
    let table = throat().0;
    let occurrences = table.occurrences();
    let rare = (0..occurrences.len()).filter(|&j| (12..=36).contains(&occurrences[j]));
    let rare = keep_features(&table, rare.collect()).unwrap().table;
    most_abundant(&rare, 25).unwrap().table
}

fn shuffled(table: &CountTable, seed: Seed) -> CountTable {
    let (mut values, mut generator) = (table.values().transposed(), seed.generator());
    (0..values.row_count()).for_each(|feature| values.row_mut(feature).shuffle(&mut generator));
    let table = table.with_values(values.transposed()).unwrap();
    filter_features(&table, None, Some(Prevalence::new(0.1).unwrap())).unwrap().0.table
}

fn halves(count: usize, seed: Seed) -> Factor {
    let mut labels = Vec::from_iter((0..count).map(|item| ["a", "b"][item % 2]));
    labels.shuffle(&mut seed.generator());
    Factor::new(labels)
}

/// Two samples for each of the table's, each with half its reads, and the subject of each.
fn twice(table: &CountTable, seed: Seed) -> (CountTable, Vec<usize>) {
    let subjects = Vec::from_iter((0..2 * table.samples().len()).map(|sample| sample / 2));
    let doubled = CountTable::with_numbered_ids(table.values().select_rows(&subjects)).unwrap();
    let depths = Vec::from_iter(doubled.depths().iter().map(|depth| (depth / 2.0).ceil() as u64));
    (rarefy_each(&doubled, &depths, seed).unwrap(), subjects)
}

/// In how many of the data sets anything is found.
fn sets_with_discoveries(tests: impl Fn(Seed) -> Vec<Test>) -> usize {
    let finds = |&set: &u64| tests(Seed::new(set)).iter().any(|test| test.q_value <= 0.05);
    (0..SETS).filter(finds).count()
}

fn few_permutations(subjects: Option<&Partition>) -> Permutations<'_> {
    Permutations { subjects, count: Some(40), ..Default::default() }
}

fn pairs_of(table: &CountTable, subjects: Option<&Partition>) -> Vec<Test> {
    few_permutations(subjects).test_pairs(table).unwrap().unwrap()
}

fn differences_of(table: &CountTable, groups: &Factor, subjects: Option<&Partition>) -> Vec<Test> {
    let permutations = few_permutations(subjects);
    permutations.test_differences(table, groups, Scale::Clr).unwrap()
}

#[test]
fn shuffled_features_of_a_sparse_table_make_no_pairs() {
    let table = sparse();
    let found = sets_with_discoveries(|seed| pairs_of(&shuffled(&table, seed), None));
    assert_rate(found, SETS as usize, 0.05);
    assert!(pairs_of(&table, None).iter().filter(|test| test.q_value <= 0.05).count() >= 5);
}

#[test]
fn random_halves_do_not_differ_even_if_one_is_shallow() {
    let table = sparse();
    for divisor in [1.0, 5.0] {
        let found = sets_with_discoveries(|seed| {
            let groups = halves(table.samples().len(), seed);
            let depths = table.depths().into_iter().enumerate().map(|(sample, depth)| {
                (depth / if groups.label(sample) == "a" { divisor } else { 1.0 }).ceil() as u64
            });
            differences_of(
                &rarefy_each(&table, &Vec::from_iter(depths), seed).unwrap(),
                &groups,
                None,
            )
        });
        assert_rate(found, SETS as usize, 0.05);
    }
}

#[test]
fn two_samples_of_a_subject_count_as_one() {
    let table = sparse();
    let found = |knows_subjects: bool| {
        let pairs = sets_with_discoveries(|seed| {
            let (table, subjects) = twice(&shuffled(&table, seed), seed);
            pairs_of(&table, knows_subjects.then_some(&Partition::new(subjects)))
        });
        let differences = sets_with_discoveries(|seed| {
            let (doubled, subjects) = twice(&table, seed);
            let groups = halves(table.samples().len(), seed).select(&subjects);
            differences_of(&doubled, &groups, knows_subjects.then_some(&Partition::new(subjects)))
        });
        [pairs, differences]
    };
    found(true).into_iter().for_each(|found| assert_rate(found, SETS as usize, 0.05));
    assert!(found(false).iter().all(|&found| found > SETS as usize / 3));
}

#[test]
fn the_default_prevalence_falls_only_for_a_sparse_table() {
    let (kept, prevalence) = filter_features(&throat().0, None, None).unwrap();
    assert!(prevalence.get() < 0.5 && kept.table.features().len() >= 100);

    let counts = Matrix::from_fn(20, 150, |i, j| f64::from(j < 120 || i < 10) * (1 + i * j) as f64);
    let dense = CountTable::with_numbered_ids(counts).unwrap();
    let (kept, prevalence) = filter_features(&dense, None, None).unwrap();
    assert_eq!((prevalence.get(), kept.table.features().len()), (0.8, 120));
}

#[test]
fn multiples_of_one_sample_are_refused() {
    let sample = [120.0, 33.0, 7.0, 450.0, 61.0];
    let multiples: [fn(f64, f64) -> f64; 3] =
        [|x, i| x * i, |x, i| (x * i * 0.731).round(), |x, i| x / (i + 0.3)];
    for multiple in multiples {
        let values = Matrix::from_fn(12, 5, |i, j| multiple(sample[j], i as f64 + 1.0));
        let table = CountTable::with_numbered_ids(values).unwrap();
        for estimator in [Estimator::default(), Estimator::Empirical] {
            let error = Analysis { estimator, ..Default::default() }.run(&table).unwrap_err();
            assert_eq!(error, ProportionError::NothingVaries);
        }
    }
}

/// Cancels after so many reports.
struct Countdown(AtomicUsize);

impl Progress for Countdown {
    fn begin(&self, _: &str, _: usize) {}

    fn advance(&self, _: usize) -> ControlFlow<()> {
        let count_down = |left: usize| left.checked_sub(1);
        match self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, count_down) {
            Ok(_) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    }
}

#[test]
fn an_analysis_that_is_cancelled_at_any_point_is_an_error() {
    let table = most_abundant(&throat().0, 8).unwrap().table;
    let groups = halves(table.samples().len(), Seed::DEFAULT);
    let run = |progress: &Countdown| {
        let permutations = Permutations { progress, ..Default::default() };
        Analysis { groups: Some(&groups), permutations, ..Default::default() }.run(&table)
    };
    let whole = Countdown(usize::MAX.into());
    assert_eq!(run(&whole).unwrap().differences.len(), 28);
    let reports = usize::MAX - whole.0.into_inner();
    for allowed in [0, 2, reports / 4, reports / 2, reports - 1] {
        assert_eq!(run(&Countdown(allowed.into())).unwrap_err(), PermuteError::Cancelled.into());
    }
}

#[test]
fn a_refusal_for_memory_names_its_cause() {
    let counts = Matrix::from_fn(200, 100, |i, j| (1 + i * j % 17) as f64);
    let table = CountTable::with_numbered_ids(counts).unwrap();
    let groups = Factor::new((0..200).map(|sample| (sample % 40).to_string()));
    let refusal = |bytes| {
        let memory = Memory::of(bytes);
        Analysis { groups: Some(&groups), memory, ..Default::default() }.run(&table).unwrap_err()
    };
    assert!(matches!(refusal(50_000_000), ProportionError::TooManyGroups { groups: 40, .. }));
    assert!(matches!(refusal(1_000_000), ProportionError::TooLarge(_)));
}

/// For every pair and every difference, its ρ and its p-value.
fn results(table: &CountTable, groups: &Factor) -> Result<Vec<f64>, ProportionError> {
    let estimator = Estimator::Empirical;
    let mut found =
        Analysis { estimator, groups: Some(groups), ..Default::default() }.run(table)?;
    found.differences.sort_by_key(|difference| difference.features);
    let pairs = found.groups.iter().flat_map(|group| &group.pairs);
    let pairs = pairs.flat_map(|pair| [pair.unshrunk_rho, pair.p_value.unwrap()]);
    Ok(pairs.chain(found.differences.iter().flat_map(|one| [one.size(), one.p_value])).collect())
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_result_depends_on_the_unit_of_the_table(table in count_tables(30..40usize, 6..9usize)) {
        let groups = halves(table.samples().len(), Seed::DEFAULT);
        let (counts, (samples, features), depths) = (table.values(), table.shape(), table.depths());
        let kinds: [&dyn Fn(usize, usize) -> f64; 4] = [
            &|i, j| counts[(i, j)],
            &|i, j| counts[(i, j)] / depths[i],
            &|i, j| counts[(i, j)] / (2.0 + (j as f64).sin()),
            &|i, j| (counts[(i, j)] + 2.0 + ((i * j + j) as f64).sin()).sqrt(),
        ];
        for kind in kinds {
            let run = |unit: f64| {
                let values = Matrix::from_fn(samples, features, |i, j| unit * kind(i, j));
                results(&table.with_values(values).unwrap(), &groups).unwrap()
            };
            let expected = run(1.0);
            for unit in [1e-7, 10.0, 1e20] {
                assert_all_close(&run(unit), &expected, 1e-6);
            }
        }
    }

    #[test]
    fn tests_ignore_the_threads_and_the_order_of_the_samples(table in count_tables(Just(30), 6..9usize), order in orders(30)) {
        let groups = halves(30, Seed::DEFAULT);
        let subjects = Partition::new((0..30).map(|sample| sample / 3));
        let run = |order: &[usize], threads| on_threads(threads, || {
            let (table, subjects) = (table.select_samples(order).unwrap(), subjects.select(order));
            [pairs_of(&table, Some(&subjects)), differences_of(&table, &groups.select(order), Some(&subjects))]
        });
        prop_assert_eq!(run(&order, 3), run(&Vec::from_iter(0..30), 1));
    }
}

/// Two batches, in the second of which the first ten features have lost nine tenths of their reads.
fn with_batches(table: &CountTable) -> (CountTable, Covariates) {
    let (samples, features) = table.shape();
    let values = Matrix::from_fn(samples, features, |i, j| {
        let count = table.values()[(i, j)];
        if i % 2 == 1 && j < 10 { (count / 10.0).floor() } else { count }
    });
    let batches = Factor::new((0..samples).map(|sample| ["a", "b"][sample % 2]));
    (
        table.with_values(values).unwrap(),
        Covariates::new([("batch", Variable::Categorical(batches))]).unwrap(),
    )
}

#[test]
fn a_batch_makes_neither_pairs_nor_differences_once_it_is_declared() {
    let table = most_abundant(&throat().0, 25).unwrap().table;
    let found = |is_declared: bool| {
        sets_with_discoveries(|seed| {
            let (table, batches) = with_batches(&shuffled(&table, seed));
            let covariates = is_declared.then_some(&batches);
            Permutations { covariates, ..few_permutations(None) }
                .test_pairs(&table)
                .unwrap()
                .unwrap()
        })
    };
    assert_rate(found(true), SETS as usize, 0.05);
    assert!(found(false) > found(true));

    let (table, batches) = with_batches(&table);
    let differences = sets_with_discoveries(|seed| {
        // One group has both batches, and the other mostly the first.
        let chance = halves(table.samples().len(), seed);
        let groups = Factor::new(
            (0..60).map(|sample| if sample % 4 == 1 { "a" } else { chance.label(sample) }),
        );
        let permutations = Permutations { covariates: Some(&batches), ..few_permutations(None) };
        permutations.test_differences(&table, &groups, Scale::Clr).unwrap()
    });
    assert_rate(differences, SETS as usize, 0.05);
}

#[test]
fn a_covariate_that_shifts_two_features_does_not_make_them_proportional() {
    let mut generator = Seed::DEFAULT.generator();
    let ages = Vec::from_iter((0..200).map(f64::from));
    let values = Matrix::from_fn(200, 12, |i, j| {
        (4.0 + generator.random::<f64>() + if j < 2 { ages[i] / 50.0 } else { 0.0 }).exp().round()
    });
    let table = CountTable::with_numbered_ids(values).unwrap();
    let age = Covariates::new([("age", Variable::Continuous(ages))]).unwrap();
    for estimator in [Estimator::default(), Estimator::Empirical] {
        let [plain, adjusted] = [None, Some(&age)].map(|covariates| {
            let permutations = Permutations { covariates, ..few_permutations(None) };
            Analysis { estimator, permutations, ..Default::default() }.run(&table).unwrap().groups
                [0]
            .pairs[0]
        });
        assert!(plain.unshrunk_rho > 0.8 && plain.q_value < Some(0.05));
        // Independent centred log-ratios of twelve features have ρ = −1/11.
        assert!(
            (adjusted.interval.0..adjusted.interval.1).contains(&(-1.0 / 11.0))
                && adjusted.q_value > Some(0.05)
        );
    }
}

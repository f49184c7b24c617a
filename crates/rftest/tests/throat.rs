//! RFtest on the paper's own example, and on signals of a known kind.

use std::ops::Range;

use proptest::prelude::*;
use ratiomics_core::*;
use ratiomics_permute::*;
use ratiomics_phylo::Tree;
use ratiomics_rftest::*;
use ratiomics_testkit::*;
use ratiomics_transform::{Prevalence, filter_by_prevalence};

fn prepared_throat() -> (Prepared, Outcome) {
    let (table, smoking) = throat();
    let table = filter_by_prevalence(&table, Prevalence::at_least(2, 60)).unwrap().table;
    let tree: Tree = std::fs::read_to_string(fixture("throat/tree.nwk")).unwrap().parse().unwrap();
    (Prepared::new(&table, Some(&tree), &Options::default()).unwrap(), smoking.into())
}

fn short(permutations: usize) -> Plan<'static> {
    Plan { permutations, ..Plan::default() }
}

/// The errors of forests on the observed outcome, one for each seed.
fn errors(statistic: ForestStatistic, hypothesis: &NullHypothesis, seeds: Range<u64>) -> Vec<f64> {
    let draw =
        |seed| Draw { outcome: hypothesis.observed(), seed: Seed::new(seed), is_observed: true };
    let batch = Vec::from_iter(seeds.map(draw));
    let mut errors = vec![0.0; batch.len()];
    statistic.evaluate(&batch, &mut Default::default(), &mut errors).unwrap();
    errors
}

/// The reference figures are those of ranger 0.18 on the same branches; the first from 500 runs.
#[test]
fn errors_with_the_tree_follow_rangers_distribution() {
    let (prepared, outcome) = prepared_throat();
    assert_eq!(prepared.predictor_count(), 1230);
    let hypothesis = NullHypothesis::free(&outcome).unwrap();
    // Forests of one test share their candidates, so each of these needs a test of its own.
    let observed = Vec::from_iter((1..=100).flat_map(|seed| {
        errors(ForestStatistic::new(&prepared, Seed::new(seed)), &hypothesis, seed..seed + 1)
    }));
    assert_same_distribution(&observed, -0.2033, 0.0038);
    let test = hypothesis.test_outcomes(ForestStatistic::new(&prepared, Seed::DEFAULT)).unwrap();
    assert_same_distribution(&test.run(&short(100)).unwrap().null_values(0), -0.2714, 0.016);
}

#[test]
fn the_steadied_error_varies_as_a_mean_of_three() {
    let (prepared, outcome) = prepared_throat();
    let hypothesis = NullHypothesis::free(&outcome).unwrap();
    let single = ForestStatistic::new(&prepared, Seed::DEFAULT);
    let means = Vec::from_iter(errors(single, &hypothesis, 100..400).chunks(3).map(summary::mean));
    assert_same_distribution(
        &errors(single.averaged(), &hypothesis, 0..100),
        summary::mean(&means),
        summary::standard_deviation(&means),
    );
}

#[test]
fn finds_smoking_with_and_without_sex() {
    let (prepared, outcome) = prepared_throat();
    let sex = Variable::Categorical(Factor::new(column(&fixture("throat/metadata.tsv"), "Sex")));
    let adjusted = NullHypothesis::adjusted(
        &outcome,
        &Covariates::new([("Sex", sex)]).unwrap(),
        None,
        None,
        Terms::Cubic,
    )
    .unwrap();
    for hypothesis in [NullHypothesis::free(&outcome).unwrap(), adjusted] {
        let result = test(&prepared, &hypothesis, &Plan::default()).unwrap();
        assert!(result.p_value.get() <= 0.005, "{:?}", result.p_value);
        // Adjusting for sex turns no leading clade round.
        let means =
            outcome.variable().partition().means(summary::ranks(&result.clades[0].abundances));
        assert_eq!(result.clades[0].highest_in, Some(usize::from(means[1] > means[0])));
    }
}

/// Counts in which feature `f1` is there in the first `cases` samples alone.
fn marked(samples: usize, cases: usize) -> CountTable {
    let count = |i: usize, j: usize| {
        if j == 0 && i >= cases { 0 } else { 1 + (i * i * 7 + i * j * 13 + j * j * j) % 101 }
    };
    CountTable::with_numbered_ids(Matrix::from_fn(samples, 6, |i, j| count(i, j) as f64)).unwrap()
}

fn groups(labels: impl Iterator<Item = usize>) -> NullHypothesis {
    NullHypothesis::free(
        &Groups::new(Factor::new(labels.map(|label| label.to_string()))).unwrap().into(),
    )
    .unwrap()
}

#[test]
fn every_variant_finds_a_marker_of_one_of_three_groups() {
    use ErrorRate::*;
    for predictors in [Predictors::Abundance, Predictors::Presence, Predictors::Both] {
        for (error, hard_votes) in [
            (OutOfBag, false),
            (OutOfBag, true),
            (Training, false),
            (Point632, false),
            (Point632Plus, false),
        ] {
            let forest = ForestOptions { trees: 50, ..ForestOptions::default() };
            let prepared = Prepared::new(
                &marked(45, 15),
                None,
                &Options { predictors, error, hard_votes, forest },
            )
            .unwrap();
            let result = test(&prepared, &groups((0..45).map(|i| i / 15)), &short(99)).unwrap();
            assert!(result.p_value.get() <= 0.05, "{predictors:?} {error:?}");
            assert_eq!(
                (&result.clades[0].tips[..], result.clades[0].highest_in),
                (&["f1".to_owned()][..], Some(0))
            );
        }
    }
}

#[test]
fn a_study_of_ten_samples_can_be_significant() {
    let prepared = Prepared::new(&marked(10, 5), None, &Options::default()).unwrap();
    assert!(
        test(&prepared, &groups((0..10).map(|i| i / 5)), &Plan::default()).unwrap().p_value.get()
            <= 0.05
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn neither_threads_nor_scale_change_a_bit(
        table in count_tables(Just(24), 2..12usize),
        labels in partitions(24, 2, 2),
        doublings in prop::collection::vec(-8..8, 24),
    ) {
        let hypothesis = groups(labels.codes().iter().map(|&level| level as usize));
        let options = Options { predictors: Predictors::Both, forest: ForestOptions { trees: 20, ..Default::default() }, ..Default::default() };
        let run = |table: &CountTable, threads| on_threads(threads, || {
            format!("{:?}", test(&Prepared::new(table, None, &options).unwrap(), &hypothesis, &short(19)).unwrap())
        });
        let scaled = Matrix::from_fn(24, table.features().len(), |i, j| table.values()[(i, j)] * 2_f64.powi(doublings[i]));
        prop_assert_eq!(run(&table, 1), run(&table.with_values(scaled).unwrap(), 3));
    }
}

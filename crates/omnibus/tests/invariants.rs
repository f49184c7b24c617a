//! What no method's result depends on, and what every method refuses.

mod common;

use common::*;
use proptest::prelude::*;
use ratiomics_core::{CountTable, Covariates, Matrix, Outcome, Seed, Variable};
use ratiomics_omnibus::*;
use ratiomics_testkit::*;

const SAMPLES: usize = 24;

fn p_values(study: &Study, methods: &[Method]) -> Vec<Option<f64>> {
    let settings = settings(39, Seed::DEFAULT);
    let p_value = |method| Some(run(study, method, &settings).ok()?.finding.p_value().get());
    methods.iter().map(p_value).collect()
}

fn numbers() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(-1.0..1.0, SAMPLES)
}

fn units() -> impl Strategy<Value = f64> {
    prop_oneof![-12.0..-5.0, 5.0..12.0].prop_map(|exponent| 10_f64.powf(exponent))
}

fn scaled(values: &[f64], unit: f64) -> Variable {
    Variable::Continuous(values.iter().map(|value| value * unit).collect())
}

fn alternating(table: CountTable, unit: f64) -> Study {
    let (tree, samples) = (ladder(&table, unit), table.samples().len());
    labelled(table, (0..samples).map(|sample| sample % 2)).with_tree(tree).unwrap()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_unit_of_an_outcome_changes_nothing(
        table in count_tables(Just(SAMPLES), 6..10_usize), outcome in numbers(), unit in units(),
    ) {
        let [given, changed] = [1.0, unit].map(|unit| {
            let study = Study::new(table.clone(), Outcome::new(scaled(&outcome, unit)).unwrap());
            p_values(&study.unwrap().with_tree(ladder(&table, 1.0)).unwrap(), &methods())
        });
        prop_assert_eq!(given.iter().flatten().count(), 6);
        prop_assert_eq!(given, changed);
    }

    #[test]
    fn the_unit_of_a_covariate_changes_nothing(
        table in count_tables(Just(SAMPLES), 6..10_usize), covariate in numbers(), unit in units(),
    ) {
        let [given, changed] = [1.0, unit].map(|unit| {
            let covariates = Covariates::new([("z", scaled(&covariate, unit))]).ok();
            p_values(&alternating(table.clone(), 1.0).with_covariates(covariates).unwrap(), &methods())
        });
        prop_assert_eq!(given.iter().flatten().count(), 7);
        prop_assert_eq!(given, changed);
    }

    #[test]
    fn the_units_of_a_table_and_of_branch_lengths_change_nothing(
        table in count_tables(Just(SAMPLES), 6..10_usize), unit in units(), length in units(),
    ) {
        let rescaled = table.with_values(table.values().clone().map(|count| count * unit)).unwrap();
        let given = p_values(&alternating(table, 1.0), &methods());
        prop_assert_eq!(given.iter().flatten().count(), 10);
        prop_assert_eq!(given, p_values(&alternating(rescaled, length), &methods()));
    }

    #[test]
    fn the_unit_of_given_distances_changes_nothing(x in numbers(), y in numbers(), unit in units()) {
        use DistanceTest::*;
        let tests = [Permanova, Anosim, Energy, Permdisp].map(|test| Method::Distance(test, Distance::Given));
        let [given, changed] = [1.0, unit].map(|unit| {
            let distance = |i: usize, k: usize| unit * ((x[i] - x[k]).abs() + (y[i] - y[k]).abs());
            let ids = Vec::from_iter((0..SAMPLES).map(|sample| format!("s{sample:02}")));
            let square = CountTable::new(&ids, &ids, Matrix::from_fn(SAMPLES, SAMPLES, distance));
            p_values(&labelled(square.unwrap(), (0..SAMPLES).map(|sample| sample % 2)), &tests)
        });
        prop_assert_eq!(given.iter().flatten().count(), 4);
        prop_assert_eq!(given, changed);
    }
}

#[test]
fn one_composition_at_several_scales_is_refused() {
    for unit in [1.0, 0.37] {
        let values =
            Matrix::from_fn(SAMPLES, 7, |i, j| unit * ((1 + 9 * (i % 2)) * (3 + j * j)) as f64);
        let study = alternating(CountTable::with_numbered_ids(values).unwrap(), 1.0);
        for method in methods() {
            let error = run(&study, &method, &Settings::default()).err();
            assert_eq!(error, Some(AnalysisError::NoVariation { is_blocked: false }));
        }
    }
}

#[test]
fn a_tree_whose_lengths_are_all_zero_is_refused() {
    let study = alternating(small().0, 0.0);
    let unifrac = Method::Distance(DistanceTest::Permanova, Distance::WeightedUniFrac);
    let [omnibus, .., mirkat, mispu, omiat] = methods();
    for method in [unifrac, omnibus, mirkat, mispu, omiat] {
        let error = run(&study, &method, &Settings::default()).err().map(|error| error.to_string());
        assert_eq!(error, Some(distance::DistanceError::ZeroBranchLengths.to_string()));
    }
}

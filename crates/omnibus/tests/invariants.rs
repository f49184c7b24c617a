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

/// The statistic and the p-value of each method, with the depths left as they are.
fn results(study: &Study, methods: &[Method]) -> Vec<f64> {
    let settings = Settings { rarefy: Rarefy::Never, ..settings(39, Seed::DEFAULT) };
    let results = methods.iter().map(|method| run(study, method, &settings).unwrap().finding);
    results.flat_map(|result| [result.statistic(), result.p_value().get()]).collect()
}

fn rescaled(table: &CountTable, factor: impl Fn(usize, usize) -> f64) -> CountTable {
    let (samples, features) = table.shape();
    table
        .with_values(Matrix::from_fn(samples, features, |i, j| {
            table.values()[(i, j)] * factor(i, j)
        }))
        .unwrap()
}

/// Abundances without zeros or ties.
fn positive_tables() -> impl Strategy<Value = CountTable> {
    matrices(Just(SAMPLES), Just(9), 3.0..9.0)
        .prop_map(|logs| CountTable::with_numbered_ids(logs.map(f64::exp)).unwrap())
}

fn log_ratio_methods() -> [Method; 5] {
    let [_, selenergy, _, permanova, anosim, energy, permdisp, ..] = methods();
    [selenergy, permanova, anosim, energy, permdisp]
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
    fn no_method_depends_on_the_order_of_samples_or_features(
        table in count_tables(Just(SAMPLES), Just(9)), samples in orders(SAMPLES), features in orders(9),
    ) {
        let given = alternating(table.clone(), 1.0);
        let reordered = labelled(table.select(&samples, &features).unwrap(), samples.iter().map(|sample| sample % 2));
        let reordered = reordered.with_tree(given.tree().cloned()).unwrap();
        prop_assert_eq!(results(&reordered, &methods()), results(&given, &methods()));
    }

    #[test]
    fn no_method_depends_on_the_names_of_the_groups(
        table in count_tables(Just(SAMPLES), 6..10_usize),
        groups in (2..4_usize).prop_flat_map(|levels| partitions(SAMPLES, levels, 4)),
        names in Just(vec!["control", "10", "Case"]).prop_shuffle(),
    ) {
        // The score tests take only two groups.
        let methods = &methods()[..if groups.level_count() == 2 { 10 } else { 7 }];
        let [given, renamed] = [&["a", "b", "c"][..], &names].map(|names| {
            let study = labelled(table.clone(), groups.codes().iter().map(|&code| names[code as usize]));
            results(&study.with_tree(ladder(&table, 1.0)).unwrap(), methods)
        });
        assert_all_close(&renamed, &given, 1e-9);
    }

    #[test]
    fn no_method_depends_on_the_scale_of_each_sample(
        table in count_tables(Just(SAMPLES), 6..10_usize), exponents in prop::collection::vec(-20..20, SAMPLES),
    ) {
        // Powers of two keep tied proportions tied.
        let changed = rescaled(&table, |sample, _| 2_f64.powi(exponents[sample]));
        let [given, changed] = [table, changed].map(|table| results(&alternating(table, 1.0), &methods()));
        assert_all_close(&changed, &given, 1e-9);
    }

    #[test]
    fn a_subcomposition_is_tested_without_regard_to_the_other_features(table in positive_tables(), order in orders(9)) {
        let of_whole = table.with_values(transform::closure(&table).unwrap()).unwrap();
        let [given, changed] = [table, of_whole].map(|table| {
            results(&alternating(table.select_features(&order[..6]).unwrap(), 1.0), &methods())
        });
        assert_all_close(&changed, &given, 1e-4);
    }

    #[test]
    fn log_ratio_methods_ignore_a_bias_of_each_feature(table in positive_tables(), biases in prop::collection::vec(0.1..10.0, 9)) {
        let changed = rescaled(&table, |_, feature| biases[feature]);
        let [given, changed] = [table, changed].map(|table| results(&alternating(table, 1.0), &log_ratio_methods()));
        assert_all_close(&changed, &given, 1e-4);
    }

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
        let rescaled = rescaled(&table, |_, _| unit);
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

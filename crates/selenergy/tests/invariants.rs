//! What a result must not depend on, and what it must always be.

use petgraph::algo::is_cyclic_undirected;
use proptest::prelude::*;
use ratiomics_core::{CountTable, Factor, Groups, Matrix, Partition};
use ratiomics_permute::{Exchangeable, Plan};
use ratiomics_selenergy::*;
use ratiomics_testkit::*;

const SAMPLES: usize = 26;
const FEATURES: usize = 12;

fn named(partition: &Partition, names: &[&str]) -> Groups {
    Groups::new(Factor::new(partition.codes().iter().map(|&level| names[level as usize]))).unwrap()
}

fn try_run(
    table: &CountTable,
    groups: &Groups,
    options: &Options,
) -> Result<SelEnergyResult, SelEnergyError> {
    let plan = Plan { permutations: 39, ..Plan::default() };
    test(&Prepared::new(table)?, groups, &Exchangeable::free(groups.partition())?, options, &plan)
}

fn run(table: &CountTable, groups: &Groups) -> SelEnergyResult {
    try_run(table, groups, &Options::default()).unwrap()
}

fn ratio_names(result: &SelEnergyResult) -> Vec<(&str, &str)> {
    result.signature.ratios().map(|(numerator, denominator, _)| (numerator, denominator)).collect()
}

fn studies() -> impl Strategy<Value = (CountTable, Groups)> {
    let groups = (2..4usize).prop_flat_map(|levels| partitions(SAMPLES, levels, 3));
    (
        count_tables(Just(SAMPLES), Just(FEATURES)),
        groups.prop_map(|levels| named(&levels, &["a", "b", "c"])),
    )
}

#[test]
fn the_arms_count_four_to_one() {
    let (table, groups) = small();
    let result = run(&table, &groups);
    let [energy, combined] = result.arms[..] else { panic!("there are two arms") };
    assert_eq!([energy.arm, combined.arm], [Arm::Energy, Arm::Combined]);
    let expected = 0.8 / energy.p_value.get() + 0.2 / combined.p_value.get();
    assert_close(result.combined.observed(0), expected, 1e-12);
    assert_ne!(energy.p_value.get(), combined.p_value.get(), "any weights would give that");
}

#[test]
fn refuses_tables_with_nothing_to_select() {
    let prepare = |features, value: fn(usize, usize) -> f64| {
        Prepared::new(&CountTable::with_numbered_ids(Matrix::from_fn(6, features, value)).unwrap())
            .err()
    };
    assert_eq!(prepare(3, |i, j| (1 + i * j) as f64), Some(SelEnergyError::TooFewFeatures(3)));
    assert_eq!(prepare(5, |i, j| ((1 + i) * (1 + j)) as f64), Some(SelEnergyError::NoVariation));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn scale_feature_order_and_group_names_change_nothing(
        (table, groups) in studies(),
        scales in prop::collection::vec(1e-3..1e3, SAMPLES),
        order in orders(FEATURES),
    ) {
        let scaled = Matrix::from_fn(SAMPLES, FEATURES, |i, j| table.values()[(i, j)] * scales[i]);
        let changed = table.with_values(scaled).unwrap().select_features(&order).unwrap();
        let (found, expected) = (run(&changed, &named(groups.partition(), &["z", "y", "x"])), run(&table, &groups));
        assert_all_close(found.null.values().values(), expected.null.values().values(), 1e-7);
        prop_assert_eq!(found.p_value, expected.p_value);
        prop_assert_eq!(ratio_names(&found), ratio_names(&expected));
    }

    #[test]
    fn sample_order_changes_no_statistic((table, groups) in studies(), order in orders(SAMPLES)) {
        let reordered = Groups::new(groups.factor().select(&order)).unwrap();
        for arm in [Arm::Energy, Arm::Combined] {
            let options = Options { arm: Some(arm), ..Options::default() };
            let found = try_run(&table.select_samples(&order).unwrap(), &reordered, &options).unwrap();
            let expected = try_run(&table, &groups, &options).unwrap();
            assert_close(found.reported.statistic, expected.reported.statistic, 1e-7);
            prop_assert_eq!(ratio_names(&found), ratio_names(&expected));
            prop_assert_eq!(found.p_value, found.reported.p_value);
        }
    }

    #[test]
    fn the_signature_is_an_acyclic_network_of_true_means((table, groups) in studies()) {
        let SelEnergyResult { signature, .. } = run(&table, &groups);
        prop_assert!(!is_cyclic_undirected(signature.network()) && signature.ratios().len() >= 3);
        let proportions = ratiomics_transform::ZeroReplacement::Multiplicative.apply(&table).unwrap().proportions();
        let position = |name| table.features().iter().position(|feature| feature == name).unwrap();
        for (numerator, denominator, ratio) in signature.ratios() {
            for (members, &mean) in groups.partition().members().iter().zip(&ratio.group_means) {
                let log = |&i: &usize| (proportions[(i, position(numerator))] / proportions[(i, position(denominator))]).ln();
                assert_close(mean, members.iter().map(log).sum::<f64>() / members.len() as f64, 1e-10);
                prop_assert!(mean <= ratio.group_means[ratio.highest_in]);
            }
        }
    }

    #[test]
    fn threads_change_no_bit((table, groups) in studies()) {
        let on = |threads| format!("{:?}", on_threads(threads, || run(&table, &groups)));
        prop_assert_eq!(on(1), on(3));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn tiny_tied_tables_give_finite_results(
        counts in matrices(4..9usize, 4..7usize, (0..3u8).prop_map(f64::from)),
        cases in 2..4usize,
    ) {
        let labels = Factor::new((0..counts.row_count()).map(|sample| (sample < cases).to_string()));
        let Ok(groups) = Groups::new(labels) else { return Ok(()) };
        match try_run(&CountTable::with_numbered_ids(counts).unwrap(), &groups, &Options::default()) {
            Ok(result) => {
                let text = format!("{result:?}");
                prop_assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
            }
            Err(error) => prop_assert!(matches!(error, SelEnergyError::Transform(_) | SelEnergyError::NoVariation)),
        }
    }
}

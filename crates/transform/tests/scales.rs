//! What a table's values measure is told from the values, on a real table in each usual form.

use ratiomics_core::{CountTable, Matrix, Seed};
use ratiomics_testkit::*;
use ratiomics_transform::*;

/// The throat study with `change` applied to each count, given its sample's depth and its feature.
fn changed(change: impl Fn(f64, f64, usize) -> f64) -> CountTable {
    let table = throat().0;
    let (depths, (samples, features)) = (table.depths(), table.shape());
    let value = |i: usize, j: usize| change(table.values()[(i, j)], depths[i], j);
    table.with_values(Matrix::from_fn(samples, features, value)).unwrap()
}

fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

fn estimated() -> CountTable {
    changed(|count, _, feature| rounded(count * (1.0 + (feature % 5) as f64 / 13.0), 3))
}

#[test]
fn tells_counts_from_estimates_and_profiles() {
    let scale = |table: CountTable| Scale::of(&table).unwrap();
    assert!(scale(throat().0) == Scale::Counts);
    assert!(scale(estimated()) == Scale::EstimatedCounts);
    for total in [1.0, 100.0, 1e6] {
        let proportions = changed(|count, depth, _| total * count / depth);
        assert!(scale(proportions) == Scale::RescaledCounts(throat().0));
    }
    let by_length = changed(|count, depth, j| 100.0 * count / depth / (1.0 + (j as f64).sqrt()));
    assert!(scale(by_length) == Scale::Profile);
    assert!(scale(changed(|count, depth, _| (1e5 * count / depth).round())) == Scale::Profile);
}

#[test]
fn refuses_logarithms_in_any_base() {
    for base in [2.0, std::f64::consts::E, 10.0] {
        for decimals in [2, 12] {
            let of_counts = changed(|count, _, _| rounded((count + 1.0).log(base), decimals));
            assert_eq!(Scale::of(&of_counts).err(), Some(TransformError::Logarithms), "{base}");
        }
        let per_million = changed(|count, depth, _| (1e6 * count / depth + 1.0).log(base));
        assert_eq!(Scale::of(&per_million).err(), Some(TransformError::Logarithms), "{base}");
    }
}

#[test]
fn refuses_counts_with_a_constant_added() {
    for constant in [0.5, 1.0, 5.0] {
        let shifted = changed(|count, _, _| count + constant);
        assert_eq!(check_no_pseudo_count(&shifted), Err(TransformError::PseudoCountAdded));
    }
    let deep = Matrix::from_fn(30, 20, |i, j| (40 + (i * 37 + j * 101) % 500) as f64);
    assert_eq!(check_no_pseudo_count(&CountTable::with_numbered_ids(deep).unwrap()), Ok(()));
}

#[test]
fn estimated_counts_are_rounded_without_bias() {
    let table = estimated();
    let reads = whole_reads(&table, Seed::DEFAULT).unwrap();
    let total = |table: &CountTable| table.depths().iter().sum::<f64>();
    let cells = table.values().values().iter().zip(reads.values().values());
    assert!(reads.holds_counts() && cells.clone().all(|(old, new)| (old - new).abs() < 1.0));
    let variance: f64 = cells.map(|(old, _)| old.fract() * (1.0 - old.fract())).sum();
    assert!((total(&reads) - total(&table)).abs() < 3.29 * variance.sqrt());
    assert_eq!(rarefy(&table, 500, Seed::DEFAULT).unwrap().0.depths(), [500.0; 60]);
}

#[test]
fn a_detection_limit_is_about_one_read_and_censoring_keeps_what_is_above_it() {
    let (counts, percentages) = (throat().0, changed(|count, depth, _| 100.0 * count / depth));
    let limits = detection_limits(&percentages).unwrap().unwrap();
    let reads = Vec::from_iter(limits.iter().zip(counts.depths()).map(|(limit, all)| limit * all));
    assert_all_close(&reads, &[1.0; 60], 1e-9);
    let expected =
        changed(|count, depth, _| f64::from(count / depth >= 0.0123) * (100.0 * count / depth));
    assert!(censor(&percentages, 0.0123).unwrap() == expected);
}

proptest::proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn rarefying_ignores_the_order_of_the_input(samples in orders(60), features in orders(856)) {
        let rarefied = |table: &CountTable| rarefy(table, 500, Seed::DEFAULT).unwrap().0;
        let reordered = |table: &CountTable| table.select(&samples, &features).unwrap();
        let table = estimated();
        proptest::prop_assert!(rarefied(&reordered(&table)) == reordered(&rarefied(&table)));
    }
}

//! Rarefying draws the right number of reads, from the right distribution.

use proptest::prelude::*;
use ratiomics_core::{CountTable, Matrix, Partition, Seed};
use ratiomics_testkit::*;
use ratiomics_transform::*;

#[test]
fn draws_are_hypergeometric() {
    let draws = 20_000;
    let urns = Matrix::from_rows(vec![[3.0, 2.0, 5.0]; draws]).unwrap();
    let (rarefied, _) =
        rarefy(&CountTable::with_numbered_ids(urns).unwrap(), 4, Seed::DEFAULT).unwrap();
    // C(3, k) C(7, 4 − k) of the C(10, 4) subsets hold k reads of the first feature.
    for (reads, subsets) in [35.0, 105.0, 63.0, 7.0].into_iter().enumerate() {
        let hits = rarefied.values().column(0).filter(|&count| count == reads as f64).count();
        assert_rate(hits, draws, subsets / 210.0);
    }
}

#[test]
fn counts_are_recovered_from_rounded_percentages_and_from_nothing_else() {
    // Without singletons, as after denoising.
    let counts = throat().0.values().clone().map(|count| if count == 1.0 { 0.0 } else { count });
    let table = CountTable::with_numbered_ids(counts).unwrap();
    let changed =
        |change: fn(f64) -> f64| table.with_values(closure(&table).unwrap().map(change)).unwrap();
    assert!(
        recover_counts(&changed(|proportion| format!("{:.5e}", 100.0 * proportion)
            .parse()
            .unwrap()))
            == Some(table.clone())
    );
    assert_eq!(recover_counts(&changed(f64::sqrt)), None);
}

#[test]
fn rarefying_drops_shallow_samples_at_any_depth() {
    let counts = Matrix::from_rows([[4e12, 6e12], [3.0, 1.0]]).unwrap();
    let table = CountTable::with_numbered_ids(counts).unwrap();
    let (rarefied, kept) = rarefy(&table, 1_000_000_000, Seed::DEFAULT).unwrap();
    assert_eq!((rarefied.depths(), kept), (vec![1e9], vec![0]));
    assert_close(rarefied.values()[(0, 0)], 4e8, 1e-3);
    assert!(matches!(rarefy(&table, u64::MAX, Seed::DEFAULT), Err(TransformError::TooDeep { .. })));
}

#[test]
fn one_shallow_sample_costs_one_sample_of_the_other_group() {
    let depths = [5.0, 1000.0, 1100.0, 2300.0, 2100.0, 2200.0];
    let matched = matched_depths(&depths, &Partition::new("aaabbb".chars())).unwrap();
    assert_eq!(matched, [5, 1000, 1100, 1100, 5, 1000]);
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn rarefying_takes_exactly_the_wanted_reads(
        table in count_tables(Just(4), 1..20usize),
        depths in prop::collection::vec(0..2000u64, 4),
        seed: u64,
    ) {
        let rarefied = rarefy_each(&table, &depths, Seed::new(seed)).unwrap();
        for ((after, before), wanted) in rarefied.depths().into_iter().zip(table.depths()).zip(depths) {
            prop_assert_eq!(after, before.min(wanted as f64));
        }
        prop_assert!(rarefied.values().values().iter().zip(table.values().values()).all(|(a, b)| a <= b));
    }
}

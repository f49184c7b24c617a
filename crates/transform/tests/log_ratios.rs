//! Filters, zero replacement and log-ratios against R's packages and their own invariants.

use proptest::prelude::*;
use ratiomics_core::{CountTable, Matrix, pairs};
use ratiomics_testkit::*;
use ratiomics_transform::*;

fn counts<const D: usize>(rows: &[[f64; D]]) -> CountTable {
    CountTable::with_numbered_ids(Matrix::from_rows(rows).unwrap()).unwrap()
}

#[test]
fn log_ratios_match_the_compositions_package() {
    let composition = ZeroReplacement::PseudoCount(0.5).apply(&small().0).unwrap();
    let oracle = oracle("small_logratio");
    assert_all_close(composition.clr().values(), &numbers(&oracle["clr"]), 1e-13);
    assert_all_close(composition.alr(9).unwrap().values(), &numbers(&oracle["alr"]), 1e-13);
    assert_all_close(composition.ilr().values(), &numbers(&oracle["ilr"]), 1e-13);
}

#[test]
fn geometric_prior_matches_zcompositions_on_the_throat_study() {
    let oracle = oracle("throat_top20");
    let table = named_features(&throat().0, &oracle["features"]);
    let replaced = ZeroReplacement::Bayesian(Prior::Geometric).apply(&table).unwrap();
    assert_all_close(replaced.proportions().values(), &numbers(&oracle["gbm"]), 1e-13);
}

#[test]
fn zeros_never_take_more_than_half_of_a_sample() {
    let table = counts(&[[2.0, 0.0, 0.0, 0.0, 0.0], [1.0; 5]]);
    let replaced = ZeroReplacement::Multiplicative.apply(&table).unwrap().proportions();
    assert_all_close(replaced.row(0), &[0.5, 0.125, 0.125, 0.125, 0.125], 1e-15);
}

#[test]
fn the_filter_drops_samples_that_it_empties() {
    let table = counts(&[[1.0, 0.0, 0.0], [0.0, 4.0, 0.0], [2.0, 0.0, 0.0]]);
    let filtered = filter_by_prevalence(&table, Prevalence::new(0.5).unwrap()).unwrap();
    assert_eq!((filtered.samples, filtered.features), (vec![0, 2], vec![0]));
    assert_eq!(filter_by_prevalence(&table, Prevalence::ANY).unwrap().features, [0, 1]);
    assert_eq!(Prevalence::new(0.07).unwrap().of(100), 7);
}

#[test]
fn refuses_what_has_no_answer() {
    use TransformError::*;
    let geometric = ZeroReplacement::Bayesian(Prior::Geometric);
    let count_zero = ZeroReplacement::Bayesian(Prior::CountZero);
    assert_eq!(closure(&counts(&[[1.0], [0.0]])), Err(EmptySample("s2".into())));
    assert_eq!(geometric.apply(&counts(&[[1.0, 1.0], [1.0, 0.0]])), Err(NoPrior("f2".into())));
    assert!(matches!(geometric.apply(&counts(&[[0.5, 0.5]])), Err(NeedsCounts(_))));
    assert!(matches!(count_zero.apply(&counts(&[[1.0, 0.0, 0.0, 0.0, 0.0]])), Err(TooShallow(_))));
    assert!(matches!(Composition::new(Matrix::zeros(1, 2)), Err(NotPositive { .. })));
    assert!(Prevalence::new(f64::NAN).is_err() && Prevalence::new(10.0).is_err());
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn transforms_round_trip(
        logs in matrices(1..5usize, 2..12usize, -20.0..20.0),
        reference: prop::sample::Index,
    ) {
        let original = Composition::new(logs.map(f64::exp)).unwrap();
        let reference = reference.index(original.feature_count());
        for back in [
            Composition::from_clr(&original.clr()),
            Composition::from_alr(&original.alr(reference).unwrap(), reference),
            Composition::from_ilr(&original.ilr()),
            Composition::new(original.proportions()),
        ] {
            assert_all_close(back.unwrap().clr().values(), original.clr().values(), 1e-12);
        }
    }

    #[test]
    fn clr_ilr_and_pairwise_ratios_measure_the_same_length(
        logs in matrices(Just(1), 2..12usize, -5.0..5.0),
    ) {
        let composition = Composition::from_clr(&logs).unwrap();
        let square = |matrix: Matrix| matrix.values().iter().map(|x| x * x).sum::<f64>();
        let (feature_count, pairwise) = (composition.feature_count(), composition.pairwise_log_ratios());
        prop_assert_eq!(pairwise.column_count(), pairs::count(feature_count));
        assert_close(square(composition.ilr()), square(composition.clr()), 1e-12);
        assert_close(square(pairwise) / feature_count as f64, square(composition.clr()), 1e-12);
    }

    #[test]
    fn multiplicative_replacement_ignores_scale_and_keeps_seen_ratios(
        table in count_tables(1..8usize, 2..10usize),
        scales in prop::collection::vec(1e-3..1e3, 8),
    ) {
        let (samples, features) = (table.samples().len(), table.features().len());
        let scaled = Matrix::from_fn(samples, features, |i, j| table.values()[(i, j)] * scales[i]);
        let replace = |table: &CountTable| ZeroReplacement::Multiplicative.apply(table).unwrap();
        let clr = replace(&table).clr();
        assert_all_close(replace(&table.with_values(scaled).unwrap()).clr().values(), clr.values(), 1e-12);
        for (counts, clr) in table.values().rows().zip(clr.rows()) {
            for (j, k) in pairs::all(features).filter(|&(j, k)| counts[j] * counts[k] > 0.0) {
                assert_close(clr[j] - clr[k], (counts[j] / counts[k]).ln(), 1e-12);
            }
        }
    }
}

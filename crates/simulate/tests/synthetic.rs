//! The SelEnergyPerm scenarios have the moments that their parameters imply.

use proptest::prelude::*;
use ratiomics_core::summary::{mean, standard_deviation};
use ratiomics_core::{Matrix, Scenario, Seed, pairs};
use ratiomics_simulate::*;
use ratiomics_testkit::*;

const SIZE: usize = 5000;
const D: usize = 20;

fn large(kind: SyntheticKind, hypothesis: Hypothesis) -> Matrix {
    let scenario = Synthetic::new(kind, D, [SIZE; 2], hypothesis).unwrap();
    ratiomics_transform::closure(&scenario.generate(Seed::DEFAULT).0.table).unwrap()
}

/// The means and the variances of `value` in the first and the second half of the samples.
fn moments(proportions: &Matrix, value: impl Fn(&[f64]) -> f64) -> ([f64; 2], [f64; 2]) {
    let values = Vec::from_iter(proportions.rows().map(value));
    let halves = [&values[..SIZE], &values[SIZE..]];
    (halves.map(mean), halves.map(|half| standard_deviation(half).powi(2)))
}

#[test]
fn dirichlet_groups_differ_in_variance() {
    let d = D as f64;
    let (means, variances) =
        moments(&large(SyntheticKind::Dirichlet, Hypothesis::Alternative), |p| d * p[0]);
    assert_all_close(&means, &[1.0; 2], 0.07);
    for (variance, alpha) in variances.into_iter().zip([3.0, d.ln() / 5.0]) {
        assert_close(variance / ((d - 1.0) / (d * alpha + 1.0)), 1.0, 0.15);
    }
}

#[test]
fn sparse_counts_differ_in_their_first_feature() {
    let proportions = large(SyntheticKind::SparseCounts, Hypothesis::Alternative);
    assert_all_close(&moments(&proportions, |p| p[0]).0, &[40.0 / 130.3, 150.0 / 240.3], 0.005);
    assert_close(moments(&proportions, |p| p[D - 1]).0[0], 10.3 / 11.0 / 130.3, 0.002);
}

#[test]
fn logistic_normal_groups_differ_as_specified() {
    let (shift, alr) = ((D as f64).ln() / 3.0, |j: usize| move |p: &[f64]| (p[j] / p[D]).ln());
    for (kind, shifted) in [(SyntheticKind::BroadShift, 5), (SyntheticKind::SparseShift, 1)] {
        let proportions = large(kind, Hypothesis::Alternative);
        assert_all_close(&moments(&proportions, alr(shifted - 1)).0, &[0.0, shift], 0.08);
        assert_all_close(&moments(&proportions, alr(shifted)).0, &[0.0; 2], 0.08);
        assert_all_close(&moments(&large(kind, Hypothesis::Null), alr(0)).0, &[0.0; 2], 0.08);
    }
    let (means, variances) =
        moments(&large(SyntheticKind::Spread, Hypothesis::Alternative), alr(0));
    assert_all_close(&[means[0], variances[0]], &[1.0, 1.05], 0.08);
    assert!(means[1].abs() < 0.3 && variances[1] > 15.0);
}

#[test]
fn sparse_truths_have_the_share_of_zeros_asked_for() {
    let dense =
        Matrix::from_fn(40, 40, |j, k| f64::from(j == k) + 0.8_f64.powi(j.abs_diff(k) as i32));
    for zeros in [0.15, 0.5, 0.85] {
        for (pattern, size) in [(Pattern::SparseAlr(zeros), 39), (Pattern::SparseClr(zeros), 40)] {
            let truth = pattern.apply(&dense, Seed::DEFAULT).unwrap();
            assert_close(
                mean(&Vec::from_iter(pairs::all(size).map(|pair| f64::from(truth[pair] == 0.0)))),
                zeros,
                0.04,
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn data_sets_are_reproducible_compositions(
        kind in prop::sample::select(&SyntheticKind::ALL),
        hypothesis in prop::sample::select(&[Hypothesis::Null, Hypothesis::Alternative]),
        d in 11..40usize,
        seed: u64,
    ) {
        let scenario = Synthetic::new(kind, d, [3, 7], hypothesis).unwrap();
        let (data, shifted) = scenario.generate(Seed::new(seed));
        prop_assert_eq!(&data, &scenario.generate(Seed::new(seed)).0);
        prop_assert_eq!(shifted.is_empty(), hypothesis == Hypothesis::Null);
        prop_assert!([[3, 7], [7, 3]].iter().any(|sizes| data.metadata.as_ref().unwrap().partition(&["outcome"]).unwrap().sizes() == sizes));
        if kind == SyntheticKind::SparseCounts {
            prop_assert!(data.table.holds_counts());
        } else {
            assert_all_close(&data.table.depths(), &[1.0; 10], 1e-12);
        }
    }
}

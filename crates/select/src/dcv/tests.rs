//! The kernel against a plain version of its formulas, and both against R.

use proptest::prelude::*;
use ratiomics_core::summary::{mean, median, standard_deviation, standardise, sum_of_squares};
use ratiomics_core::{CountTable, Matrix, simd};
use ratiomics_testkit::*;
use ratiomics_transform::ZeroReplacement;

use super::*;
use crate::discretise;
use crate::discretise::TIE;

fn plain_components(a: &[f64], b: &[f64]) -> [f64; COMPONENTS] {
    let (n_a, n_b, both) = (a.len() as f64, b.len() as f64, [a, b].concat());
    let between = |a: &[f64], b: &[f64]| {
        let grand = mean(&[a, b].concat());
        n_a * (mean(a) - grand).powi(2) + n_b * (mean(b) - grand).powi(2)
    };
    let variance = |x: &[f64]| if x.len() > 1 { standard_deviation(x).powi(2) } else { 0.0 };
    let deviations = |x: &[f64]| Vec::from_iter(x.iter().map(|v| (v - median(x.to_vec())).abs()));
    let (deviations_a, deviations_b) = (deviations(a), deviations(b));
    let proportion_below =
        |x: &[f64], cut: f64| x.iter().filter(|&&v| v <= cut + TIE).count() as f64 / x.len() as f64;
    let labels = Partition::new((0..both.len()).map(|sample| sample < a.len()));
    [
        (mean(a) - mean(b)).abs() / (variance(a) / n_a + variance(b) / n_b).sqrt(),
        between(a, b) / (variance(a) + variance(b)),
        between(&deviations_a, &deviations_b) * (n_a + n_b - 2.0)
            / (sum_of_squares(&deviations_a) + sum_of_squares(&deviations_b)),
        both.iter()
            .map(|&cut| (proportion_below(a, cut) - proportion_below(b, cut)).abs())
            .fold(0.0, f64::max),
        discretise(&both, &labels).unwrap().gain,
    ]
}

/// One row for each ratio.
fn plain_table(composition: &Composition, one: &[usize], other: &[usize]) -> Matrix {
    let ratios = composition.pairwise_log_ratios().transposed();
    let values = |ratio: &[f64], group: &[usize]| Vec::from_iter(group.iter().map(|&i| ratio[i]));
    Matrix::from_rows(ratios.rows().map(|x| plain_components(&values(x, one), &values(x, other))))
        .unwrap()
}

fn plain_scores(composition: &Composition, groups: &Partition) -> Vec<f64> {
    let members = groups.members();
    let mut scores = vec![0.0; pairs::count(composition.feature_count())];
    for (one, other) in pairs::all(members.len()) {
        let table = plain_table(composition, &members[one], &members[other]);
        for component in 0..COMPONENTS {
            let mut values = Vec::from_iter(table.column(component));
            standardise(&mut values);
            for (score, z) in scores.iter_mut().zip(values) {
                *score += z / pairs::count(members.len()) as f64;
            }
        }
    }
    scores
}

fn widen(values: impl IntoIterator<Item = f32>) -> Vec<f64> {
    values.into_iter().map(f64::from).collect()
}

fn replaced(table: &CountTable) -> Composition {
    ZeroReplacement::Multiplicative.apply(table).unwrap()
}

#[test]
fn components_and_scores_match_r() {
    let ((table, groups), oracle) = (throat(), &oracle("selenergyperm")["throat_top20"]);
    let composition = replaced(&named_features(&table, &oracle["features"]));
    let (groups, members) = (groups.partition(), groups.partition().members());
    let (components, scores) = (numbers(&oracle["components"]), numbers(&oracle["score"]));
    assert_all_close(
        plain_table(&composition, &members[0], &members[1]).values(),
        &components,
        1e-10,
    );
    assert_all_close(&plain_scores(&composition, groups), &scores, 1e-10);

    let dcv = Dcv::new(&composition).unwrap();
    let found = dcv.components(groups).unwrap().into_iter().flat_map(|c| {
        [c.welch_t, c.f_ratio, c.brown_forsythe, c.kolmogorov_smirnov, c.information_gain]
    });
    assert_all_close(&widen(found), &components, 1e-5);
    assert_all_close(&widen(dcv.scores(groups).unwrap()), &scores, 2e-5);
}

#[test]
fn constant_ratios_score_least_and_separating_ones_stay_finite() {
    let counts =
        Matrix::from_fn(6, 3, |sample, j| [1.0, 3.0, if sample < 3 { 2.0 } else { 9.0 }][j]);
    let dcv = Dcv::new(&Composition::new(counts).unwrap()).unwrap();
    let scores = dcv.scores(&Partition::new("aaabbb".chars())).unwrap();
    assert_eq!(scores[0], f32::NEG_INFINITY);
    assert!(scores[1..].iter().all(|score| score.is_finite() && *score > 0.0), "{scores:?}");
}

#[test]
fn refuses_more_ratios_than_fit() {
    let wide = Composition::from_clr(&Matrix::zeros(2, 5_000_000)).unwrap();
    assert!(matches!(Dcv::new(&wide), Err(SelectError::TooLarge(_))));
}

/// Tables with groupings that mix numbers and sizes of groups, the first with a strong signal.
fn studies() -> impl Strategy<Value = (CountTable, Vec<Partition>)> {
    prop_oneof![4 => 30..70usize, 1 => 250..300usize].prop_flat_map(|samples| {
        let grouping = (2..4usize).prop_flat_map(move |levels| partitions(samples, levels, 1));
        (count_tables(Just(samples), 3..7usize), prop::collection::vec(grouping, 0..20)).prop_map(
            |(table, mut groupings)| {
                groupings
                    .insert(0, Partition::new(table.values().column(0).map(|count| count > 1.0)));
                (table, groupings)
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_lane_equals_the_plain_version((table, groupings) in studies()) {
        let composition = replaced(&table);
        let expected = Vec::from_iter(groupings.iter().map(|groups| plain_scores(&composition, groups)));
        for level in [simd::level(), Level::baseline()] {
            let (dcv, mut scratch) = (Dcv { level, ..Dcv::new(&composition).unwrap() }, DcvScratch::default());
            for (scores, expected) in dcv.score_batch(&groupings, &mut scratch).unwrap().iter().zip(&expected) {
                assert_all_close(&widen(scores.clone()), expected, 1e-3);
            }
        }
    }

    #[test]
    fn neither_batch_nor_memory_changes_a_bit((table, groupings) in studies(), most_kept_bytes in 0..4000usize) {
        let dcv = Dcv::new(&replaced(&table)).unwrap();
        let alone = Vec::from_iter(groupings.iter().map(|groups| dcv.scores(groups).unwrap()));
        let (cramped, mut scratch) = (Dcv { most_kept_bytes, ..dcv }, DcvScratch::default());
        prop_assert_eq!(cramped.score_batch(&groupings, &mut scratch).unwrap(), alone);
    }
}

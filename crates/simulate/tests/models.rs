//! The zero-inflated model, the shifts that are built on it, and the logit-normal counts.

use std::sync::LazyLock;

use proptest::prelude::*;
use ratiomics_core::{CountTable, Matrix, Scenario, Seed, summary};
use ratiomics_simulate::*;
use ratiomics_testkit::*;
use ratiomics_transform::{Composition, Prevalence, closure, filter_by_prevalence, most_abundant};

static MODEL: LazyLock<Zinb> =
    LazyLock::new(|| Zinb::fit(&most_abundant(&throat().0, 12).unwrap().table).unwrap());

/// The mean of the negative binomial and the chance of a structural zero.
fn cell(sample: &Effect, feature: &Effect) -> (f64, f64) {
    (
        (sample.log_mean + feature.log_mean).exp(),
        1.0 / (1.0 + (-sample.zero_log_odds - feature.zero_log_odds).exp()),
    )
}

/// Asserts that `values` could have this mean.
#[track_caller]
fn assert_mean(values: impl IntoIterator<Item = f64>, mean: f64) {
    let values = Vec::from_iter(values);
    let error = summary::standard_deviation(&values) / (values.len() as f64).sqrt();
    assert!(
        (summary::mean(&values) - mean).abs() <= 4.5 * error + 1e-9,
        "{} against {mean}",
        summary::mean(&values)
    );
}

fn alr(table: &CountTable) -> Matrix {
    Composition::new(table.values().clone()).unwrap().alr(table.features().len() - 1).unwrap()
}

#[test]
fn a_fit_recovers_the_model_that_drew_its_table() {
    let truth = Zinb::fit(&most_abundant(&throat().0, 150).unwrap().table).unwrap();
    let drawn =
        filter_by_prevalence(&truth.draw(400, Seed::DEFAULT).unwrap(), Prevalence::ANY).unwrap();
    let found = Zinb::fit(&drawn.table).unwrap();
    assert_close(found.size() / truth.size(), 1.0, 0.1);
    let means =
        |model: &Zinb| Vec::from_iter(model.features().iter().map(|effect| effect.log_mean));
    assert!(summary::correlation(&means(&found), &means(&truth)) > 0.98);
    assert_eq!(
        Zinb::fit(&drawn.table.with_values(closure(&drawn.table).unwrap()).unwrap()),
        Err(SimulateError::NotCounts)
    );
}

#[test]
fn the_fit_is_a_maximum_of_the_likelihood() {
    let table = most_abundant(&throat().0, 12).unwrap().table;
    // From the negative binomial's recurrence, which the fit does not use.
    let likelihood = |features: &[Effect], size: f64| {
        let term = |(i, j): (usize, usize)| {
            let ((mean, zero), count) =
                (cell(&MODEL.samples()[i], &features[j]), table.values()[(i, j)]);
            let rises = (0..count as usize)
                .map(|k| ((k as f64 + size) / (k as f64 + 1.0) * mean / (mean + size)).ln());
            let sampled =
                (1.0 - zero).ln() + size * (size / (size + mean)).ln() + rises.sum::<f64>();
            if count > 0.0 { sampled } else { (zero + sampled.exp()).ln() }
        };
        (0..60).flat_map(|i| (0..12).map(move |j| (i, j))).map(term).sum::<f64>()
    };
    let best = likelihood(MODEL.features(), MODEL.size());
    for step in [-0.05, 0.05] {
        assert!(likelihood(MODEL.features(), MODEL.size() * (1.0 + step)) < best);
        for feature in 0..12 {
            let mut moved = MODEL.features().to_vec();
            moved[feature].log_mean += step;
            assert!(likelihood(&moved, MODEL.size()) < best);
        }
    }
}

#[test]
fn a_drawn_pool_has_one_depth() {
    let tree = std::fs::read_to_string(fixture("throat/tree.nwk")).unwrap().parse().unwrap();
    let model = Zinb::fit(&most_abundant(&throat().0, 30).unwrap().table).unwrap();
    for pool in [
        Template::drawn(&model, &tree, 200, Seed::DEFAULT),
        Template::invented(200, 30, Seed::DEFAULT),
    ] {
        let depths = pool.unwrap().table().depths();
        assert!(
            (200..210).contains(&depths.len()) && depths.iter().all(|&depth| depth == depths[0])
        );
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn draws_have_the_models_means_and_zeros(seed: u64) {
        let table = MODEL.draw(5000, Seed::new(seed)).unwrap();
        for (j, feature) in MODEL.features().iter().enumerate() {
            let expected = |of: &dyn Fn(f64, f64) -> f64| {
                summary::mean(&Vec::from_iter(MODEL.samples().iter().map(|sample| cell(sample, feature)).map(|(mean, zero)| of(mean, zero))))
            };
            assert_mean(table.values().column(j), expected(&|mean, zero| (1.0 - zero) * mean));
            let zeros = expected(&|mean, zero| zero + (1.0 - zero) * (1.0 + mean / MODEL.size()).powf(-MODEL.size()));
            assert_mean(table.values().column(j).map(|count| f64::from(count == 0.0)), zeros);
        }
    }

    #[test]
    fn a_shift_scales_the_means_of_the_least_variable_ratios(proportion in 0.2..0.8, factor in 1.0..3.0, seed: u64) {
        let scenario = Shifted::new(&MODEL, Shift { proportion, factor, covariance: None }, [3000; 2], Hypothesis::Alternative).unwrap();
        let (data, shifted) = scenario.generate(Seed::new(seed));
        assert_all_close(&data.table.depths(), &[1.0; 6000], 1e-12);
        let ratios = alr(&data.table).transposed();
        prop_assert_eq!(shifted.len(), (proportion * ratios.row_count() as f64).round() as usize);
        let deviation = |j: usize| summary::standard_deviation(&ratios.row(j)[..3000]);
        prop_assert!(deviation(0) < deviation(ratios.row_count() - 1));
        for (j, ratio) in ratios.rows().enumerate() {
            let factor = if shifted.contains(&j) { factor } else { 1.0 };
            assert_mean((0..3000).map(|i| ratio[3000 + i] - factor * ratio[i]), 0.0);
        }
    }

    #[test]
    fn a_covariance_shift_adds_half_its_noise_on_average(noise in 1.0..4.0, seed: u64) {
        let shift = Shift { proportion: 0.0, factor: 1.0, covariance: Some(noise) };
        let ratios = alr(&Shifted::new(&MODEL, shift, [5000; 2], Hypothesis::Alternative).unwrap().generate(Seed::new(seed)).0.table);
        let means = Vec::from_iter(ratios.rows().map(summary::mean));
        let [a, b] = [&means[..5000], &means[5000..]].map(|means| summary::standard_deviation(means).powi(2));
        prop_assert!((b - a - noise / 2.0).abs() < 0.1 * (a + b), "{} for {noise}", b - a);
    }

    #[test]
    fn logit_normal_counts_have_their_parameters(mean in prop::array::uniform3(-1.0..1.0), tie in -0.4..0.9, seed: u64) {
        let covariance = Matrix::from_fn(3, 3, |j, k| if j == k { 1.0 } else { tie });
        let (table, logs) = LogitNormal::new(&mean, &covariance, (7.0, 0.5), 3000).unwrap().generate(Seed::new(seed));
        assert_mean(logs.column(0), mean[0]);
        assert_mean(logs.rows().map(|row| (row[1] - mean[1]) * (row[2] - mean[2])), tie);
        assert_mean(table.depths().into_iter().map(f64::ln), 7.0);
        let truth = Composition::from_clr(&logs).unwrap().proportions();
        assert_mean(closure(&table).unwrap().column(0).zip(truth.column(0)).map(|(seen, truth)| seen - truth), 0.0);
    }

    /// A group's rank sum then has the mean and the variance that it has under permutation.
    #[test]
    fn null_labels_are_exchangeable(seed: u64) {
        let draw = |kind: usize, seed| match SyntheticKind::ALL.get(kind) {
            Some(&kind) => Synthetic::new(kind, 12, [8, 24], Hypothesis::Null).unwrap().generate(seed).0,
            None => {
                let shift = Shift { proportion: 0.5, factor: 2.0, covariance: (kind == 6).then_some(4.0) };
                Shifted::new(&MODEL, shift, [8, 24], Hypothesis::Null).unwrap().generate(seed).0
            }
        };
        for kind in 0..7 {
            let rank_sums = Vec::from_iter((0..200).map(|index| {
                let data = draw(kind, Seed::new(seed).child(index));
                let ranks = summary::ranks(&Vec::from_iter(closure(&data.table).unwrap().column(0)));
                let groups = data.metadata.as_ref().unwrap().partition(&["outcome"]).unwrap();
                groups.sums(ranks)[usize::from(groups.sizes()[0] != 8)]
            }));
            assert_mean(rank_sums.iter().copied(), 8.0 * 33.0 / 2.0);
            assert_mean(rank_sums.iter().map(|sum| (sum - 132.0).powi(2)), 8.0 * 24.0 * 33.0 / 12.0);
        }
    }
}

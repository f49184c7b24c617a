//! The model's accuracy, its error rates, its invariants, and hard tables.

use faer::Side;
use proptest::prelude::*;
use ratiomics_core::{CountTable, Factor, Matrix, Scenario, Seed, pairs, summary};
use ratiomics_proportion::*;
use ratiomics_simulate::{LogitNormal, Pattern};
use ratiomics_testkit::*;

fn truth(pattern: Pattern, features: usize) -> Matrix {
    let variances = Matrix::from_fn(features, features, |j, k| {
        f64::from(j == k) * (0.4 + 0.2 * (j % 4) as f64)
    });
    pattern.apply(&variances, Seed::DEFAULT).unwrap()
}

/// A table with about `reads` reads of each feature.
fn draw(truth: &Matrix, samples: usize, reads: f64, seed: u64) -> CountTable {
    let mean = Vec::from_iter((0..truth.row_count()).map(|j| 0.7 * (j as f64).sin()));
    LogitNormal::new(&mean, truth, ((reads * mean.len() as f64).ln(), 0.4), samples)
        .unwrap()
        .generate(Seed::new(seed))
        .0
}

fn fit(table: &CountTable) -> Estimate {
    estimate(table, &Estimator::default(), Scale::Clr).unwrap()
}

/// One table after the other, each as a group.
fn stacked(tables: &[CountTable; 2]) -> (CountTable, Factor) {
    let rows = Matrix::from_rows(tables.iter().flat_map(|table| table.values().rows())).unwrap();
    let labels = tables.iter().zip(["a", "b"]);
    let labels = labels.flat_map(|(table, label)| vec![label; table.samples().len()]);
    (CountTable::with_numbered_ids(rows).unwrap(), Factor::new(labels))
}

fn rho(covariance: &Covariance, scale: Scale) -> Matrix {
    covariance.on(scale).unwrap().rho()
}

#[test]
fn the_model_takes_out_the_noise_of_counting() {
    let logs = truth(Pattern::Blocks(5), 30);
    let (table, truth) = (draw(&logs, 1000, 8.0, 1), Covariance::new(&logs, Scale::Clr).unwrap());
    let error = |found: &Covariance| {
        let (found, expected) = (rho(found, Scale::Clr), rho(&truth, Scale::Clr));
        pairs::all(30).map(|pair| (found[pair] - expected[pair]).powi(2)).sum::<f64>()
    };
    let inflation = |found: &Covariance| {
        summary::median((0..30).map(|j| found.clr()[(j, j)] / truth.clr()[(j, j)]))
    };
    let empirical = empirical_covariance(&table).unwrap();
    assert!(inflation(&empirical) > 1.2);
    for (shrinkage, proportion) in [(Shrinkage::EmpiricalBayes, 0.25), (Shrinkage::None, 0.5)] {
        let found = estimate(&table, &Estimator::Model(shrinkage), Scale::Clr).unwrap().covariance;
        assert!(error(&found) < proportion * error(&empirical), "{shrinkage:?}");
        assert_close(inflation(&found), 1.0, 0.05);
    }
}

#[test]
fn the_lasso_finds_the_correlated_pairs() {
    let table = draw(&truth(Pattern::Pairs(4), 30), 400, 50.0, 1);
    let model = estimate(
        &table,
        &Estimator::Model(Shrinkage::GraphicalLasso(PenaltyChoice::Ebic)),
        Scale::Clr,
    )
    .unwrap()
    .model
    .unwrap();
    let (penalty, lasso) = model.lasso.unwrap();
    assert!(
        (0..4).all(|pair| lasso.precision[(2 * pair, 2 * pair + 1)] < 0.0)
            && lasso.edge_count() < 60
    );
    assert_eq!(
        model.path.iter().min_by(|one, other| one.ebic.total_cmp(&other.ebic)).unwrap().penalty,
        penalty
    );
}

#[test]
fn ebic_alone_picks_the_graph_that_is_there() {
    let (samples, logs) = (2000, truth(Pattern::Pairs(3), 12));
    let sample = LogitNormal::new(&[0.0; 12], &logs, (1.0, 0.0), samples)
        .unwrap()
        .generate(Seed::DEFAULT)
        .1
        .column_products(1.0 / samples as f64);
    let fits =
        GraphicalLasso::default().path(&sample, &penalty_path(1.0, 0.005, 12).unwrap()).unwrap();
    let best = fits
        .iter()
        .min_by(|one, other| {
            one.extended_bic(&sample, samples).total_cmp(&other.extended_bic(&sample, samples))
        })
        .unwrap();
    assert!((0..3).all(|pair| best.precision[(2 * pair, 2 * pair + 1)] < 0.0));
    assert!(fits[0].edge_count() == 0 && 2 * best.edge_count() < fits[11].edge_count());
}

#[test]
fn intervals_cover_the_truth_at_any_depth() {
    let logs = truth(Pattern::Factors(2), 12);
    for (reads, scale) in
        [(10.0, Scale::Clr), (10.0, Scale::Alr { reference: 11 }), (1000.0, Scale::Clr)]
    {
        let expected = rho(&Covariance::new(&logs, Scale::Clr).unwrap(), scale);
        let intervals =
            |seed| fit(&draw(&logs, 100, reads, seed)).evidence.intervals(scale).unwrap();
        let covers = (0..100)
            .flat_map(|seed| pairs::all(expected.row_count()).zip(intervals(seed)))
            .map(|(pair, (low, high))| f64::from((low..=high).contains(&expected[pair])));
        assert_close(summary::mean(&Vec::from_iter(covers)), 0.95, 0.02);
    }
}

#[test]
fn independent_features_and_equal_groups_give_uniform_p_values() {
    for features in [5, 10] {
        let (logs, mut p_values) = (truth(Pattern::Pairs(0), features), [Vec::new(), Vec::new()]);
        for seed in 0..300 {
            let tables = [draw(&logs, 200, 15.0, seed), draw(&logs, 70, 200.0, 1000 + seed)];
            let (both, groups) = stacked(&tables);
            let permutations =
                Permutations { count: Some(40), seed: Seed::new(seed), ..Default::default() };
            let pairs = permutations.test_pairs(&tables[0]).unwrap().unwrap();
            let differences = permutations.test_differences(&both, &groups, Scale::Clr).unwrap();
            for (p_values, tests) in p_values.iter_mut().zip([pairs, differences]) {
                p_values.extend(tests.iter().map(|test| test.p_value));
            }
        }
        for p_values in p_values {
            assert_close(
                p_values.iter().filter(|&&p| p <= 0.05).count() as f64 / p_values.len() as f64,
                0.045,
                0.015,
            );
        }
    }
}

#[test]
fn a_pair_that_changes_heads_the_differences() {
    let (table, groups) = stacked(
        &[1, 0].map(|pairs| draw(&truth(Pattern::Pairs(pairs), 20), 300, 30.0, pairs as u64)),
    );
    let top =
        Analysis { groups: Some(&groups), ..Default::default() }.run(&table).unwrap().differences
            [0];
    assert!(top.features == (0, 1) && top.size() > 0.4 && top.q_value < 0.001, "{top:?}");
}

#[test]
fn hard_tables_give_finite_results() {
    for (samples, features, reads) in
        [(8, 60, 100.0), (100, 40, 0.25), (30, 10, 1e8), (30, 3, 3.0), (5, 4, 50.0)]
    {
        let table = draw(&truth(Pattern::Blocks(2), features), samples, reads, 1);
        for estimator in
            [Estimator::default(), Estimator::JointMode(PenaltyChoice::Ebic), Estimator::Empirical]
        {
            let found = estimate(&table, &estimator, Scale::Clr).unwrap();
            let scale =
                Scale::Alr { reference: transform::Reference::MostStable.find(&table).unwrap() };
            let text = format!(
                "{:?} {:?}",
                found.covariance.on(scale).unwrap().phi(),
                found.evidence.pairs(scale).unwrap()
            );
            assert!(
                !text.contains("NaN") && !text.contains("inf"),
                "{samples} × {features}: {text}"
            );
        }
    }
}

/// Some of these OTUs have a hundred reads in two samples, and none in the rest.
#[test]
fn features_that_are_mostly_absent_converge() {
    let table = transform::most_abundant(&throat().0, 100).unwrap().table;
    let clr = fit(&table).covariance.clr().clone();
    assert!((0..100).all(|j| (0.1..100.0).contains(&clr[(j, j)])));
}

#[test]
fn refuses_what_has_no_answer() {
    use ProportionError::*;
    let error = |samples, features, count: fn(usize, usize) -> f64, estimator| {
        estimate(
            &CountTable::with_numbered_ids(Matrix::from_fn(samples, features, count)).unwrap(),
            &estimator,
            Scale::Clr,
        )
        .unwrap_err()
    };
    let model = Estimator::default();
    assert_eq!(error(9, 2, |i, j| (i + j + 1) as f64, model), TooFewFeatures(2));
    assert_eq!(error(4, 5, |i, j| (i + j + 1) as f64, model), TooFewSamples(4));
    assert_eq!(error(9, 4, |i, j| (i * j + j) as f64, model), AbsentFeature("f1".into()));
    assert_eq!(error(9, 4, |i, j| (i + j) as f64 + 0.5, model), NeedsCounts);
    assert_eq!(error(9, 4, |_, j| (j + 1) as f64, Estimator::Empirical), NothingVaries);
    let geometric = |i: usize, j: usize| 2_f64.powi((i * j) as i32);
    assert_eq!(error(9, 3, geometric, Estimator::Empirical), NoVariance(2));
    assert!(
        Penalty::new(f64::NAN).is_err()
            && Covariance::new(&Matrix::zeros(2, 3), Scale::Clr).is_err()
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn fits_are_covariances_on_every_scale(table in count_tables(8..30usize, 4..14usize)) {
        let (features, alr) = (table.features().len(), Scale::Alr { reference: table.features().len() - 1 });
        let lasso = Shrinkage::GraphicalLasso(PenaltyChoice::Fixed(Penalty::new(0.2).unwrap()));
        for estimator in [Estimator::default(), Estimator::Model(Shrinkage::None), Estimator::Model(lasso), Estimator::JointMode(PenaltyChoice::Ebic)] {
            let found = estimate(&table, &estimator, alr).unwrap().covariance;
            let (on_clr, on_alr) = (found.on(Scale::Clr).unwrap(), found.on(alr).unwrap());
            prop_assert!(on_alr.covariance().view().llt(Side::Lower).is_ok());
            assert_all_close(&Vec::from_iter(found.clr().rows().map(|row| row.iter().sum())), &vec![0.0; features], 1e-10);
            assert_all_close(on_alr.variation().values(), on_clr.variation().select(on_alr.features(), on_alr.features()).values(), 1e-10);
            for rho in [on_clr.rho(), on_alr.rho()] {
                assert_all_close(rho.values(), rho.transposed().values(), 1e-12);
                prop_assert!(rho.find(|value| value.abs() > 1.0).is_none());
            }
        }
    }

    #[test]
    fn clr_results_ignore_feature_order_and_threads(table in count_tables(60..140usize, Just(9)), order in orders(9)) {
        let lasso = Estimator::Model(Shrinkage::GraphicalLasso(PenaltyChoice::Ebic));
        for estimator in [Estimator::default(), lasso, Estimator::JointMode(PenaltyChoice::Ebic)] {
            let run = |table: &CountTable, threads| on_threads(threads, || estimate(table, &estimator, Scale::Clr).unwrap().covariance);
            let (expected, reordered) = (run(&table, 1), run(&table.select_features(&order).unwrap(), 1));
            assert_all_close(reordered.clr().values(), expected.select(&order).clr().values(), 1e-3);
            prop_assert_eq!(run(&table, 3), expected);
        }
    }

    #[test]
    fn empirical_variation_and_alr_rho_ignore_scale_and_the_other_features(
        logs in matrices(Just(12), Just(8), 0.0..6.0), scales in prop::collection::vec(-5.0..5.0, 12),
    ) {
        let scaled = Matrix::from_fn(12, 5, |i, j| logs[(i, j)] + scales[i]);
        let [whole, subcomposition] = [logs, scaled].map(|logs| {
            let covariance = empirical_covariance(&CountTable::with_numbered_ids(logs.map(f64::exp)).unwrap()).unwrap();
            let (variation, rho) = (covariance.on(Scale::Clr).unwrap().variation(), covariance.on(Scale::Alr { reference: 0 }).unwrap().rho());
            Vec::from_iter(pairs::all(5).map(|pair| variation[pair]).chain(pairs::all(4).map(|pair| rho[pair])))
        });
        assert_all_close(&subcomposition, &whole, 1e-10);
    }

    #[test]
    fn a_lasso_path_meets_its_optimality_conditions(data in matrices(3..20usize, 2..12usize, -1.0..1.0)) {
        let (sample, size) = (data.column_products(0.1), data.column_count());
        let penalties = penalty_path(0.5, 0.02, 5).unwrap();
        for (fit, penalty) in GraphicalLasso::default().path(&sample, &penalties).unwrap().iter().zip(&penalties) {
            let identity = Matrix::from_fn(size, size, |j, k| f64::from(j == k));
            assert_all_close(fit.precision.times(fit.covariance.view()).values(), identity.values(), 1e-9);
            // Duality: the gap is tr(SΘ) + λ‖Θ‖₁ − size, and W lies within λ of S.
            let norm: f64 = pairs::all(size).map(|pair| 2.0 * fit.precision[pair].abs()).sum();
            assert_close(summary::dot(sample.values(), fit.precision.values()) + penalty.get() * norm, size as f64, 1e-4);
            prop_assert!(pairs::all(size).all(|pair| (fit.covariance[pair] - sample[pair]).abs() <= penalty.get() + 1e-5));
        }
    }
}

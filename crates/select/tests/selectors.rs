//! The four selectors, against R and on planted signals.

use rand::RngExt;
use ratiomics_core::{Matrix, Partition, Seed, Selector, pairs, summary};
use ratiomics_forest::{Classifier, Options, Ranking, Splits};
use ratiomics_select::*;
use ratiomics_testkit::*;

fn boruta() -> Boruta<Classifier> {
    Boruta::new(Classifier {
        options: Options { splits: Splits::Random, ..Default::default() },
        ranking: Ranking::Impurity,
    })
}

fn elimination() -> Elimination<Classifier> {
    Elimination::new(Classifier { ranking: Ranking::ClassPermutation, ..Default::default() })
}

/// The throat study's 20 most abundant features, as logarithms of count + 0.5, in the given ratios.
fn log_ratios(ratios: &[(usize, usize)]) -> Matrix {
    let clr = throat_top20_clr();
    Matrix::from_fn(60, ratios.len(), |i, k| clr[(i, ratios[k].0)] - clr[(i, ratios[k].1)])
}

#[test]
fn the_lasso_has_glmnets_coefficients() {
    let (groups, expected) = (throat().1, &oracle("glmnet")["throat_top20_alr_smoking"]);
    let values = log_ratios(&Vec::from_iter((0..19).map(|j| (j, 19))));
    let sign = if groups.factor().levels()[1] == "Smoker" { 1.0 } else { -1.0 };
    let fits = expected["fits"].as_array().unwrap().iter();
    let fits = Vec::from_iter(fits.filter(|fit| fit["alpha"] == 1 && fit["standardize"] == true));
    assert_eq!(fits.len(), 4);
    for expected in fits {
        let fit = Lasso::fit(&values, groups.partition(), number(&expected["lambda"])).unwrap();
        let mut slopes = vec![0.0; 19];
        fit.coefficients.iter().for_each(|&(j, slope)| slopes[j] = sign * slope);
        assert_all_close(&slopes, &numbers(&expected["beta"]), 1e-5);
        assert_close(sign * fit.intercept, number(&expected["intercept"]), 1e-5);
    }
    assert_close(
        Lasso::path(&values, groups.partition()).unwrap()[0].penalty,
        number(&expected["lambda_max"]),
        1e-12,
    );
}

#[test]
fn the_lasso_has_glmnets_path() {
    let (path, expected) = (
        Lasso::path(&throat_top20_clr(), throat().1.partition()).unwrap(),
        &oracle("evaluate")["lasso_path"],
    );
    assert_all_close(
        &Vec::from_iter(path.iter().map(|fit| fit.penalty)),
        &numbers(&expected["lambda"]),
        1e-10,
    );
    assert_eq!(
        Vec::from_iter(path.iter().map(|fit| fit.coefficients.len() as f64)),
        numbers(&expected["df"])
    );
}

#[test]
fn the_gain_filter_keeps_what_fselector_keeps() {
    let gains = numbers(&oracle("information_gain")["throat_top20_pairs_smoking"]["infogain"]);
    let found = InformationGain.select(
        &log_ratios(&Vec::from_iter(pairs::all(20))),
        throat().1.partition(),
        Seed::DEFAULT,
    );
    assert_eq!(found.unwrap(), Vec::from_iter((0..190).filter(|&ratio| gains[ratio] > 0.0)));
}

/// These selectors are random, so each feature must be chosen about as often as in R.
fn assert_chosen_as_often(name: &str, selector: &impl Selector<Error: std::fmt::Debug>) {
    let (values, groups, expected) = (throat_top20_clr(), throat().1, oracle("evaluate"));
    let (runs, mut proportions) = (number(&expected["runs"]), [0.0; 20]);
    for run in 0..runs as u64 {
        selector
            .select(&values, groups.partition(), Seed::new(run))
            .unwrap()
            .iter()
            .for_each(|&j| proportions[j] += 1.0 / runs);
    }
    for (feature, (ours, theirs)) in
        proportions.into_iter().zip(numbers(&expected[name])).enumerate()
    {
        let pooled = ours.midpoint(theirs);
        let error = (2.0 * (pooled * (1.0 - pooled)).abs() / runs).sqrt();
        assert!(
            (ours - theirs).abs() <= 3.5 * error + 1e-9,
            "feature {feature}: {ours} against {theirs}"
        );
    }
}

#[test]
fn cross_validated_lasso_chooses_as_glmnet() {
    assert_chosen_as_often("lasso", &Lasso::default());
}

#[test]
fn boruta_chooses_as_in_r() {
    assert_chosen_as_often("boruta", &boruta());
}

#[test]
fn elimination_chooses_as_caret() {
    assert_chosen_as_often("rfe", &elimination());
}

#[test]
fn each_finds_a_planted_signal_on_any_number_of_threads() {
    let (generator, classes) =
        (&mut Seed::DEFAULT.generator(), Partition::new((0..80).map(|i| i % 4 == 0)));
    // Features 3 and 7 follow the class, and feature 0 is constant.
    let values = Matrix::from_fn(80, 30, |i, j| {
        f64::from(j > 0) * generator.random::<f64>()
            + 0.7 * f64::from(i % 4 == 0 && [3, 7].contains(&j))
    });
    let all = || {
        [
            Lasso::default().select(&values, &classes, Seed::DEFAULT).unwrap(),
            InformationGain.select(&values, &classes, Seed::DEFAULT).unwrap(),
            boruta().select(&values, &classes, Seed::DEFAULT).unwrap(),
            elimination().select(&values, &classes, Seed::DEFAULT).unwrap(),
        ]
    };
    let found = on_threads(1, all);
    assert!(
        found
            .iter()
            .all(|chosen| chosen.contains(&3) && chosen.contains(&7) && !chosen.contains(&0)),
        "{found:?}"
    );
    assert!(summary::median(found.iter().map(|chosen| chosen.len() as f64)) < 8.0);
    assert_eq!(on_threads(3, all), found);
}

#[test]
fn the_lasso_survives_constant_features_and_a_fold_of_one_class() {
    let classes = Partition::new((0..12).map(|sample| sample == 5));
    assert_eq!(Lasso::default().select(&Matrix::zeros(12, 3), &classes, Seed::DEFAULT), Ok(vec![]));
    let values = Matrix::from_fn(12, 3, |i, j| ((i * (j + 2)) as f64).sin());
    assert!(
        Lasso::default()
            .cross_validated(&values, &classes, Seed::DEFAULT)
            .unwrap()
            .intercept
            .is_finite()
    );
}

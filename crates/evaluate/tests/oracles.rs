//! Agreement with R, and with plain definitions.

use proptest::prelude::*;
use ratiomics_core::{Learner, Matrix, Partition, Predictor, Seed, summary};
use ratiomics_evaluate::*;
use ratiomics_testkit::*;

fn ends(interval: Interval) -> [f64; 3] {
    [interval.low, interval.estimate, interval.high]
}

/// The sign of a component is arbitrary.
fn assert_same_axes(found: &Matrix, expected: &Matrix) {
    for (found, expected) in found.transposed().rows().zip(expected.transposed().rows()) {
        let sign = summary::dot(found, expected).signum();
        assert_all_close(&Vec::from_iter(found.iter().map(|x| sign * x)), expected, 1e-9);
    }
    assert_eq!(found.column_count(), expected.column_count());
}

#[test]
fn pca_is_prcomp() {
    let (expected, found) = (&oracle("evaluate")["pca"], Pca::new(&throat_top20_clr(), 3).unwrap());
    assert_all_close(&found.explained, &numbers(&expected["explained"]), 1e-10);
    assert_same_axes(&found.scores, &matrix(&expected["scores"]));
    assert_same_axes(&found.loadings, &matrix(&expected["loadings"]));
    assert_eq!(Pca::new(&Matrix::zeros(3, 2), 1), Err(EvaluateError::NoVariation));
}

#[test]
fn pls_da_is_carets() {
    let small_clr = matrix(&oracle("small_logratio")["clr"]);
    for (name, values, groups) in [
        ("throat_top20_clr_smoking", throat_top20_clr(), throat().1),
        ("small_clr_group", small_clr, small().1),
    ] {
        let expected = &oracle("plsda")[name];
        // R sorts the classes by name.
        let level = |class: &&str| {
            groups.factor().levels().iter().position(|level| level == class).unwrap()
        };
        let order = Vec::from_iter(strings(&expected["classes"]).iter().map(level));
        let check = |found: &Matrix, key: &str| {
            let expected = matrix(&expected[key]);
            assert_all_close(
                found.select_columns(&order[..expected.column_count()]).values(),
                expected.values(),
                1e-9,
            );
        };
        let fit = |components| {
            PlsDa { components }.fit(&values, groups.partition(), Seed::DEFAULT).unwrap()
        };
        check(&fit(1).coefficients, "coefficients_1");
        check(&fit(2).coefficients, "coefficients_2");
        check(&fit(2).importance, "importance");
        check(&PlsDa::default().predict(&fit(2), &values).unwrap(), "probabilities");
        assert_same_axes(&fit(2).scores, &matrix(&expected["scores"]));
    }
}

#[test]
fn auc_and_wilcoxon_match_on_tied_counts() {
    let ((table, groups), expected) = (throat(), oracle("evaluate"));
    let table = named_features(&table, &oracle("throat_top20")["features"]);
    for (feature, expected) in expected["ranks"].as_array().unwrap().iter().enumerate() {
        let [smokers, others] = ["Smoker", "NonSmoker"].map(|label| {
            let own = (0..60).filter(|&sample| groups.factor().label(sample) == label);
            Vec::from_iter(own.map(|sample| table.values()[(sample, feature)]))
        });
        assert_all_close(&ends(auc(&smokers, &others).unwrap()), &numbers(&expected["auc"]), 1e-10);
        let test = wilcoxon(&smokers, &others).unwrap();
        let expected = ["w", "p", "p_greater"].map(|key| number(&expected[key]));
        assert_all_close(&[test.statistic, test.p_two_sided, test.p_greater], &expected, 1e-9);
    }
    assert_eq!([wilcoxon(&[1.0], &[]), wilcoxon(&[1.0], &[1.0])], [None; 2]);
}

#[test]
fn copies_of_a_sample_do_not_narrow_the_clustered_interval() {
    let [positives, negatives] =
        [0.3, 0.0].map(|shift| Vec::from_iter((0..200).map(|i| shift + f64::from(i).sin())));
    let subjects = Partition::new((0..800).map(|sample| sample % 200 + 200 * (sample / 400)));
    let copied = clustered_auc(&positives.repeat(2), &negatives.repeat(2), &subjects);
    assert_all_close(&ends(copied.unwrap()), &ends(auc(&positives, &negatives).unwrap()), 1e-4);

    // A subject that is high in both classes, or low in both, tells little of their order.
    let pairs =
        clustered_auc(&positives, &negatives, &Partition::new((0..400).map(|sample| sample % 200)));
    assert!(pairs.unwrap().high < copied.unwrap().high - 0.03);
}

#[test]
fn intervals_match() {
    let expected = oracle("evaluate");
    for row in matrix(&expected["wilson"]).rows() {
        let found = Interval::wilson(row[0] as usize, row[1] as usize).unwrap();
        assert_all_close(&[found.low, found.high], &row[2..], 1e-10);
    }
    let found = Interval::mean(&Vec::from_iter(throat_top20_clr().column(0))).unwrap();
    assert_all_close(&[found.low, found.high], &numbers(&expected["mean_interval"]), 1e-8);
    assert_eq!(
        [Interval::wilson(0, 0), Interval::mean(&[1.0]), Interval::paired_difference([])],
        [None; 3]
    );
}

#[test]
fn the_interval_of_a_paired_difference_covers_it() {
    use rand::RngExt;
    let generator = &mut Seed::DEFAULT.generator();
    let covers = |_: &usize| {
        // The first alone succeeds in 20% of the trials, and the second alone in 10%.
        let trials =
            (0..100).map(|_| generator.random::<f64>()).map(|u| (u < 0.6, (0.2..0.7).contains(&u)));
        Interval::paired_difference(trials)
            .is_some_and(|found| (found.low..=found.high).contains(&0.1))
    };
    assert_rate((0..2000).filter(covers).count(), 2000, 0.95);
}

#[test]
fn f_score_and_average_precision_by_hand() {
    let counts =
        Confusion { true_positives: 6, false_positives: 2, false_negatives: 4, true_negatives: 9 };
    assert_close(counts.f_score().unwrap(), 2.0 / (8.0 / 6.0 + 10.0 / 6.0), 1e-15);
    assert_close(
        average_precision(&[9.0, 5.0, 1.0], &[7.0, 1.0]).unwrap(),
        (1.0 + 2.0 / 3.0 + 3.0 / 5.0) / 3.0,
        1e-15,
    );
}

#[test]
fn grouped_folds_stop_a_subject_from_predicting_itself() {
    use rand::RngExt;
    let generator = &mut Seed::DEFAULT.generator();
    let own = Matrix::from_fn(60, 200, |_, _| generator.random());
    let values = Matrix::from_fn(180, 200, |i, j| own[(i / 3, j)]);
    let (subjects, classes) =
        (Partition::new((0..180).map(|i| i / 3)), Partition::new((0..180).map(|i| i / 3 % 2)));
    let auc = |groups, threads| {
        let validation = CrossValidation { folds: 5, repeats: 4, groups };
        on_threads(threads, || {
            validation.auc(&PlsDa::default(), &values, &classes, Seed::DEFAULT).unwrap()
        })
    };
    assert!(auc(None, 1).low > 0.9 && auc(Some(&subjects), 1).estimate < 0.72);
    assert_eq!(auc(Some(&subjects), 1), auc(Some(&subjects), 3));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn mcc_is_pearsons_correlation(pairs in prop::collection::vec(any::<(bool, bool)>(), 2..40)) {
        let (truths, calls): (Vec<f64>, Vec<f64>) = pairs.iter().map(|&(a, b)| (f64::from(a), f64::from(b))).unzip();
        assert_close(Confusion::from_iter(pairs).mcc(), summary::correlation(&truths, &calls), 1e-12);
    }

    #[test]
    fn folds_hold_out_each_sample_once_and_share_out_each_class(
        classes in partitions(30, 3, 2), groups in partitions(30, 8, 1), count in 2..8usize, seed: u64,
    ) {
        let split = |groups| ratiomics_core::folds(&classes, groups, count, Seed::new(seed)).unwrap();
        for folds in [split(None), split(Some(&groups))] {
            let mut held = Vec::from_iter(folds.iter().flat_map(|fold| fold.held_out.clone()));
            held.sort_unstable();
            prop_assert_eq!(held, Vec::from_iter(0..30));
            prop_assert!(folds.iter().all(|fold| !fold.held_out.is_empty() && fold.held_out.len() + fold.training.len() == 30));
        }
        for (fold, grouped) in split(None).iter().zip(split(Some(&groups))) {
            for members in classes.members() {
                let held = members.iter().filter(|sample| fold.held_out.contains(sample)).count();
                prop_assert!((members.len() / count..=members.len().div_ceil(count)).contains(&held));
            }
            let group = |sample: &usize| groups.codes()[*sample];
            prop_assert!(grouped.held_out.iter().all(|one| grouped.training.iter().all(|other| group(one) != group(other))));
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_area_under_the_roc_curve_is_the_auc(scores in prop::collection::vec((0..6).prop_map(f64::from), 25)) {
        let (positives, negatives) = scores.split_at(9);
        let curve = roc_curve(positives, negatives).unwrap();
        let area = curve.windows(2).map(|ends| (ends[1].0 - ends[0].0) * ends[0].1.midpoint(ends[1].1)).sum();
        assert_close(area, auc(positives, negatives).unwrap().estimate, 1e-12);
    }

    #[test]
    fn a_predictor_matches_features_and_classes_by_name(samples in orders(60), features in orders(20), others in orders(20)) {
        let (values, groups) = (throat_top20_clr(), throat().1);
        let ids = |order: &[usize]| Vec::from_iter(order.iter().map(|feature| format!("f{feature}")));
        let fit = |samples: &[usize], features: &[usize]| {
            let classes = groups.factor().select(samples);
            Predictor::fit(PlsDa::default(), &ids(features), &values.select(samples, features), &classes, Seed::DEFAULT).unwrap()
        };
        let all = Vec::from_iter(0..20);
        let (given, reordered) = (fit(&Vec::from_iter(0..60), &all), fit(&samples, &features));
        prop_assert_eq!(reordered.classes(), ["NonSmoker", "Smoker"]);
        let found = reordered.predict(&ids(&others), &values.select_columns(&others)).unwrap();
        assert_all_close(found.values(), given.predict(&ids(&all), &values).unwrap().values(), 1e-8);
        let lacking = given.predict(&ids(&all[1..]), &values.select_columns(&all[1..])).unwrap_err();
        prop_assert!(lacking.to_string().contains("f0"), "{lacking}");
    }
}

//! Whole forests against ranger, and against each other.

use proptest::prelude::*;
use rand::RngExt;
use ratiomics_core::{Matrix, Partition, Seed, summary};
use ratiomics_forest::*;
use ratiomics_testkit::*;

#[test]
fn out_of_bag_errors_follow_rangers_distribution() {
    let ((table, smoking), oracle) = (throat(), oracle("throat_ranger"));
    let depths = table.depths();
    let features =
        Features::new(&Matrix::from_fn(60, 856, |i, j| table.values()[(i, j)] / depths[i]))
            .unwrap();
    let pack_years = numeric_column(&fixture("throat/metadata.tsv"), "PackYears");
    for (name, response) in [
        ("probability_smoking", Response::probability(smoking.partition())),
        ("regression_packyears", Response::regression(&pack_years).unwrap()),
        ("classification_smoking", Response::classification(smoking.partition())),
    ] {
        let options = Options::default();
        let alone = |seed| Forest::fit(&features, &response, &options, seed).unwrap().errors();
        let in_batch = |seed: Seed| {
            Workspace::default()
                .errors(&features, &[(&response, seed)], &options, seed.purpose("shared"))
                .unwrap()[0]
        };
        for errors in [&alone as &dyn Fn(Seed) -> Errors, &in_batch] {
            let errors =
                Vec::from_iter((1..=100).map(|seed| errors(Seed::new(seed)).out_of_bag.unwrap()));
            assert_same_distribution(
                &errors,
                number(&oracle[name]["mean"]),
                number(&oracle[name]["sd"]),
            );
        }
    }
}

/// Uniform features, of which the outcome depends on the first two, through their product.
fn interaction(samples: usize, seed: u64) -> (Matrix, Vec<f64>) {
    let mut generator = Seed::new(seed).generator();
    let x = Matrix::from_fn(samples, 5, |_, _| generator.random_range(-1.0..1.0));
    let y = x.rows().map(|row| row[0] * row[1]).collect();
    (x, y)
}

#[test]
fn learns_an_interaction_and_credits_its_features() {
    let ((x, y), (new_x, new_y)) = (interaction(600, 1), interaction(200, 2));
    let (features, response) = (Features::new(&x).unwrap(), Response::regression(&y).unwrap());
    for splits in [Splits::Best, Splits::Random] {
        let options = Options { trees: 100, mtry: Some(4), splits, ..Options::default() };
        let forest = Forest::fit(&features, &response, &options, Seed::DEFAULT).unwrap();
        let misses = Vec::from_iter(
            forest.predict(&new_x).unwrap().values().iter().zip(&new_y).map(|(a, b)| a - b),
        );
        assert!(summary::sum_of_squares(&misses) < 0.25 * summary::sum_of_squares(&new_y));

        let shuffled = forest.permutation_importance(&features, Seed::DEFAULT).unwrap();
        for importance in
            [forest.impurity_importance(), shuffled.iter().map(|one| one.mean).collect()]
        {
            assert!(
                importance[2..].iter().all(|noise| 2.0 * noise < importance[0].min(importance[1])),
                "{importance:?}"
            );
        }
    }
}

#[test]
fn a_node_is_split_only_if_it_holds_more_draws_than_a_leaf_may() {
    let (x, y) = interaction(30, 3);
    let (features, response) = (Features::new(&x).unwrap(), Response::regression(&y).unwrap());
    let has_splits = |leaf_size| {
        let options = Options { leaf_size: Some(leaf_size), ..Options::default() };
        let forest = Forest::fit(&features, &response, &options, Seed::DEFAULT).unwrap();
        forest.impurity_importance().iter().any(|&gain| gain > 0.0)
    };
    assert_eq!([29, 30].map(has_splits), [true, false]);
}

#[test]
fn fully_grown_trees_remove_all_gini_impurity() {
    let (x, y) = interaction(300, 3);
    for classes in [2.0, 3.0] {
        let labels = Partition::new(
            summary::ranks(&y).into_iter().map(|rank| ((rank - 1.0) * classes / 300.0) as u8),
        );
        let forest = Forest::fit(
            &Features::new(&x).unwrap(),
            &Response::classification(&labels),
            &Options::default(),
            Seed::DEFAULT,
        )
        .unwrap();
        assert_close(
            forest.impurity_importance().iter().sum(),
            299.0 * (1.0 - 1.0 / classes),
            0.002,
        );
        assert_eq!(forest.errors().training, 0.0);
        assert_close(forest.errors().no_information, 1.0 - 1.0 / classes, 1e-12);
    }
}

#[test]
fn the_632_estimates_follow_their_definitions() {
    let errors = Errors { out_of_bag: Some(0.3), training: 0.1, no_information: 0.5 };
    let weight = 0.632 / (1.0 - 0.368 * 0.5);
    assert_close(errors.point_632().unwrap(), 0.2264, 1e-15);
    assert_close(errors.point_632_plus().unwrap(), (1.0 - weight) * 0.1 + weight * 0.3, 1e-15);
}

#[test]
fn refuses_bad_input() {
    assert!(Features::new(&Matrix::from_rows([[1.0, f64::NAN]]).unwrap()).is_err());
    assert!(
        Features::new(&Matrix::zeros(0, 3)).is_err()
            && Response::regression(&[f64::INFINITY]).is_err()
    );
    let features = Features::new(&Matrix::zeros(3, 2)).unwrap();
    let fit = |samples, options| {
        Forest::fit(
            &features,
            &Response::probability(&Partition::new(0..samples)),
            &options,
            Seed::DEFAULT,
        )
    };
    assert!(fit(3, Options::default()).is_ok() && fit(4, Options::default()).is_err());
    assert!(fit(3, Options { trees: 0, ..Options::default() }).is_err());
    assert!(fit(3, Options { mtry: Some(3), ..Options::default() }).is_err());
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn neither_threads_nor_the_rest_of_a_batch_change_a_forest(
        x in matrices(1..150usize, 1..20usize, prop_oneof![Just(0.0), Just(1.0), -1.0..5.0]),
        y in prop::collection::vec(0..1000u32, 150),
        classes in 2..5u32,
        splits in prop::sample::select(&[Splits::Best, Splits::Random]),
        seed in any::<u64>().prop_map(Seed::new),
    ) {
        let (features, y) = (Features::new(&x).unwrap(), &y[..x.row_count()]);
        let (labels, numbers) = (Partition::new(y.iter().map(|y| y % classes)), Vec::from_iter(y.iter().map(|&y| f64::from(y))));
        let (options, mut workspace) = (Options { trees: 60, splits, ..Options::default() }, Workspace::default());
        let responses = [Response::probability(&labels), Response::classification(&labels), Response::regression(&numbers).unwrap()];
        let batch = Vec::from_iter((0..).zip(responses.iter().cycle()).take(18).map(|(index, response)| (response, seed.child(index))));
        let together = workspace.errors(&features, &batch, &options, seed).unwrap();
        for place in [0, 1, 2, 17] {
            prop_assert_eq!(workspace.errors(&features, &batch[place..=place], &options, seed).unwrap(), [together[place]]);
        }
        for response in responses {
            let fit = |threads| on_threads(threads, || {
                let forest = Forest::fit(&features, &response, &options, seed).unwrap();
                (forest.errors(), forest.predict(&x), forest.permutation_importance(&features, seed))
            });

            prop_assert_eq!(fit(1), fit(3));
        }

        let forest = Forest::fit(&features, &Response::regression(&numbers).unwrap(), &options, seed).unwrap();
        let (predicted, n) = (forest.predict(&x).unwrap(), numbers.len() as f64);
        let error = |y: f64| predicted.column(0).map(|value| (y - value).powi(2)).sum::<f64>() / n;
        assert_close(forest.errors().training, predicted.column(0).zip(&numbers).map(|(a, b)| (a - b).powi(2) / n).sum(), 1e-10);
        assert_close(forest.errors().no_information, numbers.iter().map(|&y| error(y) / n).sum(), 1e-10);
    }
}

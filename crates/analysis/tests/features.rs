//! Differential abundance, diversity and prediction on the throat study.

mod common;

use common::{run, throat};
use proptest::prelude::*;
use ratiomics_analysis::core::{Choice, CountTable, Seed};
use ratiomics_analysis::predict::ClassifierName;
use ratiomics_analysis::transform::{closure, rarefy_each};
use ratiomics_analysis::*;
use ratiomics_testkit::{assert_all_close, assert_level, orders, seeded};
use serde_json::json;

fn reordered(data: &Dataset, samples: &[usize], features: &[usize]) -> Dataset {
    Dataset::new(data.table.select(samples, features).unwrap(), data.metadata.clone().unwrap())
        .unwrap()
}

/// The table with two groups `x`, which the set's number deals out in a way of its own, and two sites.
fn with_random_groups(table: &CountTable, set: u64) -> (Dataset, Vec<bool>) {
    let mut order = Vec::from_iter(0..60);
    order.sort_by_key(|&sample| Seed::new(set).child(sample).purpose("group").get());
    let groups = Vec::from_iter(order.iter().map(|&place| place < 20));
    let metadata = Metadata::new(table.samples())
        .with_column("x", &groups)
        .unwrap()
        .with_column("site", ["a", "b"].repeat(30));
    (Dataset::new(table.clone(), metadata.unwrap()).unwrap(), groups)
}

#[test]
fn depth_alone_changes_neither_diversity_nor_any_feature() {
    let (table, sets) = (ratiomics_testkit::throat().0, 200);
    let mut rejections = [0; 4];
    for set in 0..sets {
        let (data, groups) = with_random_groups(&table, set);
        let depths = table
            .depths()
            .into_iter()
            .zip(groups)
            .map(|(depth, is_shallow)| depth as u64 / if is_shallow { 5 } else { 1 });
        let data = Dataset::new(
            rarefy_each(&table, &Vec::from_iter(depths), Seed::new(set)).unwrap(),
            data.metadata.unwrap(),
        )
        .unwrap();
        let (roles, permutations, seed) = (Roles::new("x"), 39, Seed::new(set));
        let diversity = run(
            &DiversityRequest {
                roles: Some(roles.clone()),
                permutations,
                seed,
                ..Default::default()
            },
            &data,
        );
        let differential = run(
            &DifferentialRequest { roles, permutations: 199, seed, ..Default::default() },
            &data,
        );
        let found = diversity
            .indices
            .iter()
            .map(|test| test.p_value <= 0.05)
            .chain([differential.terms[0].features_found > 0]);
        rejections.iter_mut().zip(found).for_each(|(count, found)| *count += usize::from(found));
    }
    rejections.into_iter().for_each(|count| assert_level(count, sets as usize, "unequal depth"));
}

#[test]
fn a_classifier_of_noise_has_an_auc_of_one_half() {
    let table = throat().table;
    for &method in ClassifierName::ALL {
        let request = PredictRequest {
            outcome: "x".into(),
            hold_out: Some("site".into()),
            method,
            ..Default::default()
        };
        let areas =
            Vec::from_iter((0..60).map(|set| {
                run(&request, &with_random_groups(&table, set).0).auc.unwrap().estimate
            }));
        let error = core::summary::standard_deviation(&areas) / 60_f64.sqrt();
        assert!((core::summary::mean(&areas) - 0.5).abs() < 3.0 * error, "{method}: {areas:?}");
    }
}

#[test]
fn proportions_give_the_differences_of_their_counts() {
    let data = Dataset { metadata: throat().metadata, ..ratiomics_testkit::throat().0.into() };
    let proportions = Dataset {
        table: data.table.with_values(closure(&data.table).unwrap()).unwrap(),
        ..data.clone()
    };
    let [one, other] = [data, proportions]
        .map(|data| run(&DifferentialRequest::new("smoking"), &data).terms.remove(0));
    assert!(one.features_found > 0);
    assert_eq!(one.differences, other.differences);
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn differences_and_diversity_ignore_the_order_of_the_input(samples in orders(60), features in orders(200)) {
        let (data, roles) = (throat(), Roles { covariates: vec!["smoking".into()], ..Roles::new("site") });
        let results = |data: &Dataset| {
            let differential = run(&DifferentialRequest { roles: roles.clone(), ..Default::default() }, data);
            json!((differential.terms, run(&DiversityRequest { roles: Some(roles.clone()), ..Default::default() }, data).indices))
        };
        prop_assert_eq!(results(&reordered(&data, &samples, &features)), results(&data));
    }

    #[test]
    fn predictions_ignore_the_order_of_either_cohort(samples in orders(60), features in orders(200)) {
        let (data, all) = (throat(), Vec::from_iter(0..200));
        for &method in ClassifierName::ALL {
            let predict = |samples: Vec<usize>, features: &[usize]| {
                let (first, second): (Vec<_>, Vec<_>) = samples.into_iter().partition(|&sample| sample < 40);
                let request = PredictRequest { outcome: "smoking".into(), method, ..Default::default() };
                let result = request.run_on(&reordered(&data, &first, features), &reordered(&data, &second, features), &Context::default());
                let mut predictions = result.unwrap().cohorts.remove(0).predictions;
                predictions.sort_by(|one, other| one.sample.cmp(&other.sample));
                Vec::from_iter(predictions.iter().flat_map(|one| [one.probabilities[0], one.observed.unwrap() as f64]))
            };
            assert_all_close(&predict(samples.clone(), &features), &predict((0..60).collect(), &all), 1e-9);
        }
    }
}

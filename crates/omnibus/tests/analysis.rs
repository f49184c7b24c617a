//! Whole analyses: the signals that they find, and the check of sequencing depth.

mod common;

use common::*;
use proptest::prelude::*;
use ratiomics_core::{CountTable, Matrix, Outcome, Partition, Scenario, Seed};
use ratiomics_omnibus::*;
use ratiomics_permute::Plan;
use ratiomics_rftest::{ForestOptions, Options};
use ratiomics_simulate::*;
use ratiomics_testkit::*;
use ratiomics_transform::{closure, rarefy_each};

fn try_analyse(study: &Study, rarefy: Rarefy, seed: Seed) -> Result<Analysis, AnalysisError> {
    let plan = Plan { permutations: 39, seed, ..Plan::default() };
    run(
        study,
        &Method::SelEnergy(Default::default()),
        &Settings { rarefy, plan, ..Settings::default() },
    )
}

fn analyse(study: &Study, rarefy: Rarefy) -> Preparation {
    try_analyse(study, rarefy, Seed::DEFAULT).unwrap().preparation
}

#[test]
fn the_omnibus_sees_each_kind_of_signal_on_any_number_of_threads() {
    for (kind, effect, signal) in [
        (SyntheticKind::SparseShift, 1.7, ratiomics_omnibus::Signal::Sparse),
        (SyntheticKind::BroadShift, 2.0, ratiomics_omnibus::Signal::Dense),
    ] {
        let scenario = Synthetic::new(kind, 50, [30, 30], Hypothesis::Alternative)
            .unwrap()
            .scaled(effect)
            .unwrap();
        let study = study_of(scenario.generate(Seed::DEFAULT).0);
        let method = Method::Omnibus { forest: ForestOptions { trees: 20, ..Default::default() } };
        let on = |threads| {
            on_threads(threads, || run(&study, &method, &Settings::default()).unwrap().finding)
        };
        let MethodResult::Omnibus(result) = on(1) else { panic!("another method ran") };
        assert!(
            result.p_value.get() <= 0.01
                && format!("{:?}", on(3)) == format!("{:?}", MethodResult::Omnibus(result.clone()))
        );
        assert!(
            result.components.iter().any(|one| one.signal == signal && one.p_value.get() <= 0.01)
        );
        assert_ne!(result.strongest(), ratiomics_omnibus::Signal::Dispersion);
        // The manual's weights, without a tree: the forest, three distances, two arms, the dispersion.
        let weights = [0.25, 0.25, 0.06, 0.03, 0.128, 0.032, 0.25];
        assert_all_close(
            &Vec::from_iter(result.components.iter().map(|one| one.weight)),
            &weights,
            1e-12,
        );
    }
}

/// The throat study with every other sample rarefied to a fifth.
fn unevenly_sequenced() -> Study {
    let table = throat().0;
    let depths = table.depths().into_iter().zip([1.0, 5.0].repeat(30));
    let depths = Vec::from_iter(depths.map(|(depth, factor)| (depth / factor) as u64));
    labelled(
        rarefy_each(&table, &depths, Seed::DEFAULT).unwrap(),
        (0..60).map(|sample| sample % 2 == 0),
    )
}

#[test]
fn unequal_depths_are_matched_unless_forbidden() {
    let study = unevenly_sequenced();
    let Preparation { depth, study: tested, .. } = analyse(&study, Rarefy::Auto);
    assert_eq!((depth.is_confounded(), depth.action), (true, DepthAction::Matched));
    let reads = tested.outcome().variable().partition().sums(tested.table().depths());
    assert_close(reads[0] / reads[1], 1.0, 0.05);

    let depth = analyse(&study, Rarefy::Never).depth;
    assert_eq!(
        (depth.is_confounded(), depth.action, depth.reads_kept),
        (true, DepthAction::None, 1.0)
    );
}

#[test]
fn a_depth_difference_within_pairs_is_seen_through_the_design() {
    let counts = Matrix::from_fn(24, 6, |sample, feature| {
        (100 * (1 + sample / 2) + 10 * (sample % 2) + (sample * feature) % 5) as f64
    });
    let study =
        labelled(CountTable::with_numbered_ids(counts).unwrap(), (0..24).map(|i| i % 2 == 0));
    assert!(!analyse(&study, Rarefy::Auto).depth.is_confounded());
    let paired = study.with_subjects(Some(Partition::new((0..24).map(|i| i / 2)))).unwrap();
    assert!(analyse(&paired, Rarefy::Auto).depth.is_confounded());
}

#[test]
fn proportions_are_guarded_as_their_counts_where_those_show() {
    let counts = unevenly_sequenced();
    let changed = |change: fn(f64) -> f64| {
        let values = closure(counts.table()).unwrap().map(change);
        Study::new(counts.table().with_values(values).unwrap(), counts.outcome().clone()).unwrap()
    };
    assert!(
        analyse(&changed(|proportion| 100.0 * proportion), Rarefy::Auto).study
            == analyse(&counts, Rarefy::Auto).study
    );

    // No counts can be recovered from these.
    let study = changed(|proportion| proportion.powf(1.1));
    let depth = analyse(&study, Rarefy::Auto).depth;
    assert!(depth.is_confounded() && matches!(depth.action, DepthAction::Censored(_)));
    assert!(try_analyse(&study, Rarefy::To(1.try_into().unwrap()), Seed::DEFAULT).is_err());
}

#[test]
fn depth_is_checked_on_the_reads_of_features_that_were_left_out_too() {
    let table = Matrix::from_fn(24, 6, |sample, feature| {
        (1 + 100 * feature.min(1) + (sample / 2 * 7 + feature * sample) % 23) as f64
    });
    let table = CountTable::with_numbered_ids(table).unwrap();
    let depths =
        Vec::from_iter(table.depths().iter().zip([1.0, 3.0].repeat(12)).map(|(x, y)| x * y));
    let study = labelled(table, (0..24).map(|i| i % 2));
    assert_eq!(analyse(&study, Rarefy::Auto).depth.action, DepthAction::None);
    let depth = analyse(&study.with_depths(&depths).unwrap(), Rarefy::Auto).depth;
    assert_eq!(depth.action, DepthAction::Matched);
    assert_close(depth.reads_kept, 0.5, 0.02);
}

#[test]
fn reports_every_sample_that_it_drops() {
    let counts = Matrix::from_fn(20, 6, |sample, feature| match (sample, feature) {
        (0, 5) => 500.0,
        (0, _) | (_, 5) => 0.0,
        (1, _) => 1.0,
        _ => (50 + sample * feature) as f64,
    });
    let study =
        labelled(CountTable::with_numbered_ids(counts).unwrap(), (0..20).map(|i| i % 2 == 0));
    let analysis = analyse(&study, Rarefy::To(100.try_into().unwrap()));
    assert_eq!(
        [analysis.emptied_samples, analysis.shallow_samples, analysis.rare_features],
        [["s01"], ["s02"], ["f6"]]
    );
    assert_eq!(analysis.study.table().depths(), [100.0; 18]);
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn the_order_of_the_input_changes_no_bit(samples in orders(60), features in orders(856)) {
        let study = unevenly_sequenced();
        let outcome = Outcome::new(study.outcome().variable().select(&samples)).unwrap();
        let reordered = Study::new(study.table().select(&samples, &features).unwrap(), outcome).unwrap();
        let describe = |study| format!("{:?}", try_analyse(study, Rarefy::Auto, Seed::DEFAULT).unwrap());
        prop_assert!(describe(&reordered) == describe(&study));
    }
}

#[test]
fn shared_and_stopped_decisions_are_those_of_the_full_tests() {
    let forest = ForestOptions { trees: 20, ..Default::default() };
    let methods = [
        Method::Forest(Options { forest, ..Default::default() }),
        Method::Omnibus { forest },
        Method::SelEnergy(Default::default()),
        Method::Distance(DistanceTest::Energy, Distance::Bray),
    ];
    for (structure, trial) in [Structure::Free, Structure::Subjects]
        .into_iter()
        .flat_map(|one| (0..6).map(move |trial| (one, trial)))
    {
        let plan = Plan { permutations: 99, seed: Seed::new(trial), ..Plan::default() };
        let study = study_of(
            StructuredNull::new(structure, 15).unwrap().generate(plan.seed.purpose("data")).0,
        );
        let settings = Settings { plan, ..Settings::default() };
        let p_values = methods
            .each_ref()
            .map(|method| run(&study, method, &settings).unwrap().finding.p_value().get());
        for level in p_values.iter().flat_map(|&p| [p, p - 1e-6]) {
            assert_eq!(
                rejects_each(&study, &methods, &settings, level),
                p_values.map(|p| Ok(p <= level))
            );
        }
    }
}

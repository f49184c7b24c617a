//! What is measured on a signature.

use ratiomics_core::{Learner, Scenario, Seed};
use ratiomics_evaluate::{CrossValidation, PlsDa};
use ratiomics_selenergy::*;
use ratiomics_simulate::{Hypothesis, Synthetic, SyntheticKind};
use ratiomics_testkit::*;
use ratiomics_transform::ZeroReplacement;

#[test]
fn the_clustering_coefficient_is_igraphs() {
    let network = &oracle("evaluate")["network"];
    let edges = matrix(&network["edges"]);
    let found =
        clustering_coefficient(edges.rows().map(|edge| (edge[0] as usize, edge[1] as usize)));
    assert_close(found.unwrap(), number(&network["transitivity"]), 1e-12);
    assert_eq!(clustering_coefficient([(0, 1), (1, 0), (2, 3)]), None);
    assert_eq!(clustering_coefficient([(0, 1), (0, 2), (0, 3)]), Some(0.0));
}

#[test]
fn only_selection_within_the_folds_sees_noise_as_noise() {
    let learner =
        OnSignature { arm: Arm::Energy, search: Default::default(), learner: PlsDa::default() };
    let validation = CrossValidation { folds: 5, repeats: 1, groups: None };
    let scenario =
        Synthetic::new(SyntheticKind::SparseShift, 50, [20, 20], Hypothesis::Null).unwrap();
    let (mut within, mut before) = (0.0, 0.0);
    for seed in (0..20).map(Seed::new) {
        let (data, _) = scenario.generate(seed);
        let (composition, classes) = (
            ZeroReplacement::Multiplicative.apply(&data.table).unwrap(),
            data.metadata.as_ref().unwrap().partition(&["outcome"]).unwrap(),
        );
        within +=
            validation.auc(&learner, &composition.clr(), &classes, seed).unwrap().estimate / 20.0;
        let chosen = composition
            .log_ratios(&learner.fit(&composition.clr(), &classes, seed).unwrap().ratios);
        before +=
            validation.auc(&PlsDa::default(), &chosen, &classes, seed).unwrap().estimate / 20.0;
    }
    assert!((within - 0.5).abs() < 0.09 && before > 0.75, "{within} and {before}");
}

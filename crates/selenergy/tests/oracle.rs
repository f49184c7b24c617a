//! Every step against the same steps taken with R's stats, igraph, energy and vegan.

use ratiomics_core::{CountTable, Groups, pairs};
use ratiomics_selenergy::*;
use ratiomics_testkit::*;
use ratiomics_transform::*;

fn check_every_step(table: &CountTable, groups: &Groups, oracle: &Value) {
    let (features, groups) = (table.features(), groups.partition());
    assert_eq!(features, strings(&oracle["features"]));
    assert_close(multiplicative_delta(&closure(table).unwrap()), number(&oracle["delta"]), 1e-15);

    let composition = ZeroReplacement::Multiplicative.apply(table).unwrap();
    let prepared = Prepared::from_composition(&composition, features).unwrap();
    let scores = prepared.dcv().scores(groups).unwrap().into_iter().map(f64::from);
    assert_all_close(&Vec::from_iter(scores), &numbers(&oracle["score"]), 2e-5);

    let tree = prepared.spanning_tree(groups).unwrap();
    let index =
        |ratio: &ScoredRatio| pairs::index(features.len(), ratio.numerator, ratio.denominator);
    assert_eq!(
        Vec::from_iter(tree.iter().map(|ratio| index(ratio) as f64)),
        numbers(&oracle["tree_pairs"])
    );

    for arm in [Arm::Energy, Arm::Combined] {
        let expected = &oracle[arm.name()];
        let found = prepared.search(&tree, groups, arm, &ForwardSearch::default()).unwrap();
        let names =
            |&rank: &usize| [&features[tree[rank].numerator], &features[tree[rank].denominator]];
        let expected_names = expected["ratios"].as_array().unwrap().iter().flat_map(strings);
        assert_eq!(
            Vec::from_iter(found.kept.iter().flat_map(names)),
            Vec::from_iter(expected_names)
        );
        assert_all_close(&found.trace, &numbers(&expected["trace"]), 1e-8);
        assert_close(found.score, number(&expected["statistic"]), 1e-8);
    }
}

#[test]
fn throat_study() {
    let ((table, groups), oracle) = (throat(), &oracle("selenergyperm")["throat_top20"]);
    check_every_step(&named_features(&table, &oracle["features"]), &groups, oracle);
}

#[test]
#[ignore = "needs the PIH study under $RATIOMICS_DATA"]
fn pih_study() {
    let (table, groups) = study(&external("pih").expect("RATIOMICS_DATA is set"), "status");
    let filtered = filter_by_prevalence(&table, Prevalence::TENTH).unwrap();
    check_every_step(&filtered.table, &groups, &oracle("selenergyperm")["pih"]);
}

//! Discretisation and spanning trees against independent answers.

use proptest::prelude::*;
use ratiomics_core::{Partition, pairs};
use ratiomics_select::*;
use ratiomics_testkit::*;

#[test]
fn discretises_by_the_textbook_rule() {
    let (input, oracle) =
        (fixture("oracles/discretize_edge_input.tsv"), oracle("information_gain_edge"));
    let groups = Partition::new(column(&input, "y"));
    for (index, name) in ["skip1", "skip2", "skip3", "skip4", "stop5"].into_iter().enumerate() {
        let found = discretise(&numeric_column(&input, name), &groups).unwrap();
        assert_close(found.gain, number(&oracle["textbook_infogain"][index]), 1e-13);
        assert_all_close(&found.cuts, &numbers(&oracle["textbook_cuts"][index]), 1e-13);
    }
}

#[test]
fn rounding_opens_no_cut() {
    let values = Vec::from_iter((0..40).map(|sample| if sample < 20 { 0.3 } else { 0.1 + 0.2 }));
    let found = discretise(&values, &Partition::new((0..40).map(|sample| sample < 20))).unwrap();
    assert_eq!(found, Discretisation { cuts: vec![], gain: 0.0 });
}

/// Kruskal's algorithm: the scores of the edges that close no cycle, taken best first.
fn kruskal(features: usize, edges: impl Iterator<Item = ((usize, usize), f32)>) -> Vec<f32> {
    let mut edges = Vec::from_iter(edges.filter(|(_, score)| score.is_finite()));
    edges.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut component = Vec::from_iter(0..features);
    edges.retain(|&((one, other), _)| {
        let (from, to) = (component[one], component[other]);
        component.iter_mut().filter(|label| **label == from).for_each(|label| *label = to);
        from != to
    });
    edges.into_iter().map(|(_, score)| score).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_ratios_components_are_the_same_in_a_subcomposition(logs in matrices(Just(20), Just(7), -3.0..3.0), groups in partitions(20, 2, 4)) {
        let kept = [1, 2, 4, 6];
        let [whole, subcomposition] = [logs.clone(), logs.select_columns(&kept)].map(|logs| {
            Dcv::new(&transform::Composition::new(logs.map(f64::exp)).unwrap()).unwrap().components(&groups).unwrap()
        });
        for ((j, k), components) in pairs::all(kept.len()).zip(subcomposition) {
            prop_assert_eq!(components, whole[pairs::index(7, kept[j], kept[k])]);
        }
    }

    #[test]
    fn the_tree_is_kruskals(
        features in 0..20usize,
        scores in prop::collection::vec(prop_oneof![Just(f32::NEG_INFINITY), Just(1.0), -5.0..5.0f32], 190),
    ) {
        let scores = &scores[..pairs::count(features)];
        let tree = maximum_spanning_tree(features, scores).unwrap();
        let edges = tree.iter().map(|ratio| {
            let pair = (ratio.numerator, ratio.denominator);
            (pair, scores[pairs::index(features, pair.0, pair.1)])
        });
        let found = Vec::from_iter(tree.iter().map(|ratio| ratio.score));
        prop_assert_eq!(&kruskal(features, edges), &found);
        prop_assert_eq!(kruskal(features, pairs::all(features).zip(scores.iter().copied())), found);
    }
}

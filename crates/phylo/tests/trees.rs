//! Reading, writing and reshaping trees.

use std::collections::BTreeMap;

use proptest::prelude::*;
use ratiomics_core::{CountTable, Matrix};
use ratiomics_phylo::*;
use ratiomics_testkit::*;

fn tree(newick: &str) -> Tree {
    newick.parse().unwrap()
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

#[test]
fn reads_what_programs_write() {
    let text =
        "[&R] (('it''s (x)':1e-1, B_b[&rate=[1,2]]:[c]2)95/0.8:0,\r\n \"c\" , d e:,f)root:0.0";
    assert_eq!(tree(text).to_string(), "(('it''s (x)':0.1,B_b:2)95/0.8:0,c,'d e',f)root:0;");
    assert!(!tree(text).is_rooted() && tree(text).lengths().is_none());
}

#[test]
fn names_the_place_of_each_fault() {
    for (text, expected) in [
        ("", "line 1, character 1: there is no tree"),
        ("(a,\n (b,(c,d);", "line 2, character 2: this '(' is never closed"),
        ("(a,b));", "character 6: ')' cannot stand here"),
        ("(é,'b);", "character 4: this '\\'' is never closed"),
        ("(a,b[x);", "character 5: this '[' is never closed"),
        ("(a:1,b:x);", "character 8: \"x\" is not a branch length"),
        ("(a:1,b:nan);", "\"nan\" is not a branch length"),
        ("(a,,b);", "character 4: a tip has no name"),
        ("(a,b);(a,b);", "character 7: more follows"),
        ("(a,(b,a));", "more than one tip is called \"a\""),
    ] {
        let message = text.parse::<Tree>().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn only_unquoted_underscores_match_spaces() {
    let tree = tree("(A_b,'C_d',e);");
    assert_eq!(tree.tips_of(&names(&["A b", "C_d"])), Ok(vec![1, 2]));
    assert!(matches!(tree.tips_of(&names(&["C d"])), Err(TreeError::MissingFeatures { .. })));
    assert!(matches!(tree.tips_of(&names(&["A b", "A_b"])), Err(TreeError::SharedTip(..))));
}

#[test]
fn refuses_nodes_that_form_a_cycle() {
    let nodes = [None, Some(2), Some(1)].map(|parent| Node { parent, ..Node::default() });
    assert_eq!(Tree::new(nodes.to_vec()), Err(TreeError::NotATree));
}

#[test]
fn handles_a_ladder_100_000_deep() {
    let rungs: String = (1..=100_000).map(|tip| format!(",t{tip}:1):1")).collect();
    let text = format!("{}t0:1{rungs};", "(".repeat(100_000));
    let ladder = tree(&text);
    assert!(ladder.to_string() == text);
    assert_eq!(ladder.midpoint_rooted().unwrap().tips(0).count(), 100_001);
    assert_eq!(
        ladder.pruned(&names(&["t0", "t100000"])).unwrap().to_string(),
        "(t0:100000,t100000:1);"
    );
}

/// Trees of any shape, with awkward labels.
fn trees() -> impl Strategy<Value = Tree> {
    let node =
        (any::<prop::sample::Index>(), prop_oneof![Just(0.0), 0.0..5.0], "[a-c_ '(:;\\[é]{0,3}");
    prop::collection::vec(node, 2..40).prop_map(|nodes| {
        let nodes = nodes.into_iter().enumerate().map(|(position, (parent, length, label))| Node {
            parent: (position > 0).then(|| parent.index(position)),
            length: Some(length),
            label: format!("{label}{position}"),
            underscores_may_be_spaces: false,
        });
        Tree::new(nodes.collect()).unwrap()
    })
}

fn distance(tree: &Tree, one: usize, other: usize) -> f64 {
    let separates =
        |&node: &usize| tree.clade(node).contains(&one) != tree.clade(node).contains(&other);
    tree.clade(0).filter(separates).map(|node| tree.nodes()[node].length.unwrap()).sum()
}

/// The distances between the named tips, in the order of their names.
fn paths(tree: &Tree, names: &[String]) -> Vec<f64> {
    let tips = BTreeMap::from_iter(names.iter().zip(tree.tips_of(names).unwrap()));
    tips.values()
        .flat_map(|&one| tips.values().map(move |&other| distance(tree, one, other)))
        .collect()
}

fn all_tips(tree: &Tree) -> Vec<String> {
    tree.tip_names(0).map(String::from).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn newick_round_trips(original in trees()) {
        prop_assert_eq!(tree(&original.to_string()), original);
    }

    #[test]
    fn any_text_is_read_or_refused(text in "\\([(),:;'\\[\\]ab1. \né]{0,20}") {
        match text.parse::<Tree>() {
            Ok(read) => prop_assert_eq!(tree(&read.to_string()).to_string(), read.to_string()),
            Err(error) => prop_assert!(error.line <= 1 + text.matches('\n').count()),
        }
    }

    #[test]
    fn a_branch_holds_the_sum_of_its_children(tree in trees(), counts in prop::collection::vec(0..99u8, 40)) {
        let features = Vec::from_iter(all_tips(&tree).into_iter().rev());
        let values = Matrix::from_fn(1, features.len(), |_, feature| counts[feature].into());
        let sums = tree.abundances(&CountTable::new(["s"], &features, values).unwrap()).unwrap();
        for node in tree.clade(0) {
            let own = features.iter().position(|name| *name == tree.nodes()[node].label).map_or(0, |j| counts[j]);
            prop_assert_eq!(sums[(0, node)], f64::from(own) + tree.children(node).map(|child| sums[(0, child)]).sum::<f64>());
        }
    }

    #[test]
    fn pruning_keeps_path_lengths(tree in trees(), step in 1..4usize) {
        let kept = Vec::from_iter(all_tips(&tree).into_iter().step_by(step));
        let pruned = tree.pruned(&kept).unwrap();
        prop_assert_eq!(&all_tips(&pruned), &kept);
        prop_assert!(pruned.clade(0).all(|node| pruned.children(node).count() != 1));
        assert_all_close(&paths(&pruned, &kept), &paths(&tree, &kept), 1e-12);
    }

    #[test]
    fn the_midpoint_root_halves_the_longest_path(tree in trees()) {
        let (rooted, tips) = (tree.midpoint_rooted().unwrap(), all_tips(&tree));
        assert_all_close(&paths(&rooted, &tips), &paths(&tree, &tips), 1e-12);
        let height = rooted.tips(0).map(|tip| distance(&rooted, 0, tip)).fold(0.0, f64::max);
        assert_close(2.0 * height, paths(&tree, &tips).into_iter().fold(0.0, f64::max), 1e-12);
        prop_assert!(rooted.is_rooted());
    }
}

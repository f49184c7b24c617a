//! Studies and methods that several of the tests use.

#![allow(dead_code, reason = "each test program takes only some")]

use ratiomics_core::{Choice, CountTable, Factor, Outcome, Seed, Variable};
use ratiomics_omnibus::*;
use ratiomics_permute::Plan;
use ratiomics_simulate::roles;

/// All ten methods, with small forests.
pub fn methods() -> [Method; 10] {
    std::array::from_fn(|place| Method::from(MethodName::ALL[place]).with_trees(10))
}

pub fn settings(permutations: usize, seed: Seed) -> Settings<'static> {
    Settings { plan: Plan { permutations, seed, ..Plan::default() }, ..Settings::default() }
}

pub fn groups(labels: impl IntoIterator<Item: ToString>) -> Outcome {
    let labels = Factor::new(labels.into_iter().map(|label| label.to_string()));
    Outcome::new(Variable::Categorical(labels)).unwrap()
}

pub fn labelled(table: CountTable, labels: impl IntoIterator<Item: ToString>) -> Study {
    Study::new(table, groups(labels)).unwrap()
}

pub fn study_of(data: dataset::Dataset) -> Study {
    Study::from_dataset(&data, &roles(&data)).unwrap()
}

/// A ladder-shaped tree of a table's features, whose branches are a few times `unit` long.
pub fn ladder(table: &CountTable, unit: f64) -> Option<phylo::Tree> {
    let tips = (1..)
        .zip(table.features())
        .map(|(k, id)| format!("{id}:{:e}", f64::from(k % 4 + 1) * unit));
    let newick = tips.reduce(|clade, tip| format!("({clade},{tip}):{unit:e}"))?;
    Some(format!("{newick};").parse().unwrap())
}

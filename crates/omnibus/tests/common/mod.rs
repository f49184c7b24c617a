//! Studies and methods that several of the tests use.

#![allow(dead_code, reason = "each test program takes only some")]

use ratiomics_core::{Choice, CountTable, Factor, Outcome, Seed, Variable};
use ratiomics_omnibus::*;
use ratiomics_permute::Plan;
use ratiomics_simulate::roles;
use rayon::prelude::*;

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

/// How many of the studies each of the [`methods`] rejects at the 5% level, if it takes them.
pub fn rejections(
    studies: usize,
    seed: Seed,
    draw: impl Fn(Seed) -> Study + Sync,
) -> Vec<Option<usize>> {
    let decide = |study: usize| {
        let seed = seed.child(study as u64);
        rejects_each(&draw(seed.purpose("data")), &methods(), &settings(19, seed), 0.05)
    };
    let decisions: Vec<_> = (0..studies).into_par_iter().map(decide).collect();
    let count =
        |method: usize| decisions.iter().map(|row| row[method].clone().ok().map(usize::from)).sum();
    (0..methods().len()).map(count).collect()
}

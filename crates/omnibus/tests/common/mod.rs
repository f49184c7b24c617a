//! Studies and methods that several of the tests use.

#![allow(dead_code, reason = "each test program takes only some")]

use ratiomics_core::{CountTable, Factor, Outcome, Seed, Variable};
use ratiomics_omnibus::*;
use ratiomics_permute::Plan;
use ratiomics_rftest::{ForestOptions, Options};
use ratiomics_score::Test;
use ratiomics_simulate::Simulated;

/// All ten methods, with small forests.
pub fn methods() -> [Method; 10] {
    let forest = ForestOptions { trees: 10, ..Default::default() };
    let distance = |test| Method::Distance(test, Distance::Aitchison);
    [
        Method::Omnibus { forest },
        Method::SelEnergy(Default::default()),
        Method::Forest(Options { forest, ..Default::default() }),
        distance(DistanceTest::Permanova),
        distance(DistanceTest::Anosim),
        distance(DistanceTest::Energy),
        distance(DistanceTest::Permdisp),
        Method::Score(Test::Mirkat),
        Method::Score(Test::Mispu),
        Method::Score(Test::Omiat),
    ]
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

pub fn study_of(data: Simulated) -> Study {
    let study = Study::new(data.table, Outcome::new(data.outcome).unwrap()).unwrap();
    let study = study.with_strata(data.strata).unwrap().with_subjects(data.subjects).unwrap();
    study.with_covariates(data.covariates).unwrap().with_tree(data.tree).unwrap()
}

/// A ladder-shaped tree of a table's features, whose branches are a few times `unit` long.
pub fn ladder(table: &CountTable, unit: f64) -> Option<phylo::Tree> {
    let tips = (1..)
        .zip(table.features())
        .map(|(k, id)| format!("{id}:{:e}", f64::from(k % 4 + 1) * unit));
    let newick = tips.reduce(|clade, tip| format!("({clade},{tip}):{unit:e}"))?;
    Some(format!("{newick};").parse().unwrap())
}

//! The studies and the methods that the tasks share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ratiomics_core::Outcome;
use ratiomics_io::{Dataset, ReadOptions, Sources};
use ratiomics_omnibus::{Distance, DistanceTest, Method, Study};
use ratiomics_score::Test;
use ratiomics_simulate::{Simulated, Template};

/// The folder of the throat study.
pub fn throat() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/throat")
}

/// The table and the tree in `folder`.
pub fn template(folder: &Path) -> Result<Template> {
    let (table, tree) = (folder.join("table.tsv"), folder.join("tree.nwk"));
    let sources = Sources { tree: Some(&tree), ..Sources::new(&table) };
    let Dataset { table, tree, .. } = ratiomics_io::load(&sources, &ReadOptions::default())?;
    Ok(Template::new(table, &tree.context("a template needs a tree")?)?)
}

/// Every test with its defaults, under its name on the command line.
pub fn methods(omnibus: Method) -> Vec<(&'static str, Method)> {
    let distance = |test| Method::Distance(test, Distance::default());
    vec![
        ("omnibus", omnibus),
        ("selenergy", Method::SelEnergy(Default::default())),
        ("forest", Method::Forest(Default::default())),
        ("permanova", distance(DistanceTest::Permanova)),
        ("anosim", distance(DistanceTest::Anosim)),
        ("energy", distance(DistanceTest::Energy)),
        ("permdisp", distance(DistanceTest::Permdisp)),
        ("mirkat", Method::Score(Test::Mirkat)),
        ("mispu", Method::Score(Test::Mispu)),
        ("omiat", Method::Score(Test::Omiat)),
    ]
}

pub fn study_of(data: Simulated) -> Result<Study> {
    Ok(Study::new(data.table, Outcome::new(data.outcome)?)?
        .with_strata(data.strata)?
        .with_subjects(data.subjects)?
        .with_covariates(data.covariates)?
        .with_tree(data.tree)?)
}

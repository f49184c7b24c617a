//! The rate of false positives, and the power, of every test on real tables.

use std::path::Path;

use anyhow::{Context, Result};
use ratiomics_core::Seed;
use ratiomics_omnibus::{Method, Settings, Study, rejects_each};
use ratiomics_permute::Plan;
use ratiomics_phylo::{Node, Tree};
use rayon::prelude::*;

use super::args::{Args, LEVEL};
use super::real_designs::{Declared, Layout, Source, Values};
use crate::data;

/// The power is measured on this many times fewer data sets.
pub const FEWER_FOR_POWER: u64 = 10;

const OF_SAMPLES: [(&str, Layout); 4] = [
    ("shallow-profile", Layout::Shallow(Values::Profile)),
    ("shallow-estimated", Layout::Shallow(Values::EstimatedCounts)),
    ("strata", Layout::Batches(Declared::Strata)),
    ("numbered-batches", Layout::Batches(Declared::Numbers)),
];
const OF_SERIES: [(&str, Layout); 5] = [
    ("two-periods", Layout::Periods(&[0.5])),
    ("unequal-periods", Layout::Periods(&[0.3])),
    ("four-periods", Layout::Periods(&[0.25, 0.5, 0.75])),
    ("trend", Layout::Trend),
    ("subjects-in-strata", Layout::SubjectsInBatches),
];

pub fn run(args: &Args) -> Result<()> {
    let mut rates = Rates::new(args);
    for (study, folder) in data::real_studies(args.data.as_deref()) {
        let layouts = if study == "feeding" { &OF_SERIES[..] } else { &OF_SAMPLES };
        for &(design, layout) in layouts {
            let name = format!("real/{study}/{design}");
            if !args.wants(&name) {
                continue;
            }
            let source = load(&folder, study == "feeding")?;
            rates.report(&name, |_, has_effect, seed| layout.draw(&source, has_effect, seed))?;
        }
    }
    Ok(())
}

/// A table with a column for each method.
pub struct Rates<'a> {
    /// Until it has been printed.
    header: Option<String>,
    methods: Vec<Method>,
    args: &'a Args,
}

impl<'a> Rates<'a> {
    pub fn new(args: &'a Args) -> Self {
        // With forests of one size, RFtest and the omnibus test grow them once.
        let smaller = |(name, method): (_, Method)| {
            (format!("{name:>10}"), method.with_trees(args.omnibus_trees))
        };
        let (header, methods) = data::methods().into_iter().map(smaller).unzip();
        Self { header: Some(header), methods, args }
    }

    /// Prints the level and the power. `draw` is given a data set's number, and whether it has an effect.
    pub fn report(
        &mut self,
        name: &str,
        draw: impl Fn(u64, bool, Seed) -> Result<Study> + Sync,
    ) -> Result<()> {
        if let Some(header) = self.header.take() {
            say!("{:<44}{header}", "")?;
        }
        let (seed, sets) = (Seed::DEFAULT.purpose(name), self.args.replicates);
        say!("{name:<44}{}", self.rates(|set, seed| draw(set, false, seed), sets, seed)?)?;
        let power = self.rates(
            |set, seed| draw(set, true, seed),
            sets.div_ceil(FEWER_FOR_POWER),
            seed.purpose("power"),
        )?;
        Ok(say!("{:<44}{power}", "  power")?)
    }

    /// For each method, the proportion rejected of those studies that it takes. A dash
    /// stands for a method that refuses most of them.
    fn rates(
        &self,
        draw: impl Fn(u64, Seed) -> Result<Study> + Sync,
        sets: u64,
        seed: Seed,
    ) -> Result<String> {
        let decide = |set| {
            let seed = seed.child(set);
            // Chance may put all subjects in one group.
            let draw = |attempt| draw(set, seed.purpose("data").child(attempt));
            let study = (1..5).fold(draw(0), |study, attempt| study.or_else(|_| draw(attempt)))?;
            let plan = Plan { permutations: self.args.permutations, seed, ..Plan::default() };
            Ok(rejects_each(
                &study,
                &self.methods,
                &Settings { plan, ..Settings::default() },
                LEVEL,
            ))
        };
        let decisions = (0..sets).into_par_iter().map(decide).collect::<Result<Vec<_>>>()?;
        let rate = |method: usize| {
            let taken = Vec::from_iter(decisions.iter().flat_map(|row| &row[method]));
            let rate =
                taken.iter().filter(|rejects| ***rejects).count() as f64 / taken.len() as f64;
            match 2 * taken.len() > decisions.len() {
                true => format!("{rate:>10.3}"),
                false => format!("{:>10}", "-"),
            }
        };
        Ok((0..self.methods.len()).map(rate).collect())
    }
}

pub fn load(folder: &Path, is_series: bool) -> Result<Source> {
    let dataset = data::load(folder, "table.tsv")?;
    if !is_series {
        return Ok(Source { table: dataset.table, tree: dataset.tree, series: Vec::new() });
    }
    let metadata = dataset.metadata.context("the series have no metadata.tsv")?;
    let (days, mut series) =
        (metadata.factor("day")?, metadata.factor("subject")?.partition().members());
    for samples in &mut series {
        samples.sort_by_key(|&sample| days.label(sample).parse::<u32>().ok());
    }
    Ok(Source {
        tree: Some(balanced_tree(dataset.table.features())?),
        table: dataset.table,
        series,
    })
}

/// A stand-in that lets aMiSPU take a study that has no tree.
fn balanced_tree(tips: &[String]) -> Result<Tree> {
    let labels = std::iter::repeat_n(String::new(), tips.len() - 1).chain(tips.iter().cloned());
    let node = |(place, label): (usize, String)| Node {
        parent: place.checked_sub(1).map(|place| place / 2),
        length: Some(1.0),
        label,
        ..Node::default()
    };
    Ok(Tree::new(labels.enumerate().map(node).collect())?)
}

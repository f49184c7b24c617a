//! How often whole analyses, with default settings, reject a true null hypothesis.

mod real;
mod real_designs;
mod real_networks;
mod real_pairs;

use std::path::PathBuf;

use anyhow::Result;
use rand::seq::SliceRandom;
use ratiomics_core::{Factor, Outcome, Scenario, Seed, Variable};
use ratiomics_omnibus::{Method, Preparation, Rarefy, Settings, Study};
use ratiomics_permute::{NullHypothesis, Plan, Terms};
use ratiomics_rftest::ForestOptions;
use ratiomics_simulate::{
    Confounding, Hypothesis, Lineages, Resampled, Resampling, Signal, Simulated, Structure,
    StructuredNull, Synthetic, SyntheticKind, Taxa, Template,
};
use ratiomics_transform::{closure, thin};
use rayon::prelude::*;

use crate::data::{self, study_of};

const LEVEL: f64 = 0.05;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the rows whose names contain one of these, such as forest/, /design- or real/
    filters: Vec<String>,
    /// Data sets for each row
    #[arg(long, default_value_t = 2000)]
    replicates: u64,
    /// Relabellings for each test
    #[arg(long, default_value_t = 199)]
    permutations: usize,
    /// Trees in each forest of the omnibus test, and on real tables of RFtest too
    #[arg(long, default_value_t = ForestOptions::default().trees)]
    omnibus_trees: usize,
    /// Folder with the table.tsv and tree.nwk that RFtest's scenarios resample [default: the throat study]
    #[arg(long, value_name = "DIR")]
    template: Option<PathBuf>,
    /// Folder with the real studies ibd, gut_standin and feeding [default: only the throat study]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Args {
    fn wants(&self, row: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| row.contains(filter))
    }
}

/// One way to draw data, and the departures from the defaults in analysing them.
struct Setting<'a> {
    name: String,
    draw: Box<dyn Fn(Seed) -> Result<Study> + Sync + 'a>,
    rarefy: Rarefy,
    /// Whether to use the covariate null of the RFtest paper.
    is_unrefitted: bool,
}

impl<'a> Setting<'a> {
    fn new(name: impl Into<String>, draw: impl Fn(Seed) -> Result<Study> + Sync + 'a) -> Self {
        Self { name: name.into(), draw: Box::new(draw), rarefy: Rarefy::Auto, is_unrefitted: false }
    }

    fn of(name: impl Into<String>, scenario: impl Scenario<Data = Simulated> + 'a) -> Self {
        Self::new(name, move |seed| study_of(scenario.generate(seed).0))
    }

    fn rejects(&self, method: &Method, plan: Plan) -> Result<bool> {
        let study = (self.draw)(plan.seed.purpose("data"))?;
        let mut preparation = Preparation::new(
            &study,
            method,
            &Settings { plan, rarefy: self.rarefy, ..Settings::default() },
        )?;
        if self.is_unrefitted
            && let NullHypothesis::Refitted(model) = preparation.study.hypothesis(Terms::Linear)?
        {
            preparation.hypothesis = NullHypothesis::Unrefitted(model);
        }
        Ok(preparation.rejects(method, &plan, LEVEL)?)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let margin = 2.576 * (LEVEL * (1.0 - LEVEL) / args.replicates as f64).sqrt();
    say!(
        "A test at level {LEVEL} lies within {:.4} to {:.4} 99 times in 100.",
        LEVEL - margin,
        LEVEL + margin
    )?;
    let throat = data::template(&data::throat())?;
    let template = args.template.as_deref().map_or(Ok(throat.clone()), data::template)?;
    let settings =
        Vec::from_iter([designs()?, depths(&throat), covariates(&template)?].into_iter().flatten());

    let forest = ForestOptions { trees: args.omnibus_trees, ..Default::default() };
    let mut methods = data::methods(Method::Omnibus { forest });
    for (label, method) in &methods {
        for setting in &settings {
            let name = format!("{label}/{}", setting.name);
            if (*label == "forest" || !setting.is_unrefitted) && args.wants(&name) {
                say!("{name:<48}{}", rate(setting, method, Seed::DEFAULT.purpose(&name), args)?)?;
            }
        }
    }

    // With forests of one size, the two tests share them.
    for (_, method) in &mut methods {
        if let Method::Forest(options) = method {
            options.forest = forest;
        }
    }
    real::run(args, &methods)?;
    real_networks::run(args)
}

/// The share rejected among the data sets that the method accepts.
fn rate(setting: &Setting, method: &Method, seed: Seed, args: &Args) -> Result<String> {
    let plan = |replicate| Plan {
        permutations: args.permutations,
        seed: seed.child(replicate),
        ..Plan::default()
    };
    let results: Vec<_> = (0..args.replicates)
        .into_par_iter()
        .map(|replicate| setting.rejects(method, plan(replicate)))
        .collect();
    let (decided, refused): (Vec<_>, Vec<_>) = results.into_iter().partition(Result::is_ok);
    let rate =
        decided.iter().flatten().filter(|&&rejects| rejects).count() as f64 / decided.len() as f64;
    Ok(match refused.first() {
        Some(Err(error)) if decided.is_empty() => format!("refused: {error}"),
        Some(Err(error)) => format!("{rate:.4}  ({} refused: {error})", refused.len()),
        _ => format!("{rate:.4}"),
    })
}

fn designs() -> Result<Vec<Setting<'static>>> {
    let mut settings = vec![Setting::of(
        "scenario-4",
        Synthetic::new(SyntheticKind::SparseShift, 50, [20, 60], Hypothesis::Null)?,
    )];
    for (name, structure) in [
        ("free", Structure::Free),
        ("strata", Structure::Strata),
        ("subjects", Structure::Subjects),
        ("mixed-subjects", Structure::MixedSubjects),
        ("confounded", Structure::Confounded),
        ("depth", Structure::UnequalDepth),
    ] {
        let null = StructuredNull::new(structure, 40)?;
        settings.push(Setting::of(format!("design-{name}/binary"), null));
        settings.push(Setting::of(format!("design-{name}/continuous"), null.continuous()));
    }
    Ok(settings)
}

fn depths(throat: &Template) -> Vec<Setting<'_>> {
    let mut settings = Vec::new();
    for (guard, rarefy) in [("thinned", Rarefy::Auto), ("unguarded", Rarefy::Never)] {
        for factor in [2.0, 5.0] {
            let draw = move |seed| one_group_thinned(throat, factor, seed);
            settings.push(Setting { rarefy, ..Setting::new(format!("{guard}-{factor}x"), draw) });
        }
        let shares = move |seed| {
            let study = one_group_thinned(throat, 5.0, seed)?;
            let table = study.table().with_values(closure(study.table())?)?;
            Ok(Study::new(table, study.outcome().clone())?.with_tree(study.tree().cloned())?)
        };
        settings.push(Setting { rarefy, ..Setting::new(format!("{guard}-shares"), shares) });
    }
    settings
}

/// Splits the samples in two at random, and divides the depth of one half by `factor`.
fn one_group_thinned(template: &Template, factor: f64, seed: Seed) -> Result<Study> {
    let table = template.table();
    let mut shallow = Vec::from_iter((0..table.samples().len()).map(|sample| sample % 2 == 0));
    shallow.shuffle(&mut seed.generator());
    let depths = table.depths().into_iter().zip(&shallow);
    let depths =
        depths.map(|(depth, &shallow)| if shallow { depth / factor } else { depth } as u64);
    let thinned = thin(table, &Vec::from_iter(depths), seed)?;
    let groups = Factor::new(shallow.iter().map(bool::to_string));
    Ok(Study::new(thinned, Outcome::new(Variable::Categorical(groups))?)?
        .with_tree(Some(template.tree().clone()))?)
}

/// The RFtest paper's Table 1, harder covariates, and power in the presence of a confounder.
fn covariates(template: &Template) -> Result<Vec<Setting<'_>>> {
    let (Lineages { a, w, .. }, mut settings) = (template.lineages(), Vec::new());
    for (kind, is_binary, effect) in [("binary", true, 3.0), ("continuous", false, 1.0)] {
        let scenario = |settings| Resampled::new(template, Resampling { is_binary, ..settings });
        for (name, confounding) in [
            ("none", None),
            ("independent", Some(Confounding::Independent)),
            ("confounded", Some(Confounding::Lineage(a))),
            ("strong", Some(Confounding::Strong(a))),
            ("curved", Some(Confounding::Curved(a))),
        ] {
            settings.push(Setting::of(
                format!("covariate-{name}/{kind}"),
                scenario(Resampling { confounding, ..Default::default() })?,
            ));
        }
        let (signal, confounding) =
            (Signal::Linear(Taxa::Lineage(w)), Some(Confounding::Strong(a)));
        let power = scenario(Resampling { signal, effect, confounding, ..Default::default() })?;
        for (name, is_unrefitted) in [("refitted", false), ("published", true)] {
            settings.push(Setting {
                is_unrefitted,
                ..Setting::of(format!("power-{name}/{kind}"), power)
            });
        }
    }
    Ok(settings)
}

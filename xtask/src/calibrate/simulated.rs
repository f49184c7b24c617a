//! The rate of false positives of every test on simulated studies.

use anyhow::Result;
use rand::seq::SliceRandom;
use ratiomics_core::{Factor, Outcome, Scenario, Seed, Variable};
use ratiomics_io::Dataset;
use ratiomics_omnibus::{Method, MethodName, Preparation, Rarefy, Settings, Study};
use ratiomics_permute::{Plan, Terms};
use ratiomics_simulate::{
    Confounding, Hypothesis, Lineages, Resampled, Resampling, Signal, Structure, StructuredNull,
    Synthetic, SyntheticKind, Taxa, Template,
};
use ratiomics_transform::{closure, rarefy_each};
use rayon::prelude::*;

use super::args::{Args, LEVEL};
use crate::data::{self, study_of};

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

    fn of(name: impl Into<String>, scenario: impl Scenario<Data = Dataset> + 'a) -> Self {
        Self::new(name, move |seed| study_of(scenario.generate(seed).0))
    }

    fn rejects(&self, method: &Method, plan: Plan) -> Result<bool> {
        let study = (self.draw)(plan.seed.purpose("data"))?;
        let mut preparation = Preparation::new(
            &study,
            method,
            &Settings { plan, rarefy: self.rarefy, ..Settings::default() },
        )?;
        if self.is_unrefitted {
            preparation.hypothesis = preparation.study.hypothesis(Terms::Linear)?.unrefitted();
        }
        Ok(preparation.rejects(method, &plan, LEVEL)?)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let throat = data::template(&data::throat())?;
    let template = args.template.as_deref().map_or(Ok(throat.clone()), data::template)?;
    let settings =
        Vec::from_iter([designs()?, depths(&throat), covariates(&template)?].into_iter().flatten());
    for (label, mut method) in data::methods() {
        if method.name() == MethodName::Omnibus {
            method = method.with_trees(args.omnibus_trees);
        }
        for setting in &settings {
            let name = format!("{label}/{}", setting.name);
            if (label == "forest" || !setting.is_unrefitted) && args.wants(&name) {
                say!("{name:<48}{}", rate(setting, &method, Seed::DEFAULT.purpose(&name), args)?)?;
            }
        }
    }
    Ok(())
}

/// The proportion rejected among the data sets that the method accepts.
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
            let draw = move |seed| one_group_rarefied(throat, factor, seed);
            settings.push(Setting { rarefy, ..Setting::new(format!("{guard}-{factor}x"), draw) });
        }
        let proportions = move |seed| {
            let study = one_group_rarefied(throat, 5.0, seed)?;
            let table = study.table().with_values(closure(study.table())?)?;
            Ok(Study::new(table, study.outcome().clone())?.with_tree(study.tree().cloned())?)
        };
        settings.push(Setting { rarefy, ..Setting::new(format!("{guard}-shares"), proportions) });
    }
    settings
}

/// Splits the samples in two at random, and divides the depth of one half by `factor`.
fn one_group_rarefied(template: &Template, factor: f64, seed: Seed) -> Result<Study> {
    let table = template.table();
    let mut shallow = Vec::from_iter((0..table.samples().len()).map(|sample| sample % 2 == 0));
    shallow.shuffle(&mut seed.generator());
    let depths = table.depths().into_iter().zip(&shallow);
    let depths =
        depths.map(|(depth, &shallow)| if shallow { depth / factor } else { depth } as u64);
    let rarefied = rarefy_each(table, &Vec::from_iter(depths), seed)?;
    let groups = Factor::new(shallow.iter().map(bool::to_string));
    Ok(Study::new(rarefied, Outcome::new(Variable::Categorical(groups))?)?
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

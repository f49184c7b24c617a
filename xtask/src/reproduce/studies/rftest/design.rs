//! The paper's section 3.1.1: one choice within RFtest at a time, on S1 with a binary outcome.

use anyhow::{Context, Result};
use ratiomics_core::summary;
use ratiomics_distance::Branches;
use ratiomics_evaluate::wilcoxon;
use ratiomics_forest::{Features, Forest, Response};
use ratiomics_omnibus::{Method, Preparation, Settings, Study, rejects};
use ratiomics_rftest::{ErrorRate, ForestStatistic, Options, Prepared};
use ratiomics_simulate::{Resampling, Signal};
use ratiomics_transform::Prevalence;

use super::super::decisions::LEVEL;
use super::power::{dense_signals, difference, effects, name};
use super::setup::draw;
use crate::reproduce::lab::{Lab, Record, column};
use crate::reproduce::report::{Report, Value};

/// The forests on the observed labels whose errors are compared.
const RERUNS: u64 = 10;

#[derive(Clone, Copy)]
enum Choice {
    Error(ErrorRate),
    HardVotes,
    Prevalence(f64),
    /// A proportion of the OTUs.
    Mtry(f64),
    Trees(usize),
}

/// The default keeps OTUs in 4% of the samples, and draws about 3% of their number.
const CHOICES: [(&str, Choice); 11] = [
    ("training error", Choice::Error(ErrorRate::Training)),
    (".632 error", Choice::Error(ErrorRate::Point632)),
    (".632+ error", Choice::Error(ErrorRate::Point632Plus)),
    ("hard votes", Choice::HardVotes),
    ("prevalence 2%", Choice::Prevalence(0.02)),
    ("prevalence 10%", Choice::Prevalence(0.1)),
    ("prevalence 20%", Choice::Prevalence(0.2)),
    ("candidates 0.5%", Choice::Mtry(0.005)),
    ("candidates 10%", Choice::Mtry(0.1)),
    ("100 trees", Choice::Trees(100)),
    ("1000 trees", Choice::Trees(1000)),
];

pub fn design(lab: &Lab) -> Result<Report> {
    let (mut report, pool) =
        (Report::new(&["signal", "effect", "choice"], &["power"]), lab.inputs.pool()?);
    report.on(&pool.label);
    let replicates = lab.pick(2, 100, 1000);
    for (signal, taxa) in dense_signals(pool.data.lineages().a).into_iter().take(lab.pick(1, 1, 2))
    {
        for effect in effects(lab, true) {
            let scenario =
                Resampling { signal: Signal::Linear(taxa), effect, ..Default::default() };
            let run =
                |label: &str, measure: &(dyn Fn(&Study, Settings) -> Result<Record> + Sync)| {
                    lab.replicates(
                        &format!("rf-design/{}/{label}", name(&scenario)),
                        replicates,
                        |one| {
                            let (study, settings) = draw(lab, scenario, one)?;
                            measure(&study, settings)
                        },
                    )
                };
            let effect = effect.to_string();
            let mut add = |choice: &str, measure, value, published| {
                report.add(&[signal, &effect, choice], "forest", measure, value, published)
            };

            let default = run("default", &beside_shortcut)?;
            let decisions = |name| {
                Vec::from_iter(column(&default, name).iter().map(|&p| f64::from(p <= LEVEL)))
            };
            let (baseline, mut others) =
                (decisions("p"), vec![("Wilcoxon shortcut", decisions("wilcoxon"))]);
            for (label, choice) in CHOICES {
                others.push((
                    label,
                    column(
                        &run(label, &|study, settings| choice.test(study, settings))?,
                        "rejects",
                    ),
                ));
            }
            add("default", "power", Value::rate(&baseline), None);
            for (label, own) in others {
                add(label, "power", Value::rate(&own), None);
                add(label, "gain_over_default", difference(&own, &baseline), None);
            }
            let [full, shortcut] =
                ["p", "wilcoxon"].map(|name| summary::ranks(&column(&default, name)));
            let correlation = (full.len() > 2).then(|| summary::correlation(&full, &shortcut));
            add(
                "Wilcoxon shortcut",
                "spearman_of_p_values",
                Value { replicates: full.len(), ..Value::single(correlation) },
                None,
            );
            add(
                "default",
                "null_over_rerun_variance",
                Value::median(&column(&default, "variance ratio")),
                Some(10.0),
            );
        }
    }
    Ok(report)
}

impl Choice {
    fn test(self, study: &Study, mut settings: Settings) -> Result<Record> {
        let (mut options, otus) = (Options::default(), study.table().features().len() as f64);
        match self {
            Self::Error(error) => options.error = error,
            Self::HardVotes => options.hard_votes = true,
            Self::Prevalence(proportion) => {
                settings.min_prevalence = Some(Prevalence::new(proportion)?)
            }
            Self::Mtry(proportion) => {
                options.forest.mtry = Some((proportion * otus).ceil() as usize)
            }
            Self::Trees(trees) => options.forest.trees = trees,
        }
        let mut record = Record::default();
        record.set("rejects", rejects(study, &Method::Forest(options), &settings, LEVEL)?);
        Ok(record)
    }
}

/// The whole default test, the Wilcoxon test of one forest's out-of-bag probabilities, and how much
/// more the error varies between permutations than between runs.
fn beside_shortcut(study: &Study, settings: Settings) -> Result<Record> {
    let (options, mut record) = (Options::default(), Record::default());
    let Preparation { study, hypothesis, .. } =
        Preparation::new(study, &Method::Forest(options), &settings)?;
    let prepared = Prepared::new(study.table(), study.tree(), &options)?;
    let statistic = ForestStatistic::new(&prepared, settings.plan.seed).averaged();
    let null = hypothesis.test_outcomes(statistic)?.run(&settings.plan)?;
    record.set("p", null.p_value(0).get());

    let classes = study.outcome().variable().partition();
    let features = Features::new(
        &Branches::new(study.table(), prepared.tree().context("no tree")?)?.abundances,
    )?;
    let fit = |run| {
        Forest::fit(
            &features,
            &Response::probability(&classes),
            &options.forest,
            settings.plan.seed.purpose("rerun").child(run),
        )
    };
    let forests: Vec<_> = (0..RERUNS).map(fit).collect::<Result<_, _>>()?;
    let errors = Vec::from_iter(forests.iter().filter_map(|forest| forest.errors().out_of_bag));
    record.set(
        "variance ratio",
        (summary::standard_deviation(&null.null_values(0)) / summary::standard_deviation(&errors))
            .powi(2),
    );

    let (predictions, members) = (forests[0].out_of_bag_predictions(), classes.members());
    let scores = |class: usize| {
        Vec::from_iter(members[class].iter().filter_map(|&i| Some(predictions[i].as_ref()?[1])))
    };
    record.set("wilcoxon", wilcoxon(&scores(1), &scores(0)).map_or(1.0, |test| test.p_greater));
    Ok(record)
}

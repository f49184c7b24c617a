//! RFtest with one of its choices changed.

use std::time::Instant;

use anyhow::{Context, Result};
use ratiomics_core::summary;
use ratiomics_distance::Branches;
use ratiomics_evaluate::wilcoxon;
use ratiomics_forest::{Features, Forest, Response};
use ratiomics_omnibus::{Method, Preparation, Settings, Study, rejects};
use ratiomics_permute::{NullDistribution, Plan};
use ratiomics_rftest::{ErrorRate, ForestStatistic, Options, Prepared};
use ratiomics_transform::Prevalence;

use crate::reproduce::lab::Record;
use crate::reproduce::table::LEVEL;

/// The forests whose errors give a variance.
const FORESTS: usize = 16;

#[derive(Clone, Copy)]
pub enum Choice {
    Error(ErrorRate),
    HardVotes,
    Prevalence(f64),
    /// A proportion of the OTUs.
    Mtry(f64),
    Trees(usize),
}

impl Choice {
    fn apply(self, study: &Study, settings: &mut Settings) -> Result<Options> {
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
        Ok(options)
    }

    pub fn test(self, study: &Study, mut settings: Settings) -> Result<Record> {
        let (method, mut record) =
            (Method::Forest(self.apply(study, &mut settings)?), Record::default());
        record.set("rejects", rejects(study, &method, &settings, LEVEL)?);
        Ok(record)
    }

    /// The time of some forests, and the variance of their error between permutations and between runs.
    pub fn costs(self, study: &Study, mut settings: Settings) -> Result<Record> {
        let (options, mut record) = (self.apply(study, &mut settings)?, Record::default());
        let (trial, start) = (Trial::new(study, options, &settings)?, Instant::now());
        let null = trial.null(&Plan { permutations: FORESTS, ..settings.plan })?.null_values(0);
        record.set("seconds", start.elapsed().as_secs_f64());

        let forests = trial.forests(FORESTS, &settings.plan)?;
        let reruns = Vec::from_iter(forests.iter().filter_map(|forest| forest.errors().out_of_bag));
        let [null, reruns] =
            [null, reruns].map(|errors| summary::standard_deviation(&errors).powi(2));
        record.set("null", null);
        record.set("reruns", reruns);
        record.set("ratio", null / reruns);
        Ok(record)
    }
}

/// The p-values of the default test, and of the Wilcoxon test of one forest's out-of-bag probabilities.
pub fn beside_shortcut(study: &Study, settings: Settings) -> Result<Record> {
    let (trial, mut record) =
        (Trial::new(study, Options::default(), &settings)?, Record::default());
    record.set("p", trial.null(&settings.plan)?.p_value(0).get());

    let forest = trial.forests(1, &settings.plan)?.remove(0);
    let (predictions, members) = (
        forest.out_of_bag_predictions(),
        trial.preparation.study.outcome().variable().partition().members(),
    );
    let scores = |class: usize| {
        Vec::from_iter(members[class].iter().filter_map(|&i| Some(predictions[i].as_ref()?[1])))
    };
    record.set("wilcoxon", wilcoxon(&scores(1), &scores(0)).map_or(1.0, |test| test.p_greater));
    Ok(record)
}

/// A study that is ready for RFtest.
struct Trial {
    preparation: Preparation,
    prepared: Prepared,
    options: Options,
}

impl Trial {
    fn new(study: &Study, options: Options, settings: &Settings) -> Result<Self> {
        let preparation = Preparation::new(study, &Method::Forest(options), settings)?;
        let prepared =
            Prepared::new(preparation.study.table(), preparation.study.tree(), &options)?;
        Ok(Self { preparation, prepared, options })
    }

    fn null(&self, plan: &Plan) -> Result<NullDistribution> {
        let statistic = ForestStatistic::new(&self.prepared, plan.seed).averaged();
        Ok(self.preparation.hypothesis.test_outcomes(statistic)?.run(plan)?)
    }

    /// Independent forests on the observed labels.
    fn forests(&self, count: usize, plan: &Plan) -> Result<Vec<Forest>> {
        let (study, tree) = (&self.preparation.study, self.prepared.tree().context("no tree")?);
        let features = Features::new(&Branches::new(study.table(), tree)?.abundances)?;
        let response = Response::probability(&study.outcome().variable().partition());
        let fit = |run| {
            Forest::fit(
                &features,
                &response,
                &self.options.forest,
                plan.seed.purpose("rerun").child(run),
            )
        };
        Ok((0..count as u64).map(fit).collect::<Result<_, _>>()?)
    }
}

use std::collections::{BTreeSet, HashSet};

use ratiomics_core::{Factor, Groups, Partition, Seed, Variable};
use ratiomics_dataset::{Dataset, Needs, VariableKind};
use ratiomics_omnibus::AnalysisError;
use ratiomics_transform::Prevalence;
use serde::{Deserialize, Serialize};

use super::classifier::{ClassifierName, Fitted};
use super::result::{Area, Cohort, PredictResult};
use super::unseen::Unseen;
use crate::request::usable;
use crate::words::sort_naturally;
use crate::{Context, Dropped, Error, Features, Header, OptionError, OutcomeSummary, Request};

/// Asks how well a classifier of one study predicts samples that it has not seen.
///
/// [`Request::run`] holds out each level of a column in turn, and [`PredictRequest::run_on`] takes a new cohort.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PredictRequest {
    /// The column of the groups.
    pub outcome: String,
    /// How to read it. It must come out as groups.
    pub outcome_type: Option<VariableKind>,
    /// The column of the sites or cohorts to hold out.
    pub hold_out: Option<String>,
    /// The column of the subjects. No fit sees a subject that it predicts, and the interval counts each once.
    pub subject: Option<String>,
    /// The classifier.
    pub method: ClassifierName,
    /// It uses the features in at least this proportion of its own samples; a tenth by default.
    pub min_prevalence: Prevalence,
    /// The seed of all random draws.
    pub seed: Seed,
}

impl Default for PredictRequest {
    fn default() -> Self {
        Self {
            outcome: String::new(),
            outcome_type: None,
            hold_out: None,
            subject: None,
            method: ClassifierName::default(),
            min_prevalence: Prevalence::TENTH,
            seed: Seed::DEFAULT,
        }
    }
}

impl Request for PredictRequest {
    type Output = PredictResult;

    fn needs(&self) -> Needs {
        let columns = [&self.outcome]
            .into_iter()
            .chain(&self.hold_out)
            .chain(&self.subject)
            .cloned()
            .collect();
        // Relative abundances are of all reads, in both cohorts alike.
        Needs { columns, min_prevalence: Prevalence::ANY }
    }

    fn run(&self, data: &Dataset, context: &Context) -> Result<PredictResult, Error> {
        let column = self.hold_out.as_ref().ok_or(OptionError::Invalid {
            option: "hold_out",
            rule: "is needed, unless there is a new cohort",
        })?;
        let (data, dropped) = usable(self, data)?;
        let (groups, sites, subjects) =
            (self.groups(&data)?, data.require_metadata()?.factor(column)?, self.subjects(&data)?);
        let mut levels = sites.levels().to_vec();
        sort_naturally(&mut levels);
        let (mut cohorts, mut used) = (Vec::new(), BTreeSet::new());
        for level in levels {
            let (held, mut others): (Vec<_>, Vec<_>) =
                (0..data.table.samples().len()).partition(|&sample| sites.label(sample) == level);
            let seen: HashSet<_> = held.iter().map(|&sample| subjects.codes()[sample]).collect();
            others.retain(|&sample| !seen.contains(&subjects.codes()[sample]));
            let classes = Groups::new(groups.select(&others))
                .ok()
                .filter(|own| own.factor().levels().len() == groups.levels().len());
            let classes = classes.ok_or_else(|| Error::GroupHeldOut(level.clone()))?;
            let table = data.table.select_samples(&others)?;
            let fitted = context.step("Fitting", || {
                Fitted::new(self.method, &table, classes.factor(), self.min_prevalence, self.seed)
            })?;
            let labels = held.iter().map(|&sample| Some(groups.label(sample).into())).collect();
            let unseen = Unseen {
                name: level,
                table: &data.table.select_samples(&held)?,
                labels,
                subjects: subjects.select(&held),
            };
            cohorts.push(unseen.predicted(&fitted, &groups)?);
            used.extend(fitted.used());
        }
        Ok(self.result(&data, &groups, cohorts, used, dropped))
    }
}

impl PredictRequest {
    /// Fits on `data` alone, and predicts the `new` cohort. That needs no metadata, and its samples may lack a group.
    pub fn run_on(
        &self,
        data: &Dataset,
        new: &Dataset,
        context: &Context,
    ) -> Result<PredictResult, Error> {
        OptionError::check_rules([(
            self.hold_out.is_some(),
            "hold_out",
            "cannot be given with a new cohort",
        )])?;
        let (data, mut dropped) = usable(self, data)?;
        let (groups, new) = (self.groups(&data)?, new.complete_in(&[])?);
        let fitted = context.step("Fitting", || {
            Fitted::new(self.method, &data.table, &groups, self.min_prevalence, self.seed)
        })?;
        let of_new = Dropped::of(&new);
        dropped.samples.extend(of_new.samples);
        dropped.notes.extend(of_new.notes.iter().map(|note| format!("in the new cohort, {note}")));
        let shared = new.table.samples().len() - new.table.samples_not_in(&data.table).len();
        dropped.notes.extend((shared > 0).then(|| format!("{shared} sample IDs are in both cohorts; if those are the same samples, the AUC is too high")));

        let mut labels = vec![None; new.table.samples().len()];
        if new.metadata.is_some() {
            let known = new.complete_in(std::slice::from_ref(&self.outcome))?;
            let own = known.require_metadata()?.factor(&self.outcome)?;
            // Both keep the order of the table.
            let mut known = known.table.samples().iter().enumerate().peekable();
            for (label, id) in labels.iter_mut().zip(new.table.samples()) {
                *label = known
                    .next_if(|(_, own)| *own == id)
                    .map(|(sample, _)| own.label(sample).to_owned());
            }
        }
        let subjects = if new.metadata.is_some() {
            self.subjects(&new)?
        } else {
            Partition::new(0..labels.len())
        };
        let cohort = Unseen { name: "new".into(), table: &new.table, labels, subjects }
            .predicted(&fitted, &groups)?;
        Ok(self.result(&data, &groups, vec![cohort], fitted.used(), dropped))
    }

    fn groups(&self, data: &Dataset) -> Result<Factor, Error> {
        let outcome = data.require_metadata()?.outcome(&self.outcome, self.outcome_type)?;
        Ok(outcome.groups().ok_or(AnalysisError::NeedsGroups("A classifier"))?.factor().clone())
    }

    fn subjects(&self, data: &Dataset) -> Result<Partition, Error> {
        let each = || Ok(Partition::new(data.table.samples()));
        self.subject
            .as_ref()
            .map_or_else(each, |column| Ok(data.require_metadata()?.partition(&[column])?))
    }

    fn result(
        &self,
        data: &Dataset,
        groups: &Factor,
        cohorts: Vec<Cohort>,
        used: BTreeSet<String>,
        dropped: Dropped,
    ) -> PredictResult {
        let areas = Vec::from_iter(
            cohorts.iter().filter_map(|cohort| Some((cohort.auc?, cohort.samples as f64))),
        );
        PredictResult {
            header: Header::new("predict"),
            method: self.method,
            samples: data.table.samples().len(),
            features: used.len(),
            min_prevalence: self.min_prevalence.get(),
            seed: self.seed,
            outcome: OutcomeSummary::new(&self.outcome, &Variable::Categorical(groups.clone())),
            hold_out: self.hold_out.clone(),
            auc: Area::mean(&areas),
            cohorts,
            dropped,
            used: Features::new(&Vec::from_iter(used), &data.taxonomy),
        }
    }
}

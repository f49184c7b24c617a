//! Filtering, estimating and testing.

use std::borrow::Cow;
use std::collections::BTreeSet;

use ratiomics_core::{CountTable, Covariates, Factor, Variable, pairs};
use ratiomics_dataset::{Dataset, Needs};
use ratiomics_proportion::{
    self as proportion, Analysis, Estimator, ModelFit, Networks, Permutations, Scale,
    empirical_covariance, filter_features, lowest_default_prevalence,
};
use ratiomics_transform::{Filtered, Prevalence, Reference, check_no_pseudo_count, whole_reads};
use rayon::prelude::*;

use super::request::{EstimatorName, LogRatios, ProportionalityRequest};
use super::result::{
    DifferenceCounts, Matrices, Model, Network, PathPoint, ProportionalityResult, is_significant,
};
use crate::dropped::ONLY_RARE_FEATURES;
use crate::folder::folders;
use crate::request::usable;
use crate::words::percent;
use crate::{
    Context, Dropped, Error, FALSE_DISCOVERY_RATE, Features, Header, OptionError, Request,
};

impl Request for ProportionalityRequest {
    type Output = ProportionalityResult;

    fn check(&self) -> Result<(), OptionError> {
        self.resolved_estimator()?;
        let is_out_of_range =
            self.permutations.is_some_and(|count| !(20..=1_000_000).contains(&count));
        OptionError::check_rules([(
            is_out_of_range,
            "permutations",
            "must be from 20 to 1000000",
        )])?;
        OptionError::check_reference(self.reference.as_deref(), self.transform == LogRatios::Alr)
    }

    fn needs(&self) -> Needs {
        Needs {
            columns: self
                .by
                .iter()
                .chain(&self.subject)
                .cloned()
                .chain(self.adjusted_for())
                .collect(),
            min_prevalence: self.min_prevalence.unwrap_or_else(lowest_default_prevalence),
        }
    }

    fn folders(&self, data: &Dataset) -> Result<Vec<String>, Error> {
        let groups = factor(&usable(self, data)?.0, &self.by)?;
        Ok(folders(BTreeSet::from_iter(groups.iter().flat_map(Factor::levels))))
    }

    fn run(&self, data: &Dataset, context: &Context) -> Result<ProportionalityResult, Error> {
        let (data, mut dropped) = usable(self, data)?;
        let (groups, subjects) = (factor(&data, &self.by)?, factor(&data, &self.subject)?);
        let covariates = self.covariates(&data, subjects.as_ref(), &mut dropped.notes)?;
        let estimator = self.resolved_estimator()?;
        // Rare features have zeros, so nothing was added to a table that has lost some.
        if data.rare_features.is_empty() {
            check_no_pseudo_count(&data.table)?;
        }
        let reads = match estimator {
            Estimator::Empirical => Cow::Borrowed(&data.table),
            _ => whole_reads(&data.table, self.seed)?,
        };
        let (filtered, prevalence) = filter_features(&reads, groups.as_ref(), self.min_prevalence)?;
        record_filter(&mut dropped, &data.table, &filtered, groups.as_ref(), prevalence);
        let Filtered { table, samples, .. } = filtered;
        let groups = groups.map(|groups| groups.select(&samples));
        let subjects = subjects.map(|subjects| subjects.partition().select(&samples));
        let covariates = covariates.map(|covariates| covariates.select(&samples));

        let rule = self.reference.as_deref().map_or(Reference::MostStable, Reference::Named);
        let reference =
            (self.transform == LogRatios::Alr).then(|| rule.find(&table)).transpose()?;
        let scale = reference.map_or(Scale::Clr, |reference| Scale::Alr { reference });
        let (&Context { progress, memory }, seed) = (context, self.seed);
        let permutations = Permutations {
            subjects: subjects.as_ref(),
            covariates: covariates.as_ref(),
            count: self.permutations,
            seed,
            progress,
        };
        let Networks { groups, differences } =
            Analysis { estimator, scale, groups: groups.as_ref(), permutations, memory }
                .run(&table)?;

        let mut folders = folders(groups.iter().flat_map(|network| &network.name)).into_iter();
        let tabulate =
            |network| self.tabulate(network, folders.next().unwrap_or_default(), &table, scale);
        let groups: Vec<_> =
            context.step("Ranking the pairs", || groups.into_iter().map(tabulate).collect())?;
        let found = differences.iter().filter(|one| one.q_value <= FALSE_DISCOVERY_RATE).count();
        Ok(ProportionalityResult {
            header: Header::new("proportionality"),
            estimator: self.estimator,
            shrinkage: (self.estimator == EstimatorName::Model)
                .then(|| self.shrinkage.unwrap_or_default()),
            transform: self.transform,
            samples: table.samples().len(),
            features: table.features().len(),
            min_prevalence: prevalence.get(),
            seed,
            reference: reference.map(|reference| table.features()[reference].clone()),
            subjects: subjects.map(|subjects| subjects.level_count()),
            adjusted_for: self.adjusted_for(),
            dropped,
            difference_counts: (groups.len() > 1)
                .then_some(DifferenceCounts { tested: differences.len(), found }),
            groups,
            differences,
            kept: Features::new(table.features(), &data.taxonomy),
            request: self.clone(),
        })
    }
}

impl ProportionalityRequest {
    fn adjusted_for(&self) -> Vec<String> {
        [&self.covariates[..], &self.strata].concat()
    }

    /// The covariates and the strata, with a note on each that could have been read otherwise.
    fn covariates(
        &self,
        data: &Dataset,
        subjects: Option<&Factor>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Covariates>, Error> {
        let mut variables = Vec::new();
        for name in &self.covariates {
            let covariate =
                data.require_metadata()?.covariate(name, subjects.map(Factor::partition))?;
            notes.extend(covariate.note);
            variables.push((name, covariate.variable));
        }
        for name in &self.strata {
            variables.push((name, Variable::Categorical(data.require_metadata()?.factor(name)?)));
        }
        Ok((!variables.is_empty()).then(|| Covariates::new(variables)).transpose()?)
    }

    /// Lays one group's estimate out as matrices, and ranks its pairs.
    fn tabulate(
        &self,
        proportion::Network { name, samples, estimate, pairs }: proportion::Network,
        folder: String,
        table: &CountTable,
        scale: Scale,
    ) -> Result<Network, Error> {
        let metrics = estimate.covariance.on(scale)?;
        let empirical_rho = || {
            let covariance = empirical_covariance(&table.select_samples(&samples).ok()?).ok()?;
            Some(covariance.on(scale).ok()?.rho())
        };
        let matrices = Matrices {
            features: metrics.features().iter().map(|&j| table.features()[j].clone()).collect(),
            rho: metrics.rho(),
            phi: metrics.phi(),
            variation: metrics.variation(),
            empirical_rho: (self.in_full
                && estimate.model.is_some()
                && self.adjusted_for().is_empty())
            .then(empirical_rho)
            .flatten(),
        };
        let with_rho = |(j, k): (usize, usize)| (matrices.rho[(j, k)], (j as u32, k as u32));
        let mut ranking = Vec::from_iter(pairs::all(matrices.features.len()).map(with_rho));
        ranking.par_sort_by(|one, other| other.0.total_cmp(&one.0));
        let found = |is_positive| {
            pairs
                .iter()
                .filter(|pair| is_significant(pair) && pair.is_positive == is_positive)
                .count()
        };
        Ok(Network {
            group: name,
            folder,
            samples: samples.len(),
            pair_count: pairs.len(),
            positive_pairs: found(true),
            negative_pairs: found(false),
            model: estimate.model.as_ref().map(model),
            matrices,
            pairs,
            ranking: ranking.into_iter().map(|(_, cell)| cell).collect(),
        })
    }
}

fn model(fit: &ModelFit) -> Model {
    let point = |&proportion::PathPoint { penalty, edges, ebic }| PathPoint {
        penalty: penalty.get(),
        edges,
        ebic,
    };
    Model {
        iterations: fit.iterations,
        log_depth_mean: fit.depth.mean,
        log_depth_sd: fit.depth.standard_deviation,
        penalty: fit.lasso.as_ref().map(|(penalty, _)| penalty.get()),
        path: fit.path.iter().map(point).collect(),
    }
}

fn factor(data: &Dataset, column: &Option<String>) -> Result<Option<Factor>, Error> {
    column.as_ref().map(|column| Ok(data.require_metadata()?.factor(column)?)).transpose()
}

/// This filter works within groups, so its reasons name them.
fn record_filter(
    dropped: &mut Dropped,
    table: &CountTable,
    kept: &Filtered,
    groups: Option<&Factor>,
    prevalence: Prevalence,
) {
    let (absent, within) =
        (percent(1.0 - prevalence.get().max(1e-4)), groups.map_or("", |_| " of some group"));
    let reason = format!("is absent from over {absent} of the samples{within}");
    dropped.add_features(table.features_not_in(&kept.table), &reason);
    for (sample, id) in table.samples().iter().enumerate() {
        if kept.samples.binary_search(&sample).is_err() {
            let group = groups.map(|groups| format!("is in group {:?} and ", groups.label(sample)));
            dropped.add_samples([id], &(group.unwrap_or_default() + ONLY_RARE_FEATURES));
        }
    }
}

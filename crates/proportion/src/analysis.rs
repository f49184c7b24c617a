//! A whole analysis: an estimate and tests for each group, and the differences between them.

use ratiomics_core::{CountTable, DataError, Excess, Factor, Matrix, Memory, pairs};
use rayon::prelude::*;

use crate::covariates::{check_covariates, mean_model};
use crate::error::check_cancelled;
use crate::estimate::estimate_watched;
use crate::features::members_by_name;
use crate::{Estimate, Estimator, Pair, Permutations, ProportionError, Scale, Test, memory_needed};

/// What is kept of one pair in one group: two cells in each of eight matrices, its test and its rank.
const BYTES_FOR_EACH_PAIR: usize = 16 * 8 + size_of::<Pair>() + 24;
/// The same for one comparison, with room to sort them.
const BYTES_FOR_EACH_DIFFERENCE: usize = 2 * size_of::<Difference>() + size_of::<Test>();

/// How to analyse a table whose rare features have been [filtered out](crate::filter_features).
#[derive(Clone, Copy, Default)]
pub struct Analysis<'a> {
    /// How to estimate each group.
    pub estimator: Estimator,
    /// The log-ratios that ρ refers to.
    pub scale: Scale,
    /// The group of each sample, if there are groups to compare.
    pub groups: Option<&'a Factor>,
    /// The subjects, the covariates, the seed and the progress.
    pub permutations: Permutations<'a>,
    /// The memory that it may take.
    pub memory: Memory,
}

/// What an [`Analysis`] found.
#[derive(Clone, Debug)]
pub struct Networks {
    /// One for each group in the order of their names, or one for all samples.
    pub groups: Vec<Network>,
    /// Every pair of features between every two groups, largest difference first.
    pub differences: Vec<Difference>,
}

/// The proportionality within one group.
#[derive(Clone, Debug)]
pub struct Network {
    /// The group's name, if there are groups.
    pub name: Option<String>,
    /// The positions of its samples.
    pub samples: Vec<usize>,
    /// Its covariance.
    pub estimate: Estimate,
    /// Every pair of the scale's features, in [condensed order](pairs).
    pub pairs: Vec<Pair>,
}

/// How one pair's ρ differs between two groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The positions of the two groups.
    pub groups: (usize, usize),
    /// The two features, lower first.
    pub features: (usize, usize),
    /// The estimate of ρ in each group.
    pub rho: (f64, f64),
    /// From [`Permutations::test_differences`].
    pub p_value: f64,
    /// The p-value after Benjamini–Hochberg adjustment over all pairs of features and of groups.
    pub q_value: f64,
}

impl Difference {
    /// The first group's ρ less the second's.
    pub fn size(&self) -> f64 {
        self.rho.0 - self.rho.1
    }
}

impl Analysis<'_> {
    /// Estimates and tests within each group, and compares the groups.
    pub fn run(&self, table: &CountTable) -> Result<Networks, ProportionError> {
        let samples = table.samples().len();
        if let Some(subjects) = self.permutations.subjects {
            DataError::check_shape("subject labels", samples, subjects.sample_count())?;
        }
        check_covariates(self.permutations.covariates, samples)?;
        let Some(labels) = self.groups else {
            self.check_memory(table.shape(), 1)?;
            let whole = self.network(table, None, (0..samples).collect())?;
            return Ok(Networks { groups: vec![whole], differences: Vec::new() });
        };
        DataError::check_shape("group labels", samples, labels.partition().sample_count())?;
        self.check_memory(table.shape(), labels.levels().len())?;
        let network = |(level, members): (&str, _)| {
            self.network(table, Some(level.into()), members).map_err(|error| error.in_group(level))
        };
        let groups: Vec<_> =
            members_by_name(labels).into_iter().map(network).collect::<Result<_, _>>()?;
        let differences = match groups.len() {
            1 => Vec::new(),
            _ => self.differences(table, labels, &groups)?,
        };
        Ok(Networks { groups, differences })
    }

    /// One group is fitted at a time, but the results of all are kept, with their differences.
    fn check_memory(&self, shape: (usize, usize), groups: usize) -> Result<(), ProportionError> {
        let check = |groups: usize| {
            let for_each_pair = (groups as f64 - 0.5) * BYTES_FOR_EACH_PAIR as f64
                + pairs::count(groups) as f64 * BYTES_FOR_EACH_DIFFERENCE as f64;
            let bytes = memory_needed(shape) + pairs::count(shape.1) as f64 * for_each_pair;
            self.memory.check(bytes, shape, Excess::Features)
        };
        check(groups.min(2))?;
        check(groups).map_err(|excess| ProportionError::TooManyGroups {
            groups,
            features: shape.1,
            gigabytes: excess.needed / 1e9,
        })
    }

    fn network(
        &self,
        table: &CountTable,
        name: Option<String>,
        samples: Vec<usize>,
    ) -> Result<Network, ProportionError> {
        let subjects = self.permutations.subjects.map(|subjects| subjects.select(&samples));
        let covariates = self.permutations.covariates.map(|covariates| covariates.select(&samples));
        let means = mean_model(self.permutations.covariates, &samples)?;
        let permutations = Permutations {
            subjects: subjects.as_ref(),
            covariates: covariates.as_ref(),
            ..self.permutations
        };
        let analyse = || {
            check_cancelled(permutations.progress, 0)?;
            let table = table.select_samples(&samples)?;
            let estimate = estimate_watched(
                &table,
                &self.estimator,
                self.scale,
                &means,
                permutations.progress,
            )?;
            estimate.covariance.on(self.scale)?;
            let pairs = estimate.evidence.pairs_with(self.scale, &permutations)?;
            Ok((estimate, pairs))
        };
        let (estimate, pairs) = analyse().map_err(|error| match error {
            ProportionError::NoVariance(number) => {
                ProportionError::ConstantFeature(table.features()[number - 1].clone())
            }
            other => other,
        })?;
        Ok(Network { name, samples, estimate, pairs })
    }

    fn differences(
        &self,
        table: &CountTable,
        labels: &Factor,
        groups: &[Network],
    ) -> Result<Vec<Difference>, ProportionError> {
        let tests = self.permutations.test_differences(table, labels, self.scale)?;
        let features = self.scale.features(table.features().len())?;
        let rhos = groups.iter().map(|group| Ok(group.estimate.covariance.on(self.scale)?.rho()));
        let rhos: Vec<Matrix> = rhos.collect::<Result<_, ProportionError>>()?;
        let places = pairs::all(groups.len())
            .flat_map(|groups| pairs::all(features.len()).map(move |cell| (groups, cell)));
        let mut differences =
            Vec::from_iter(places.zip(tests).map(|((groups, cell), test)| Difference {
                groups,
                features: (features[cell.0], features[cell.1]),
                rho: (rhos[groups.0][cell], rhos[groups.1][cell]),
                p_value: test.p_value,
                q_value: test.q_value,
            }));
        differences.par_sort_by(|one, other| other.size().abs().total_cmp(&one.size().abs()));
        Ok(differences)
    }
}

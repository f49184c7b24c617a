//! The distances that a study can be tested on, and the tests on them.

use std::collections::HashMap;

use ratiomics_core::{CountTable, Matrix, Partition, pairs};
use ratiomics_distance::{
    Centre, DistanceError, DistanceMatrix, GroupStatistic, Kernel, Ordination, Permanova, Permdisp,
    UniFrac,
};
use ratiomics_permute::{NullDistribution, NullHypothesis, Plan, null_distribution};
use ratiomics_phylo::Tree;
use ratiomics_transform::{Prevalence, ZeroReplacement, closure};

use crate::{AnalysisError, Study};

/// A distance between samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Distance {
    /// Euclidean on centred log-ratios, after multiplicative zero replacement.
    #[default]
    Aitchison,
    /// Bray–Curtis on proportions.
    Bray,
    /// Jaccard on presence.
    Jaccard,
    /// Unweighted UniFrac.
    UniFrac,
    /// Normalised weighted UniFrac.
    WeightedUniFrac,
    /// Generalised UniFrac with α = 0.5.
    GeneralizedUniFrac,
    /// The table already holds distances: it has a feature for each sample, with the same ID.
    Given,
}

impl Distance {
    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aitchison => "aitchison",
            Self::Bray => "bray",
            Self::Jaccard => "jaccard",
            Self::UniFrac => "unifrac",
            Self::WeightedUniFrac => "weighted-unifrac",
            Self::GeneralizedUniFrac => "generalized-unifrac",
            Self::Given => "given",
        }
    }

    /// The filter that it needs. Only log-ratios suffer from rare features.
    pub fn prevalence(self) -> Prevalence {
        if self == Self::Aitchison { Prevalence::TENTH } else { Prevalence::ANY }
    }

    /// The distances between the samples of a table that has been filtered.
    pub fn matrix(
        self,
        table: &CountTable,
        tree: Option<&Tree>,
    ) -> Result<DistanceMatrix, AnalysisError> {
        let unifrac = |kind| {
            DistanceMatrix::unifrac(table, tree.ok_or(DistanceError::NeedsTree("UniFrac"))?, kind)
        };
        Ok(match self {
            Self::Aitchison => DistanceMatrix::euclidean(&clr(table)?),
            Self::Bray => DistanceMatrix::bray_curtis(&closure(table)?),
            Self::Jaccard => DistanceMatrix::jaccard(table.values()),
            Self::UniFrac => unifrac(UniFrac::Unweighted),
            Self::WeightedUniFrac => unifrac(UniFrac::Weighted),
            Self::GeneralizedUniFrac => unifrac(UniFrac::Generalized(0.5)),
            Self::Given => return given(table),
        }?)
    }

    /// The same distances in the form that PERMANOVA and ordination work on.
    pub fn kernel(self, table: &CountTable, tree: Option<&Tree>) -> Result<Kernel, AnalysisError> {
        Ok(if self == Self::Aitchison {
            Kernel::of_points(&clr(table)?)?
        } else {
            Kernel::of_distances(self.matrix(table, tree)?)
        })
    }

    fn ordination(
        self,
        table: &CountTable,
        tree: Option<&Tree>,
    ) -> Result<Ordination, AnalysisError> {
        if self == Self::Aitchison && table.features().len() < table.samples().len() {
            return Ok(Ordination::of_points(clr(table)?));
        }
        Ok(Ordination::principal(&self.matrix(table, tree)?)?)
    }
}

fn clr(table: &CountTable) -> Result<Matrix, AnalysisError> {
    if table.features().len() < 2 {
        return Err(AnalysisError::NoRatio);
    }
    Ok(ZeroReplacement::Multiplicative.apply(table)?.clr())
}

fn given(table: &CountTable) -> Result<DistanceMatrix, AnalysisError> {
    let (ids, position): (_, HashMap<_, _>) =
        (table.samples(), table.features().iter().zip(0..).collect());
    let columns = ids
        .iter()
        .map(|id| position.get(id).copied().ok_or_else(|| AnalysisError::NotSquare(id.clone())));
    let columns: Vec<usize> = columns.collect::<Result<_, _>>()?;
    let get = |i: usize, k: usize| table.values()[(i, columns[k])];
    let slack = 1e-6 * table.values().values().iter().copied().fold(0.0, f64::max);
    let flawed = (0..ids.len()).map(|i| (i, i)).find(|&(i, _)| get(i, i) > slack);
    match flawed
        .or_else(|| pairs::all(ids.len()).find(|&(i, k)| (get(i, k) - get(k, i)).abs() > slack))
    {
        Some((i, k)) => Err(AnalysisError::NotDistances(ids[i].clone(), ids[k].clone())),
        None => Ok(DistanceMatrix::new(
            ids.len(),
            pairs::all(ids.len()).map(|(i, k)| get(i, k).midpoint(get(k, i))).collect(),
        )?),
    }
}

/// A test on distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DistanceTest {
    /// Do the centres differ, or move with a number?
    Permanova,
    /// Are samples closer, by rank, within groups than between them?
    Anosim,
    /// Do the distributions differ in any way?
    Energy,
    /// Do the spreads about the spatial medians differ? The medians are refitted on each relabelling.
    Permdisp,
}

/// What a [`DistanceTest`] found.
#[derive(Clone, Debug)]
pub struct DistanceResult {
    /// The distance.
    pub distance: Distance,
    /// F, R or E under each labelling.
    pub null: NullDistribution,
    /// For PERMANOVA, the outcome's share of the variation.
    pub r_squared: Option<f64>,
    /// For PERMDISP, each group's mean distance to its centre, in the order of its partition.
    pub spreads: Option<Vec<f64>>,
}

impl DistanceTest {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Permanova => "PERMANOVA",
            Self::Anosim => "ANOSIM",
            Self::Energy => "Energy test",
            Self::Permdisp => "PERMDISP",
        }
    }

    pub(crate) fn run(
        self,
        distance: Distance,
        study: &Study,
        hypothesis: &NullHypothesis,
        plan: &Plan,
    ) -> Result<DistanceResult, AnalysisError> {
        let (table, tree, groups) = (study.table(), study.tree(), || study.groups(self.title()));
        let (mut r_squared, mut spreads) = (None, None);
        let null = match self {
            Self::Permanova => {
                let mut permanova = Permanova::new(distance.kernel(table, tree)?, study.outcome())?;
                if let Some(covariates) = study.covariates() {
                    permanova = permanova.adjusted(covariates, study.strata())?;
                }
                r_squared = Some(permanova.observed().r_squared());
                null_distribution(&permanova, hypothesis, plan)
            }
            Self::Anosim => null_distribution(
                &GroupStatistic::anosim(distance.matrix(table, tree)?, &groups()?)?,
                hypothesis,
                plan,
            ),
            Self::Energy => null_distribution(
                &GroupStatistic::energy(distance.matrix(table, tree)?, &groups()?, 1.0)?,
                hypothesis,
                plan,
            ),
            Self::Permdisp => {
                let partition: Partition = groups()?.partition().clone();
                let permdisp = Permdisp::new(
                    distance.ordination(table, tree)?,
                    &partition,
                    Centre::SpatialMedian,
                )?;
                spreads = Some(partition.means(permdisp.observed().distances.iter().copied()));
                null_distribution(&permdisp, hypothesis, plan)
            }
        }?;
        Ok(DistanceResult { distance, null, r_squared, spreads })
    }
}

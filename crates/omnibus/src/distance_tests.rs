//! PERMANOVA, ANOSIM, the energy test and PERMDISP under the design of a study.

use ratiomics_core::{Design, Partition, Statistic};
use ratiomics_distance::{
    Centre, DistanceError, DistanceMatrix, GroupStatistic, Ordination, Permanova, PermanovaTable,
    Permdisp,
};
use ratiomics_permute::{
    NullDistribution, NullHypothesis, Plan, Pooled, Subset, null_distribution,
};

use crate::explained::Explained;
use crate::{AnalysisError, Distance, Study};

const SMALLEST_ALIGNED: usize = 4;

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
        let (table, tree) = (study.table(), study.tree());
        if self == Self::Permanova {
            let (null, table) = permanova(distance, study, hypothesis, plan)?;
            return Ok(DistanceResult {
                distance,
                null,
                r_squared: Some(table.r_squared()),
                spreads: None,
            });
        }
        let groups = study.groups(self.title())?;
        let (subsets, strata) = (hypothesis.subsets(&groups)?, aligned_strata(study));
        if self == Self::Permdisp {
            let ordination = distance.ordination(table, tree)?.aligned(&strata);
            if ordination.real().column_count() == 0 {
                return Err(AnalysisError::NoDistances(distance.name()));
            }
            let permdisp = |points, groups: &Partition, blocks: &Partition| {
                Permdisp::new(points, groups, Centre::SpatialMedian)?.within(blocks)
            };
            let whole = permdisp(ordination.clone(), groups.partition(), &hypothesis.blocks())?;
            let spreads = Some(groups.partition().means(whole.observed().distances));
            drop(whole);
            let statistic =
                pooled(hypothesis, &subsets, ordination, Ordination::select, |points, subset| {
                    permdisp(points, subset.groups.partition(), &subset.blocks)
                })?;
            let null = null_distribution(&statistic, hypothesis, plan)?;
            return Ok(DistanceResult { distance, null, r_squared: None, spreads });
        }
        let distances = distance.matrix(table, tree)?.aligned(&strata);
        if distances.condensed().iter().all(|&value| value == 0.0) {
            return Err(AnalysisError::NoDistances(distance.name()));
        }
        let statistic = pooled(
            hypothesis,
            &subsets,
            distances,
            DistanceMatrix::select,
            |distances, subset| match self {
                Self::Anosim => GroupStatistic::anosim(distances, &subset.groups),
                _ => GroupStatistic::energy(distances, &subset.groups, 1.0),
            },
        )?;
        let null = null_distribution(&statistic, hypothesis, plan)?;
        Ok(DistanceResult { distance, null, r_squared: None, spreads: None })
    }
}

fn permanova(
    distance: Distance,
    study: &Study,
    hypothesis: &NullHypothesis,
    plan: &Plan,
) -> Result<(NullDistribution, PermanovaTable), AnalysisError> {
    let kernel = distance.kernel(study.table(), study.tree())?;
    let checked =
        |table: PermanovaTable| match table.explained + table.residual > 1e-12 * table.total {
            true => Ok(table),
            false => Err(AnalysisError::NoDistances(distance.name())),
        };
    if let Some(covariates) = study.covariates() {
        let permanova =
            Permanova::new(kernel, study.outcome())?.adjusted(covariates, study.strata())?;
        let table = checked(permanova.observed())?;
        return Ok((null_distribution(&permanova, hypothesis, plan)?, table));
    }
    let permanova = Explained::new(kernel, hypothesis, PermanovaTable::f_ratio);
    let table = checked(permanova.observed())?;
    Ok((null_distribution(&permanova, hypothesis, plan)?, table))
}

/// The strata whose centroids are taken out of the distances. Small ones count as one: the two
/// samples of a pair are equally far from its centroid, which would hide any difference in dispersion.
fn aligned_strata(study: &Study) -> Partition {
    let Some(strata) = study.strata() else {
        return Partition::whole(study.table().samples().len());
    };
    let own =
        |&stratum: &u32| (strata.sizes()[stratum as usize] >= SMALLEST_ALIGNED).then_some(stratum);
    Partition::new(strata.parts().iter().map(own))
}

/// Prepares a statistic on each subset of `data`, which is not copied if it is all one.
fn pooled<'a, T, S: Statistic>(
    hypothesis: &'a NullHypothesis,
    subsets: &'a [Subset],
    data: T,
    select: impl Fn(&T, &[usize]) -> T,
    prepare: impl Fn(T, &Subset) -> Result<S, DistanceError>,
) -> Result<Pooled<'a, S>, DistanceError> {
    let own = match subsets {
        [only] if only.samples.len() == hypothesis.sample_count() => vec![data],
        _ => subsets.iter().map(|subset| select(&data, &subset.samples)).collect(),
    };
    let statistics =
        subsets.iter().zip(own).map(|(subset, own)| Ok((subset, prepare(own, subset)?)));
    Ok(Pooled::new(hypothesis, statistics.collect::<Result<_, DistanceError>>()?))
}

//! PERMANOVA, ANOSIM, the energy test and PERMDISP under the design of a study.

use ratiomics_core::Partition;
use ratiomics_distance::{
    Centre, DistanceError, DistanceMatrix, GroupStatistic, Ordination, Permanova, PermanovaTable,
    Permdisp,
};
use ratiomics_permute::{NullDistribution, NullHypothesis, Plan, Subset};

use crate::{AnalysisError, Distance, Location, Study};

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
    /// Do the dispersions about the spatial medians differ? The medians are refitted on each permutation.
    Permdisp,
}

/// What a [`DistanceTest`] found.
#[derive(Clone, Debug)]
pub struct DistanceResult {
    /// The distance.
    pub distance: Distance,
    /// F, R or E under each permutation.
    pub null: NullDistribution,
    /// For PERMANOVA, the analysis of variance.
    pub table: Option<PermanovaTable>,
    /// For PERMANOVA on groups, the tests of their centres and their dispersions.
    pub location: Option<Location>,
    /// For PERMDISP, each group's mean distance to its centre, in the order of its partition.
    pub dispersions: Option<Vec<f64>>,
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
        if self == Self::Permanova {
            return permanova(distance, study, hypothesis, plan);
        }
        let (groups, strata) = (study.groups(self.title())?, aligned_strata(study));
        let (test, dispersions) = if self == Self::Permdisp {
            let points = distance.ordination(study.table(), study.tree())?.aligned(&strata);
            if points.real().column_count() == 0 {
                return Err(AnalysisError::NoDistances(distance.name()));
            }
            let permdisp =
                |points, blocks: &_| Permdisp::new(points, Centre::SpatialMedian).within(blocks);
            let observed = permdisp(points.clone(), &hypothesis.blocks())?.of(groups.partition())?;
            let mut own = of_subsets(points, strata.sample_count(), Ordination::select);
            let test = hypothesis.test_groups(|subset| permdisp(own(subset), &subset.blocks))?;
            (test, Some(groups.partition().means(observed.distances)))
        } else {
            let distances = distance.matrix(study.table(), study.tree())?.aligned(&strata);
            if distances.condensed().iter().all(|&value| value == 0.0) {
                return Err(AnalysisError::NoDistances(distance.name()));
            }
            let mut own = of_subsets(distances, strata.sample_count(), DistanceMatrix::select);
            let statistic = |subset: &Subset| match self {
                Self::Anosim => Ok::<_, DistanceError>(GroupStatistic::anosim(own(subset))),
                _ => GroupStatistic::energy(own(subset), 1.0),
            };
            (hypothesis.test_groups(statistic)?, None)
        };
        let null = test.run(plan)?;
        Ok(DistanceResult { distance, null, table: None, location: None, dispersions })
    }
}

fn permanova(
    distance: Distance,
    study: &Study,
    hypothesis: &NullHypothesis,
    plan: &Plan,
) -> Result<DistanceResult, AnalysisError> {
    let (permanova, table) = marginal(distance, study, hypothesis)?;
    let null = permanova.test(PermanovaTable::f_ratio)?.run(plan)?;
    Ok(DistanceResult {
        distance,
        null,
        table: Some(table),
        location: Location::new(distance, permanova.into_kernel(), study, hypothesis, plan)?,
        dispersions: None,
    })
}

/// PERMANOVA of the outcome after linear terms of the covariates, and its observed table.
pub(crate) fn marginal<'a>(
    distance: Distance,
    study: &Study,
    hypothesis: &'a NullHypothesis,
) -> Result<(Permanova<'a>, PermanovaTable), AnalysisError> {
    let kernel = distance.kernel(study.table(), study.tree())?;
    let permanova = match study.covariates().filter(|_| hypothesis.allows_freedman_lane()) {
        Some(covariates) => Permanova::adjusted(
            kernel,
            hypothesis.outcome(),
            covariates,
            study.strata(),
            study.subjects(),
        ),
        None => Permanova::new(kernel, hypothesis),
    }?;
    let table = permanova.observed();
    match table.explained + table.residual <= 1e-12 * table.total {
        true => Err(AnalysisError::NoDistances(distance.name())),
        false => Ok((permanova, table)),
    }
}

/// The strata whose centroids are taken out of the distances. Small ones count as one: the two
/// samples of a pair are equally far from its centroid, which would hide any difference in dispersion.
fn aligned_strata(study: &Study) -> Partition {
    let Some(strata) = study.strata() else {
        return Partition::whole(study.table().samples().len());
    };
    let own =
        |&stratum: &u32| (strata.sizes()[stratum as usize] >= SMALLEST_ALIGNED).then_some(stratum);
    Partition::new(strata.codes().iter().map(own))
}

/// Gives each subset its own `data`. One that has all `samples` is the only one, and needs no copy.
fn of_subsets<T>(
    data: T,
    samples: usize,
    select: impl Fn(&T, &[usize]) -> T,
) -> impl FnMut(&Subset) -> T {
    let mut data = Some(data);
    move |subset| match data.take_if(|_| subset.samples.len() == samples) {
        Some(whole) => whole,
        None => {
            select(data.as_ref().expect("the whole study was the only subset"), &subset.samples)
        }
    }
}

//! Do the centres of the groups differ, or their dispersions?

use ratiomics_core::{Partition, summary};
use ratiomics_distance::{Kernel, Permanova, PermanovaTable};
use ratiomics_model::Term;
use ratiomics_permute::{NullHypothesis, PValue, Plan, Terms};

use crate::rank_test::{rank_test, refined};
use crate::{AnalysisError, Distance, Study};

/// These tests only describe a result, so they need no finer p-values than this gives.
const MOST_PERMUTATIONS: usize = 999;

/// Two tests that tell a shift from a difference in dispersion, which PERMANOVA confuses in unequal groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    /// The distance.
    pub distance: Distance,
    /// For equal centres. Each subject or sample flips the sign of its own residual, and so keeps its dispersion.
    pub p_value: PValue,
    /// For equal distances to the centroids. There is none if a group has only one subject.
    pub dispersion_p_value: Option<f64>,
}

impl Location {
    /// There is none unless the outcome has groups that leave something to flip.
    pub(crate) fn new(
        distance: Distance,
        kernel: Kernel,
        study: &Study,
        hypothesis: &NullHypothesis,
        plan: &Plan,
    ) -> Result<Option<Self>, AnalysisError> {
        let outcome = study.outcome();
        let Some(groups) = outcome.groups().filter(|_| study.interaction().is_none()) else {
            return Ok(None);
        };
        let term = Term::new("outcome", outcome.variable());
        let flips = NullHypothesis::of_term(
            outcome,
            &term,
            study.covariates(),
            study.strata(),
            study.subjects(),
            Terms::Linear,
        );
        let Ok(flips) = flips else { return Ok(None) };
        let dispersions = dispersions(&kernel, groups.partition(), study.subjects());
        let dispersion_p_value =
            dispersions.map(|squares| rank_test(hypothesis, &squares, plan.seed)).transpose()?;
        let plan = Plan { permutations: plan.permutations.min(MOST_PERMUTATIONS), ..*plan };
        let permanova = Permanova::new(kernel, &flips)?;
        let p_value = refined(&plan, |plan| {
            Ok::<_, AnalysisError>(permanova.test(PermanovaTable::r_squared)?.run(plan)?)
        })?;
        Ok(Some(Self { distance, p_value, dispersion_p_value }))
    }
}

/// Each sample's squared distance to its group's centroid. Only distances between different subjects
/// enter, so that a group of few subjects does not seem tighter than it is.
fn dispersions(
    kernel: &Kernel,
    groups: &Partition,
    subjects: Option<&Partition>,
) -> Option<Vec<f64>> {
    let each = Partition::new(0..groups.sample_count());
    let own = Partition::new(subjects.unwrap_or(&each).codes().iter().zip(groups.codes()));
    let [to_group, to_own] = [groups, &own].map(|levels| kernel.squares_within(levels));
    let size = |levels: &Partition, sample: usize| levels.sizes()[levels.codes()[sample] as usize];
    let mean = |sample| {
        let others = size(groups, sample) - size(&own, sample);
        (others > 0).then(|| (to_group[sample] - to_own[sample]) / others as f64)
    };
    let means: Vec<f64> = (0..groups.sample_count()).map(mean).collect::<Option<_>>()?;
    let (of_groups, unit) =
        (groups.means(means.iter().copied()), summary::mean(&means).max(f64::MIN_POSITIVE));
    // Rounded, so that the ranks of equal distances do not follow their last digits.
    let square = |(mean, &group): (&f64, &u32)| {
        ((mean - of_groups[group as usize] / 2.0) / unit * 1e8).round()
    };
    Some(means.iter().zip(groups.codes()).map(square).collect())
}

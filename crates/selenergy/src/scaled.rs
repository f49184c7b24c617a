use ratiomics_core::{Design, Objective, Partition, Relabelling, Statistic, summary};
use ratiomics_distance::CombinedObjective;
use ratiomics_permute::{Plan, null_distribution};
use ratiomics_select::ScoredRatio;

use crate::{Prepared, SelEnergyError};

/// The paper's scaled cF: PERMANOVA F and PERMDISP F of the given ratios, each z-scored against
/// its own permutation distribution, and added.
///
/// It describes a signature and tests nothing: the ratios stay fixed, though the labels chose them.
/// There is no value if either F is the same under every relabelling.
pub fn scaled_combined_f(
    prepared: &Prepared,
    ratios: &[ScoredRatio],
    groups: &Partition,
    design: &(impl Design + ?Sized),
    plan: &Plan,
) -> Result<Option<f64>, SelEnergyError> {
    prepared.check(groups)?;
    let columns = Vec::from_iter(ratios.iter().map(|ratio| prepared.standardised(ratio)));
    let statistic = BothRatios { columns: columns.iter().map(Vec::as_slice).collect(), groups };
    let null = null_distribution(&statistic, design, plan)?;
    let z_score = |column| {
        let values = null.null_values(column);
        let (mean, deviation) = (summary::mean(&values), summary::standard_deviation(&values));
        (deviation > 1e-8 * mean.max(1.0)).then(|| (null.observed(column) - mean) / deviation)
    };
    Ok((0..2).map(z_score).sum())
}

/// PERMANOVA F and PERMDISP F of fixed columns.
struct BothRatios<'a> {
    columns: Vec<&'a [f64]>,
    groups: &'a Partition,
}

impl Statistic for BothRatios<'_> {
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.groups.sample_count()
    }

    fn width(&self) -> usize {
        2
    }

    fn evaluate(&self, batch: &[Relabelling], (): &mut (), values: &mut [f64]) {
        for (relabelling, values) in batch.iter().zip(values.as_chunks_mut().0) {
            let mut objective =
                CombinedObjective::new(&self.groups.relabelled(&relabelling.sources));
            objective.start(&self.columns);
            *values = [objective.location().f_ratio(), objective.dispersion().f_ratio()];
        }
    }
}

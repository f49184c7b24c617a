use ratiomics_core::{Objective, Partition, Statistic, StatisticError, summary};
use ratiomics_distance::CombinedObjective;
use ratiomics_permute::{NullHypothesis, Plan};
use ratiomics_select::ScoredRatio;

use crate::{Prepared, SelEnergyError};

/// The paper's scaled cF: PERMANOVA F and PERMDISP F of the given ratios, each z-scored against
/// its own permutation distribution, and added.
///
/// It describes a signature and tests nothing: the ratios stay fixed, though the labels chose them.
/// There is no value if either F is the same under every permutation.
pub fn scaled_combined_f(
    prepared: &Prepared,
    ratios: &[ScoredRatio],
    hypothesis: &NullHypothesis,
    plan: &Plan,
) -> Result<Option<f64>, SelEnergyError> {
    let columns = Vec::from_iter(ratios.iter().map(|ratio| prepared.standardised(ratio)));
    let (columns, samples) =
        (Vec::from_iter(columns.iter().map(Vec::as_slice)), prepared.sample_count());
    let statistic = |_: &_| Ok::<_, SelEnergyError>(BothRatios { columns: &columns, samples });
    let null = hypothesis.test_groups(statistic)?.run(plan)?;
    let z_score = |column| {
        let values = null.null_values(column);
        let (mean, deviation) = (summary::mean(&values), summary::standard_deviation(&values));
        (deviation > 1e-8 * mean.max(1.0)).then(|| (null.observed(column) - mean) / deviation)
    };
    Ok((0..2).map(z_score).sum())
}

/// PERMANOVA F and PERMDISP F of fixed columns.
struct BothRatios<'a> {
    columns: &'a [&'a [f64]],
    samples: usize,
}

impl Statistic for BothRatios<'_> {
    type Input = Partition;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.samples
    }

    fn width(&self) -> usize {
        2
    }

    fn evaluate(
        &self,
        batch: &[Partition],
        (): &mut (),
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        for (groups, values) in batch.iter().zip(values.as_chunks_mut().0) {
            let mut objective = CombinedObjective::new(groups);
            objective.start(self.columns);
            *values = [objective.location().f_ratio(), objective.dispersion().f_ratio()];
        }
        Ok(())
    }
}

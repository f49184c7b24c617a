//! The rank test of sequencing depth against the outcome.

use ratiomics_core::{Partition, Seed, Statistic, StatisticError, summary};
use ratiomics_model::ModelMatrix;
use ratiomics_permute::{
    Draw, NullDistribution, NullHypothesis, NullOutcome, PValue, PermuteError, Plan,
};

/// Depth counts as associated with the outcome below this p-value.
pub const LEVEL: f64 = 0.05;
const PERMUTATIONS: usize = 1999;
/// Most studies are far from the level, which these few show.
const FIRST_PERMUTATIONS: usize = 99;

/// Kruskal–Wallis or Spearman, by permutation: tables of either would ignore the design.
pub fn rank_test(
    hypothesis: &NullHypothesis,
    depths: &[f64],
    seed: Seed,
) -> Result<f64, PermuteError> {
    // Samples of equal depth leave nothing to test.
    if depths.iter().all(|&depth| depth == depths[0]) {
        return Ok(1.0);
    }
    let mut ranks = summary::ranks(depths);
    summary::centre(&mut ranks);
    let association = RankAssociation {
        ranks,
        blocks: hypothesis.blocks(),
        ranks_outcome: hypothesis.is_unadjusted(),
    };
    let plan =
        Plan { permutations: PERMUTATIONS, seed: seed.purpose("depth test"), ..Plan::default() };
    Ok(refined(&plan, |plan| hypothesis.test_outcomes(&association)?.run(plan))?.get())
}

/// The p-value of a side test, which gets all the permutations of the `plan` only if it may be significant.
pub fn refined<E>(
    plan: &Plan,
    run: impl Fn(&Plan) -> Result<NullDistribution, E>,
) -> Result<PValue, E> {
    let rough =
        run(&Plan { permutations: plan.permutations.min(FIRST_PERMUTATIONS), ..*plan })?.p_value(0);
    let is_enough = rough.get() > 4.0 * LEVEL || plan.permutations <= FIRST_PERMUTATIONS;
    Ok(if is_enough { rough } else { run(plan)?.p_value(0) })
}

/// The sum of squares of some centred ranks that an outcome explains.
struct RankAssociation {
    ranks: Vec<f64>,
    blocks: Partition,
    /// Ranking residuals would undo their adjustment.
    ranks_outcome: bool,
}

impl RankAssociation {
    fn explained(&self, outcome: &NullOutcome) -> f64 {
        let columns = match outcome {
            NullOutcome::Groups(groups) => {
                let ranks = || self.ranks.iter().copied();
                return summary::dot(&groups.sums(ranks()), &groups.means(ranks()));
            }
            NullOutcome::Numbers(values) if self.ranks_outcome => vec![summary::ranks(values)],
            _ => outcome.columns(),
        };
        let model = ModelMatrix::spanning(&self.blocks, columns);
        model.columns().iter().map(|column| summary::dot(column, &self.ranks).powi(2)).sum()
    }
}

impl Statistic for RankAssociation {
    type Input = Draw;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.ranks.len()
    }

    fn evaluate(
        &self,
        batch: &[Draw],
        (): &mut (),
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        values
            .iter_mut()
            .zip(batch)
            .for_each(|(value, draw)| *value = self.explained(&draw.outcome));
        Ok(())
    }
}

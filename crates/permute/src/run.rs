//! The ways to run a test: keeping every value, keeping counts, or only until its decision is certain.

use ratiomics_core::{Design, Relabelling, Statistic};

use crate::engine::Run;
use crate::p_value::{Tally, Ties};
use crate::{Decision, NullDistribution, PValue, PermutationTest, PermuteError, Plan, Sequential};

/// The values that [`PermutationTest::p_values`] holds at a time, unless its threads need more.
const VALUES_AT_A_TIME: usize = 1 << 20;

/// Evaluates a statistic of your own on the observed outcome and on permutations from `design`.
pub fn null_distribution(
    statistic: &impl Statistic<Input = Relabelling>,
    design: &(impl Design + ?Sized),
    plan: &Plan,
) -> Result<NullDistribution, PermuteError> {
    PermutationTest::new(statistic, design)?.run(plan)
}

impl PermutationTest<'_> {
    /// The statistic on the observed outcome and on every permutation.
    pub fn run(self, plan: &Plan) -> Result<NullDistribution, PermuteError> {
        Ok(Sequential::finish_all(vec![Sequential::new(self, plan)?], plan.progress)?.remove(0))
    }

    /// The p-values of [`PermutationTest::run`], from running counts. Its memory does not grow with
    /// the permutations, so it suits a statistic with a value for each of thousands of features.
    pub fn p_values(self, plan: &Plan) -> Result<Vec<PValue>, PermuteError> {
        let busy = self.batch_size * rayon::current_num_threads();
        let at_a_time = (VALUES_AT_A_TIME / self.width.max(1)).max(busy).max(Ties::ROWS);
        let run = Run::new(self, *plan)?;
        let (rows, mut tallies) = (run.permutations + 1, Vec::new());
        run.announce(rows);
        for first in (0..rows).step_by(at_a_time) {
            let values = run.evaluate(first..rows.min(first + at_a_time))?;
            if first == 0 {
                tallies.extend((0..run.test.width).map(|column| Tally::new(values.column(column))));
            }
            for row in values.rows() {
                tallies.iter_mut().zip(row).for_each(|(tally, &value)| tally.add(value));
            }
        }
        Ok(tallies.iter().map(|tally| tally.p_value(run.enumerated.is_some(), plan.seed)).collect())
    }

    /// Tells whether [`PermutationTest::run`] would give p ≤ `level`, from as few permutations as it
    /// can. For a statistic with several values, see [`crate::decide_combined`].
    pub fn decide(self, plan: &Plan, level: f64) -> Result<Decision, PermuteError> {
        Sequential::new(self, plan)?.decide(level)
    }
}

//! A null distribution that is evaluated row by row.

use std::ops::Range;
use std::time::{Duration, Instant};

use ratiomics_core::{DataError, Matrix, Progress, Seed};

use crate::engine::Run;
use crate::p_value::{Ties, check_probability};
use crate::{NullDistribution, PermutationTest, PermuteError, Plan};

/// The decision of a test that stopped as soon as it could.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// Whether the full test's p-value is at most the level.
    pub rejects: bool,
    /// The number of permutations after which that was certain.
    pub permutations: usize,
}

type Evaluate<'a> = Box<dyn Fn(Range<usize>) -> Result<Matrix, PermuteError> + 'a>;

/// A [`NullDistribution`] whose rows are evaluated only when a decision needs them, and then kept.
pub struct Sequential<'a> {
    evaluate: Evaluate<'a>,
    pub(super) values: Vec<f64>,
    pub(super) rows: usize,
    pub(super) width: usize,
    /// The rows that keep every thread busy.
    pub(super) wave: usize,
    pub(super) enumerated: bool,
    pub(super) seed: Seed,
}

impl From<&NullDistribution> for Sequential<'_> {
    fn from(null: &NullDistribution) -> Self {
        Self {
            evaluate: Box::new(|_| Ok(Matrix::zeros(0, 0))),
            values: null.values().values().to_vec(),
            rows: null.values().row_count(),
            width: null.values().column_count(),
            wave: 0,
            enumerated: null.enumerated,
            seed: null.seed,
        }
    }
}

impl<'a> Sequential<'a> {
    /// Checks the test, and evaluates nothing yet.
    pub fn new(test: PermutationTest<'a>, plan: &Plan<'a>) -> Result<Self, PermuteError> {
        let run = Run::new(test, *plan)?;
        Ok(Self {
            values: Vec::new(),
            rows: run.permutations + 1,
            width: run.test.width,
            wave: (run.test.batch_size * rayon::current_num_threads()).max(Ties::ROWS),
            enumerated: run.enumerated.is_some(),
            seed: plan.seed,
            evaluate: Box::new(move |rows| {
                run.announce(rows.len());
                run.evaluate(rows)
            }),
        })
    }

    /// Evaluates the remaining rows of each component, after telling `progress` how long that will take.
    pub fn finish_all(
        mut components: Vec<Self>,
        progress: &dyn Progress,
    ) -> Result<Vec<NullDistribution>, PermuteError> {
        let mut remaining = Duration::ZERO;
        for component in components.iter_mut().filter(|component| component.is_open()) {
            // The first wave is no guide, since the observed data may take longer than the rest.
            component.advance(component.wave)?;
            let start = Instant::now();
            component.advance(component.wave)?;
            remaining += start
                .elapsed()
                .mul_f64((component.rows - component.done()).div_ceil(component.wave) as f64);
        }
        progress.forecast(remaining);
        let finish = |mut component: Self| {
            component.advance(component.rows).and_then(|()| component.so_far())
        };
        components.into_iter().map(finish).collect()
    }

    /// Whether the full test gives p ≤ `level`.
    pub fn decide(&mut self, level: f64) -> Result<Decision, PermuteError> {
        let observed = self.value(0)?;
        self.decide_against(observed, level)
    }

    /// [`Sequential::decide`], but with the observed value taken from another test, whose statistic
    /// may be a less noisy version of a random one.
    pub fn decide_for(
        &mut self,
        other: &PermutationTest,
        level: f64,
    ) -> Result<Decision, PermuteError> {
        DataError::check_shape("value for each permutation", 1, other.width)?;
        self.decide_against(other.observed(self.seed)?[0], level)
    }

    fn decide_against(&mut self, observed: f64, level: f64) -> Result<Decision, PermuteError> {
        check_probability(level)?;
        DataError::check_shape("value for each relabelling", 1, self.width)?;
        if !observed.is_finite() {
            return Err(PermuteError::NotFinite { row: 0, value: observed });
        }
        self.value(0)?;
        let floor = Ties::of(self.column(0)).floor(observed);
        let (rows, mut seen, mut extreme) = (self.rows, 1, 1);
        let rejects = |extreme: usize| extreme as f64 / rows as f64 <= level;
        // Row by row, so that the answer does not depend on the size of a wave.
        while rejects(extreme) != rejects(extreme + rows - seen) {
            extreme += usize::from(self.value(seen)? >= floor);
            seen += 1;
        }
        Ok(Decision { rejects: rejects(extreme), permutations: seen - 1 })
    }

    /// The first value of a row.
    fn value(&mut self, row: usize) -> Result<f64, PermuteError> {
        while self.done() <= row {
            self.advance(self.wave)?;
        }
        Ok(self.values[row * self.width])
    }

    fn done(&self) -> usize {
        self.values.len().checked_div(self.width).unwrap_or(self.rows)
    }

    pub(super) fn is_open(&self) -> bool {
        self.done() < self.rows
    }

    pub(super) fn advance(&mut self, rows: usize) -> Result<(), PermuteError> {
        let next = (self.evaluate)(self.done()..self.rows.min(self.done() + rows))?;
        self.values.extend(next.values());
        Ok(())
    }

    pub(super) fn so_far(&self) -> Result<NullDistribution, PermuteError> {
        let values = Matrix::new(self.done(), self.width, self.values.clone())?;
        Ok(NullDistribution::new(values, self.enumerated, self.seed))
    }

    /// For each row so far, whether it is at least as extreme as the observed one.
    pub(super) fn exceedances(&self, column: usize) -> impl Iterator<Item = bool> {
        self.column(column).map(move |value| value >= self.values[column])
    }

    pub(super) fn column(&self, column: usize) -> impl Iterator<Item = f64> {
        self.values.iter().skip(column).step_by(self.width).copied()
    }
}

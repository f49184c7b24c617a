//! Tests that stop as soon as their verdict is certain. The verdict is always that of the full test.

mod bounds;

use std::ops::Range;
use std::time::{Duration, Instant};

use ratiomics_core::{DataError, Design, Matrix, Progress, Relabelling, Seed, Statistic};

use self::bounds::Bounds;
use crate::engine::Run;
use crate::null::normalised;
use crate::p_value::{Ties, check_probability};
use crate::{NullDistribution, PermuteError, Plan};

/// The verdict of a test that stopped as soon as it could.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// Whether the full test's p-value is at most the level.
    pub rejects: bool,
    /// The number of relabellings after which that was certain.
    pub permutations: usize,
}

/// Tells whether [`crate::null_distribution`] would give p ≤ `level`, from as few relabellings as it
/// can. For a statistic with several values, see [`decide_combined`].
pub fn decide(
    statistic: &impl Statistic,
    design: &(impl Design + ?Sized),
    plan: &Plan,
    level: f64,
) -> Result<Decision, PermuteError> {
    let mut null = Sequential::new(statistic, design, plan)?;
    let observed = null.value(0)?;
    null.decide_against(observed, level)
}

type Evaluate<'a> = Box<dyn Fn(Range<usize>) -> Result<Matrix, PermuteError> + 'a>;

/// A [`NullDistribution`] whose rows are evaluated only when a verdict needs them, and then kept.
pub struct Sequential<'a> {
    evaluate: Evaluate<'a>,
    values: Vec<f64>,
    rows: usize,
    width: usize,
    /// The rows that keep every thread busy.
    wave: usize,
    enumerated: bool,
    seed: Seed,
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
    pub fn new(
        statistic: impl Statistic + 'a,
        design: &'a (impl Design + ?Sized),
        plan: &Plan<'a>,
    ) -> Result<Self, PermuteError> {
        let (width, batch_size) = (statistic.width(), statistic.batch_size().max(1));
        let run = Run::new(statistic, design, *plan)?;
        Ok(Self {
            values: Vec::new(),
            rows: run.permutations + 1,
            width,
            wave: (batch_size * rayon::current_num_threads()).max(Ties::ROWS),
            enumerated: run.enumerated.is_some(),
            seed: plan.seed,
            evaluate: Box::new(move |rows| run.evaluate(rows)),
        })
    }

    /// Evaluates the remaining rows of each part, after telling `progress` how long that will take.
    pub fn finish_all(
        mut parts: Vec<Self>,
        progress: &dyn Progress,
    ) -> Result<Vec<NullDistribution>, PermuteError> {
        let mut remaining = Duration::ZERO;
        for part in parts.iter_mut().filter(|part| part.is_open()) {
            // The first wave is no guide, since the observed labelling may take longer than the rest.
            part.advance(part.wave)?;
            let start = Instant::now();
            part.advance(part.wave)?;
            remaining +=
                start.elapsed().mul_f64((part.rows - part.done()).div_ceil(part.wave) as f64);
        }
        progress.forecast(remaining);
        let finish = |mut part: Self| part.advance(part.rows).and_then(|()| part.so_far());
        parts.into_iter().map(finish).collect()
    }

    /// [`decide`], but with the observed value taken from `observed`, which may be a steadier
    /// version of a random statistic.
    pub fn decide_for<S: Statistic>(
        &mut self,
        observed: &S,
        level: f64,
    ) -> Result<Decision, PermuteError> {
        DataError::check_shape("value for each relabelling", 1, observed.width())?;
        let labelling = Relabelling::observed(observed.sample_count(), self.seed.child(0).child(0));
        let mut value = [0.0];
        observed.evaluate(&[labelling], &mut S::Scratch::default(), &mut value);
        self.decide_against(value[0], level)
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

    fn is_open(&self) -> bool {
        self.done() < self.rows
    }

    fn advance(&mut self, rows: usize) -> Result<(), PermuteError> {
        let next = (self.evaluate)(self.done()..self.rows.min(self.done() + rows))?;
        self.values.extend(next.values());
        Ok(())
    }

    fn so_far(&self) -> Result<NullDistribution, PermuteError> {
        let values = Matrix::new(self.done(), self.width, self.values.clone())?;
        Ok(NullDistribution::new(values, self.enumerated, self.seed))
    }

    /// For each row so far, whether it is at least as extreme as the observed one.
    fn exceedances(&self, column: usize) -> impl Iterator<Item = bool> {
        self.column(column).map(move |value| value >= self.values[column])
    }

    fn column(&self, column: usize) -> impl Iterator<Item = f64> {
        self.values.iter().skip(column).step_by(self.width).copied()
    }
}

/// Tells whether [`NullDistribution::combine`] of the joined `parts` would give p ≤ `level`.
///
/// It always evaluates the part that could still add most to the observed sum, and stops when no
/// values of the missing rows could change the verdict.
pub fn decide_combined(
    parts: &mut [Sequential],
    weights: &[f64],
    level: f64,
) -> Result<bool, PermuteError> {
    check_probability(level)?;
    let weights = normalised(weights, parts.iter().map(|part| part.width).sum())?;
    let key = |part: &Sequential| (part.rows, part.enumerated, part.seed);
    if parts.iter().any(|part| key(part) != key(&parts[0])) {
        return Err(PermuteError::DifferentRuns);
    }
    let rows = parts[0].rows;
    let rejects = |extreme: usize| extreme as f64 / rows as f64 <= level;
    while parts.iter().any(Sequential::is_open) {
        let bounds = Bounds::new(parts, &weights)?;
        if !rejects(bounds.fewest_extreme()) {
            return Ok(false);
        }
        if rejects(bounds.most_extreme()) {
            return Ok(true);
        }
        let part = &mut parts[bounds.most_uncertain.0];
        part.advance(part.wave)?;
    }
    let nulls: Vec<_> = parts.iter().map(Sequential::so_far).collect::<Result<_, _>>()?;
    let combined = NullDistribution::join(&Vec::from_iter(&nulls))?.combine(&weights)?;
    Ok(combined.p_value(0).get() <= level)
}

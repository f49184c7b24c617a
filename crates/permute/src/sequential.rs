//! Tests that stop as soon as their verdict is certain. The verdict is always that of the full test.

use std::ops::Range;

use ratiomics_core::{DataError, Design, Matrix, Relabelling, Seed, Statistic, summary};

use crate::engine::Run;
use crate::null::normalised;
use crate::p_value::{check_probability, tie_floor};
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
            wave: batch_size * rayon::current_num_threads(),
            enumerated: run.enumerated.is_some(),
            seed: plan.seed,
            evaluate: Box::new(move |rows| run.evaluate(rows)),
        })
    }

    /// Evaluates the remaining rows.
    pub fn finish(mut self) -> Result<NullDistribution, PermuteError> {
        self.advance(self.rows)?;
        self.so_far()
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
        let (rows, mut seen, mut extreme) = (self.rows, 1, 1);
        let rejects = |extreme: usize| extreme as f64 / rows as f64 <= level;
        // Row by row, so that the answer does not depend on the size of a wave.
        while rejects(extreme) != rejects(extreme + rows - seen) {
            extreme += usize::from(self.value(seen)? >= tie_floor(observed));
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
        let values = self.values.iter().skip(column).step_by(self.width);
        values.map(move |&value| value >= self.values[column])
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

/// What is certain about each row's sum of weight / p-value while some columns are still open.
struct Bounds {
    /// Each row's sum over the finished columns.
    known: Vec<f64>,
    /// Whether each row is at least as extreme as the observed one in every open column.
    dominates: Vec<bool>,
    open_columns: usize,
    open_weight: f64,
    /// The least and the most that the open columns can add to the observed sum.
    observed: (f64, f64),
    /// The open part that can add most, and how much.
    most_uncertain: (usize, f64),
}

impl Bounds {
    fn new(parts: &[Sequential], weights: &[f64]) -> Result<Self, PermuteError> {
        let (rows, mut weights) = (parts[0].rows, weights.iter());
        let mut bounds = Self {
            known: vec![0.0; rows],
            dominates: vec![true; rows],
            open_columns: 0,
            open_weight: 0.0,
            observed: (0.0, 0.0),
            most_uncertain: (0, -1.0),
        };
        for (place, part) in parts.iter().enumerate() {
            let columns = (0..part.width).zip(weights.by_ref());
            if part.is_open() {
                let most = columns.map(|(column, &weight)| bounds.open(part, column, weight)).sum();
                if most > bounds.most_uncertain.1 {
                    bounds.most_uncertain = (place, most);
                }
                continue;
            }
            let null = part.so_far()?;
            for (column, weight) in columns {
                let terms = null.row_p_values(column).into_iter().map(|p| weight / p);
                bounds.known.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        }
        Ok(bounds)
    }

    /// Takes an open column into account, and returns the most that it can add to the observed sum.
    fn open(&mut self, part: &Sequential, column: usize, weight: f64) -> f64 {
        let seen = part.exceedances(column).chain(std::iter::repeat(false));
        self.dominates.iter_mut().zip(seen).for_each(|(dominates, seen)| *dominates &= seen);
        let best_rank = part.exceedances(column).filter(|&exceeds| exceeds).count().max(1);
        let most = weight * part.rows as f64 / best_rank as f64;
        let values = part.values.iter().skip(column).step_by(part.width);
        let below = values.filter(|&&value| value < tie_floor(part.values[column])).count();
        self.observed.0 += weight * part.rows as f64 / (part.rows - below) as f64;
        self.observed.1 += most;
        self.open_columns += 1;
        self.open_weight += weight;
        most
    }

    /// The rows that are sure to reach the observed sum, which is one of them.
    fn fewest_extreme(&self) -> usize {
        let is_sure = |row: &usize| {
            let lead = self.known[*row] - self.known[0];
            lead + self.open_weight >= self.observed.1 || lead >= 0.0 && self.dominates[*row]
        };
        1 + (1..self.known.len()).filter(is_sure).count()
    }

    /// The most rows that could reach it together.
    ///
    /// Fewer than r rows have a rank below r in a column. So among any k rows, one has a rank of at
    /// least k / C in all C open columns, which limits what they can add to it.
    fn most_extreme(&self) -> usize {
        let bar = tie_floor(tie_floor(self.known[0] + self.observed.0));
        let gaps = summary::sorted(self.known[1..].iter().map(|known| bar - known));
        let reach = |count: usize| {
            self.open_weight * self.known.len() as f64 / count.div_ceil(self.open_columns) as f64
        };
        // The rows nearest the bar need least. Of the first n, those from `first` on all need its gap.
        let can_reach = |n: &usize| (0..*n).all(|first| gaps[first] <= reach(n - first));
        1 + Vec::from_iter(1..=gaps.len()).partition_point(can_reach)
    }
}

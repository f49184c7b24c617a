use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ratiomics_core::{DataError, Design, Matrix, Progress, Relabelling, Seed, Silent, Statistic};
use rayon::prelude::*;

use crate::{NullDistribution, PermuteError, Sequential};

/// Far more than any decision needs, and few enough to hold their values in memory.
pub(crate) const MOST_PERMUTATIONS: usize = 100_000_000;

/// How to run a permutation test.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// The number of relabellings to draw; 999 by default. A design that allows no more than this
    /// is enumerated instead.
    pub permutations: usize,
    /// Relabelling `i` draws from a stream derived from this seed and `i`.
    pub seed: Seed,
    /// Is told of each finished batch, and may cancel the test.
    pub progress: &'a dyn Progress,
}

impl Default for Plan<'_> {
    fn default() -> Self {
        Self { permutations: 999, seed: Seed::DEFAULT, progress: &Silent }
    }
}

/// Evaluates `statistic` on the observed labelling and on relabellings from `design`.
pub fn null_distribution(
    statistic: &impl Statistic,
    design: &(impl Design + ?Sized),
    plan: &Plan,
) -> Result<NullDistribution, PermuteError> {
    Ok(Sequential::finish_all(vec![Sequential::new(statistic, design, plan)?], plan.progress)?
        .remove(0))
}

/// A checked test, whose rows can be evaluated in any order. Row 0 is the observed labelling.
pub(crate) struct Run<'a, S, D: ?Sized> {
    statistic: S,
    design: &'a D,
    plan: Plan<'a>,
    pub permutations: usize,
    pub enumerated: Option<Vec<Vec<u32>>>,
}

impl<'a, S: Statistic, D: Design + ?Sized> Run<'a, S, D> {
    pub fn new(statistic: S, design: &'a D, plan: Plan<'a>) -> Result<Self, PermuteError> {
        let samples = statistic.sample_count();
        DataError::check_shape("samples in the design", samples, design.sample_count())?;
        if !(1..=MOST_PERMUTATIONS).contains(&plan.permutations) {
            return Err(PermuteError::InvalidPermutations(plan.permutations));
        }
        let enumerated = design.enumerate(plan.permutations);
        let permutations = enumerated.as_ref().map_or(plan.permutations, Vec::len);
        Ok(Self { statistic, design, plan, permutations, enumerated })
    }

    fn relabelling(&self, row: usize) -> Relabelling {
        let stream = self.plan.seed.child(row as u64);
        let seed = stream.child(0);
        let sources = match (row, &self.enumerated) {
            (0, _) => return Relabelling::observed(self.design.sample_count(), seed),
            (_, Some(all)) => all[row - 1].clone(),
            (_, None) => self.design.draw(&mut stream.generator()),
        };
        Relabelling { sources, seed }
    }

    pub fn evaluate(&self, rows: Range<usize>) -> Result<Matrix, PermuteError> {
        if rows.is_empty() {
            return Ok(Matrix::zeros(0, self.statistic.width()));
        }
        self.plan.progress.begin("Permuting", rows.len());
        let (width, batch_size) = (self.statistic.width(), self.statistic.batch_size().max(1));
        let mut values = Matrix::zeros(rows.len(), width);
        let batches = values.values_mut().chunks_mut((batch_size * width).max(1));
        let queue = Mutex::new(rows.clone().step_by(batch_size).zip(batches));
        let next_batch = || queue.lock().ok()?.next();
        let cancelled = AtomicBool::new(false);

        // One worker a thread, since scratch space can be large and rayon would make one per split.
        (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
            let mut scratch = S::Scratch::default();
            while !cancelled.load(Relaxed)
                && let Some((first, values)) = next_batch()
            {
                let batch_rows = first..rows.end.min(first + batch_size);
                let batch = Vec::from_iter(batch_rows.map(|row| self.relabelling(row)));
                self.statistic.evaluate(&batch, &mut scratch, values);
                cancelled.fetch_or(self.plan.progress.advance(batch.len()).is_break(), Relaxed);
            }
        });

        if cancelled.into_inner() {
            return Err(PermuteError::Cancelled);
        }
        match values.find(|value| !value.is_finite()) {
            Some(cell) => {
                Err(PermuteError::NotFinite { row: rows.start + cell.0, value: values[cell] })
            }
            None => Ok(values),
        }
    }
}

//! Evaluating a statistic on the permutations of its design, in parallel.

use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use ratiomics_core::{
    DataError, Design, Matrix, Progress, Relabelling, Seed, Silent, Statistic, StatisticError,
};
use rayon::prelude::*;

use crate::PermuteError;

/// Far more than any decision needs, and few enough to hold their values in memory.
const MOST_PERMUTATIONS: usize = 100_000_000;

/// How to run a permutation test.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// The number of permutations to draw; 999 by default. A design that allows no more than this
    /// is enumerated instead.
    pub permutations: usize,
    /// Permutation `i` draws from a stream derived from this seed and `i`.
    pub seed: Seed,
    /// Is told of each finished batch, and may cancel the test.
    pub progress: &'a dyn Progress,
}

impl Default for Plan<'_> {
    fn default() -> Self {
        Self { permutations: 999, seed: Seed::DEFAULT, progress: &Silent }
    }
}

/// A statistic together with the null scheme that feeds it.
///
/// A statistic of groups or of null outcomes never holds the outcome itself. It gets each one from
/// [`NullHypothesis::test_groups`](crate::NullHypothesis::test_groups) or
/// [`NullHypothesis::test_outcomes`](crate::NullHypothesis::test_outcomes), so the two cannot disagree.
pub struct PermutationTest<'a> {
    new_worker: Box<dyn NewWorker + 'a>,
    design: Box<dyn Design + 'a>,
    pub(crate) width: usize,
    pub(crate) batch_size: usize,
}

/// Evaluates batches on one thread, with its own scratch space.
type Worker<'a> = Box<dyn FnMut(Vec<Relabelling>, &mut [f64]) -> Result<(), StatisticError> + 'a>;

trait NewWorker: Sync {
    fn worker(&self) -> Worker<'_>;
}

impl<S: Statistic, F: Fn(Relabelling) -> S::Input + Sync> NewWorker for (S, F) {
    fn worker(&self) -> Worker<'_> {
        let ((statistic, input), mut scratch) = (self, S::Scratch::default());
        Box::new(move |batch, values| {
            statistic.evaluate(&Vec::from_iter(batch.into_iter().map(input)), &mut scratch, values)
        })
    }
}

impl<'a> PermutationTest<'a> {
    /// For a statistic that applies each permutation itself, as one of [`crate::from_fn`] does. The
    /// design must tell apart all samples whose outcomes differ.
    pub fn new(
        statistic: impl Statistic<Input = Relabelling> + 'a,
        design: impl Design + 'a,
    ) -> Result<Self, PermuteError> {
        Self::feeding(statistic, design, |permutation| permutation)
    }

    /// Gives the statistic the `input` of each permutation.
    pub(crate) fn feeding<S: Statistic + 'a>(
        statistic: S,
        design: impl Design + 'a,
        input: impl Fn(Relabelling) -> S::Input + Sync + 'a,
    ) -> Result<Self, PermuteError> {
        let samples = statistic.sample_count();
        DataError::check_shape("samples in the design", samples, design.sample_count())?;
        Ok(Self {
            width: statistic.width(),
            batch_size: statistic.batch_size().max(1),
            new_worker: Box::new((statistic, input)),
            design: Box::new(design),
        })
    }

    /// The statistic's values on the observed outcome.
    pub fn observed(&self, seed: Seed) -> Result<Vec<f64>, PermuteError> {
        let observed = Relabelling::observed(self.design.sample_count(), seed.child(0).child(0));
        let mut values = vec![0.0; self.width];
        self.new_worker.worker()(vec![observed], &mut values)
            .map_err(PermuteError::of_statistic)?;
        Ok(values)
    }
}

/// A test with its plan, whose rows can be evaluated in any order. Row 0 is the observed outcome.
pub(crate) struct Run<'a> {
    pub test: PermutationTest<'a>,
    plan: Plan<'a>,
    pub permutations: usize,
    pub enumerated: Option<Vec<Vec<u32>>>,
}

impl<'a> Run<'a> {
    pub fn new(test: PermutationTest<'a>, plan: Plan<'a>) -> Result<Self, PermuteError> {
        let (given, most) = (plan.permutations, MOST_PERMUTATIONS);
        if !(1..=most).contains(&given) {
            return Err(PermuteError::InvalidPermutations { given, most });
        }
        let enumerated = test.design.enumerate(given);
        let permutations = enumerated.as_ref().map_or(given, Vec::len);
        Ok(Self { test, plan, permutations, enumerated })
    }

    fn permutation(&self, row: usize) -> Relabelling {
        let stream = self.plan.seed.child(row as u64);
        let seed = stream.child(0);
        let sources = match (row, &self.enumerated) {
            (0, _) => return Relabelling::observed(self.test.design.sample_count(), seed),
            (_, Some(all)) => all[row - 1].clone(),
            (_, None) => self.test.design.draw(&mut stream.generator()),
        };
        Relabelling { sources, seed }
    }

    pub fn evaluate(&self, rows: Range<usize>) -> Result<Matrix, PermuteError> {
        let PermutationTest { width, batch_size, .. } = self.test;
        let mut values = Matrix::zeros(rows.len(), width);
        if rows.is_empty() {
            return Ok(values);
        }
        let batches = values.values_mut().chunks_mut((batch_size * width).max(1));
        let queue = Mutex::new(rows.clone().step_by(batch_size).zip(batches));
        let next_batch = || queue.lock().ok()?.next();
        let first_error = OnceLock::new();

        // One worker a thread, since scratch space can be large and rayon would make one per split.
        (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
            let mut worker = self.test.new_worker.worker();
            while first_error.get().is_none()
                && let Some((first, values)) = next_batch()
            {
                let batch = first..rows.end.min(first + batch_size);
                if let Err(error) =
                    worker(batch.clone().map(|row| self.permutation(row)).collect(), values)
                {
                    first_error.get_or_init(|| PermuteError::of_statistic(error));
                } else if self.plan.progress.advance(batch.len()).is_break() {
                    first_error.get_or_init(|| PermuteError::Cancelled);
                }
            }
        });

        if let Some(error) = first_error.into_inner() {
            return Err(error);
        }
        match values.find(|value| !value.is_finite()) {
            Some(cell) => {
                Err(PermuteError::NotFinite { row: rows.start + cell.0, value: values[cell] })
            }
            None => Ok(values),
        }
    }

    /// Tells the progress that this many rows come next.
    pub fn announce(&self, rows: usize) {
        if rows > 0 {
            self.plan.progress.begin("Permuting", rows);
        }
    }
}

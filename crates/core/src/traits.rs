use std::ops::ControlFlow;
use std::time::Duration;

use crate::{DataError, Generator, Matrix, Partition, Seed};

/// One assignment of the observed outcomes to the samples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relabelling {
    /// Sample `i` takes the outcome of sample `sources[i]`.
    ///
    /// This need not be a bijection: subjects of unequal size exchange their outcomes, so group
    /// sizes may differ from one permutation to the next.
    pub sources: Vec<u32>,
    /// The stream of this replicate, for statistics that are random.
    pub seed: Seed,
}

impl Relabelling {
    /// Leaves every sample its own outcome.
    pub fn observed(samples: usize, seed: Seed) -> Self {
        Self { sources: (0..samples as u32).collect(), seed }
    }

    /// Whether every sample has its own outcome.
    pub fn is_observed(&self) -> bool {
        self.sources.iter().copied().eq(0..self.sources.len() as u32)
    }

    /// The value that each sample takes, given the `observed` ones.
    pub fn apply<T: Copy>(&self, observed: &[T]) -> impl ExactSizeIterator<Item = T> + Clone {
        self.sources.iter().map(|&source| observed[source as usize])
    }
}

/// Why a [`Statistic`] has no value.
pub type StatisticError = Box<dyn std::error::Error + Send + Sync>;

/// A test statistic, prepared once from the data and then evaluated on batches of permutations.
///
/// Larger is more extreme. A permutation's values must depend on nothing but that permutation: not
/// on the rest of its batch, nor on what the scratch space held before.
pub trait Statistic: Sync {
    /// What it is given for each permutation: the [`Relabelling`] itself, the permuted groups as a
    /// [`Partition`], or a null outcome. It can be run only under a null scheme that gives this.
    type Input;

    /// Working memory, reused from batch to batch by one thread.
    type Scratch: Default;

    /// The number of samples that the statistic was prepared for.
    fn sample_count(&self) -> usize;

    /// The number of values for each permutation.
    fn width(&self) -> usize {
        1
    }

    /// The batch size that suits this statistic. Batches of any other size must work too.
    fn batch_size(&self) -> usize {
        16
    }

    /// Writes [`Statistic::width`] values for each permutation, one permutation after the other.
    fn evaluate(
        &self,
        batch: &[Self::Input],
        scratch: &mut Self::Scratch,
        values: &mut [f64],
    ) -> Result<(), StatisticError>;
}

impl<S: Statistic> Statistic for &S {
    type Input = S::Input;
    type Scratch = S::Scratch;

    fn sample_count(&self) -> usize {
        S::sample_count(self)
    }

    fn width(&self) -> usize {
        S::width(self)
    }

    fn batch_size(&self) -> usize {
        S::batch_size(self)
    }

    fn evaluate(
        &self,
        batch: &[S::Input],
        scratch: &mut S::Scratch,
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        S::evaluate(self, batch, scratch, values)
    }
}

/// The permutations that the null hypothesis cannot tell from the observed data.
pub trait Design: Sync {
    /// The number of samples that the design was made for.
    fn sample_count(&self) -> usize;

    /// Draws the [`Relabelling::sources`] of one permutation.
    fn draw(&self, generator: &mut Generator) -> Vec<u32>;

    /// Every distinct permutation but the observed one, if they are equally likely and there are
    /// no more than `at_most`. Drawing at random is always valid, so a design may decline.
    fn enumerate(&self, at_most: usize) -> Option<Vec<Vec<u32>>> {
        let _ = at_most;
        None
    }
}

impl<D: Design + ?Sized> Design for &D {
    fn sample_count(&self) -> usize {
        D::sample_count(self)
    }

    fn draw(&self, generator: &mut Generator) -> Vec<u32> {
        D::draw(self, generator)
    }

    fn enumerate(&self, at_most: usize) -> Option<Vec<Vec<u32>>> {
        D::enumerate(self, at_most)
    }
}

/// The score of a growing set of columns, each with one value per sample. Larger is better.
pub trait Objective {
    /// Replaces the set by `columns`, and returns its score.
    fn start(&mut self, columns: &[&[f64]]) -> f64;

    /// Keeps `column` if that lifts the score above `bar`, and then returns the new score.
    ///
    /// Knowing the bar lets an objective turn most columns down from a rough calculation.
    fn offer(&mut self, column: &[f64], bar: f64) -> Option<f64>;
}

/// A way to choose the features that tell classes apart.
pub trait Selector: Sync {
    /// Why it may fail.
    type Error;

    /// The chosen columns of `values`, which has one row for each sample, in rising order.
    fn select(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Vec<usize>, Self::Error>;
}

/// A way to fit a classifier, with features and classes by position. For another cohort, use a
/// [`Predictor`](crate::Predictor), which matches them by name.
pub trait Learner: Sync {
    /// What it fits.
    type Model;
    /// Why it may fail.
    type Error: From<DataError> + Send;

    /// Takes one row of `values` for each sample.
    fn fit(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Self::Model, Self::Error>;

    /// One row for each row of `values`, with the probability of each level of the fitted classes.
    fn predict(&self, model: &Self::Model, values: &Matrix) -> Result<Matrix, Self::Error>;

    /// How much the model relies on each feature.
    fn importance(&self, model: &Self::Model) -> Result<Vec<f64>, Self::Error>;
}

/// Watches a long calculation, and may cancel it.
pub trait Progress: Sync {
    /// A task of `steps` steps begins, and any earlier one has ended.
    fn begin(&self, task: &str, steps: usize);

    /// Another `steps` steps are done, on any thread. Breaking cancels the calculation.
    fn advance(&self, steps: usize) -> ControlFlow<()>;

    /// Judging by their first steps, the tasks to come will take about this long.
    fn forecast(&self, _remaining: Duration) {}
}

/// The [`Progress`] that shows nothing and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _task: &str, _steps: usize) {}

    fn advance(&self, _steps: usize) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// A generator of simulated data whose parameters have been checked.
pub trait Scenario: Sync {
    /// What an analyst would see.
    type Data;
    /// What an analyst would like to find out.
    type Truth;

    /// Draws the data set that belongs to `seed`.
    fn generate(&self, seed: Seed) -> (Self::Data, Self::Truth);
}

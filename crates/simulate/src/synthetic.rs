use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::{Distribution, Geometric};
use ratiomics_core::{Generator, Matrix, Scenario, Seed};
use ratiomics_dataset::Dataset;

use crate::SimulateError;
use crate::data::{numbered, study, two_groups};
use crate::draw::{Gaussian, log_gamma, proportions};

/// The mean number of reads in scenario 2.
const MEAN_DEPTH: f64 = 1e7;

/// The five synthetic scenarios of the SelEnergyPerm paper, as its authors ran them.
///
/// In the three logistic normal ones, d is the number of additive log-ratios, so there are d + 1
/// features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntheticKind {
    /// Scenario 1: Dirichlet proportions with α = 3 against α = (ln d)/5.
    Dirichlet,
    /// Scenario 2: sparse Dirichlet counts, whose first feature is more abundant in group B.
    SparseCounts,
    /// Scenario 3: logistic normal, with a quarter of the log-ratios shifted by (ln d)/3.
    BroadShift,
    /// Scenario 4: logistic normal, with one log-ratio shifted by (ln d)/3.
    SparseShift,
    /// Scenario 5: logistic normal, with all log-ratios shifted and group B far more dispersed.
    Spread,
}

impl SyntheticKind {
    /// Scenarios 1 to 5.
    pub const ALL: [Self; 5] =
        [Self::Dirichlet, Self::SparseCounts, Self::BroadShift, Self::SparseShift, Self::Spread];
}

/// Whether the groups differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// All samples are drawn as group A is, and labelled at random.
    Null,
    /// Each group has its own distribution.
    Alternative,
}

/// A two-group scenario of the SelEnergyPerm paper. Its truth lists the features whose location
/// parameter differs between the groups.
#[derive(Clone, Copy, Debug)]
pub struct Synthetic {
    kind: SyntheticKind,
    dimensions: usize,
    sizes: [usize; 2],
    hypothesis: Hypothesis,
    effect: f64,
}

impl Synthetic {
    /// Takes the paper's d, which is 50 to 250 there, and the sizes of groups A and B.
    pub fn new(
        kind: SyntheticKind,
        dimensions: usize,
        sizes: [usize; 2],
        hypothesis: Hypothesis,
    ) -> Result<Self, SimulateError> {
        let least = if kind == SyntheticKind::SparseCounts { 11 } else { 4 };
        SimulateError::check_count("dimensions", least, dimensions)?;
        SimulateError::check_count("samples in each group", 2, sizes[0].min(sizes[1]))?;
        Ok(Self { kind, dimensions, sizes, hypothesis, effect: 1.0 })
    }

    /// Multiplies the difference between the groups' means and covariances in scenarios 3 to 5.
    pub fn scaled(self, effect: f64) -> Result<Self, SimulateError> {
        if crate::error::is_valid_effect(effect) {
            Ok(Self { effect, ..self })
        } else {
            Err(SimulateError::InvalidSignal)
        }
    }

    fn sample_count(&self) -> usize {
        self.sizes[0] + self.sizes[1]
    }

    /// The samples before this one are drawn as group A, and the rest as group B.
    fn first_of_b(&self) -> usize {
        match self.hypothesis {
            Hypothesis::Null => self.sample_count(),
            Hypothesis::Alternative => self.sizes[0],
        }
    }

    /// The number of leading features whose location parameter differs.
    fn shifted(&self) -> usize {
        match (self.hypothesis, self.kind) {
            (Hypothesis::Null, _) => 0,
            (_, SyntheticKind::SparseCounts | SyntheticKind::SparseShift) => 1,
            (_, SyntheticKind::BroadShift) => (self.dimensions + 2) / 4,
            (_, SyntheticKind::Dirichlet | SyntheticKind::Spread) => self.dimensions,
        }
    }

    fn dirichlet(&self, generator: &mut Generator) -> Matrix {
        let alpha_b = (self.dimensions as f64).ln() / 5.0;
        proportions(&Matrix::from_fn(self.sample_count(), self.dimensions, |sample, _| {
            log_gamma(if sample < self.first_of_b() { 3.0 } else { alpha_b }, generator)
        }))
    }

    fn sparse_counts(&self, generator: &mut Generator) -> Matrix {
        let mut logs = Matrix::from_fn(self.sample_count(), self.dimensions, |sample, feature| {
            let range = match feature {
                0 if sample < self.first_of_b() => 3000.0..5000.0,
                0 => 12500.0..17500.0,
                1..10 => 500.0..1500.0,
                _ => 1.0..5.0,
            };
            log_gamma(0.01 * generator.random_range(range), generator)
        });
        for sample in 0..logs.row_count() {
            // The tenth feature is the last abundant one, and lands among the rare ones at random.
            logs.row_mut(sample)[9..].shuffle(generator);
        }
        let depths = Geometric::new(1.0 / (1.0 + MEAN_DEPTH)).expect("the chance is within (0, 1)");
        proportions(&logs).map_rows(self.dimensions, |proportions, counts| {
            let depth = depths.sample(generator) as f64;
            counts.iter_mut().zip(proportions).for_each(|(count, p)| *count = (depth * p).round());
        })
    }

    fn logistic_normal(&self, generator: &mut Generator) -> Matrix {
        let (d, samples) = (self.dimensions, self.sample_count());
        let (mean_a, mean_b, largest_noise) = match self.kind {
            SyntheticKind::Spread => (1.0, (samples as f64).sqrt().recip(), 32.0),
            _ => (0.0, (d as f64).ln() / 3.0, 32.0 / (d * d) as f64),
        };
        let mean_b = mean_a + self.effect * (mean_b - mean_a);
        let band = if self.kind == SyntheticKind::SparseShift { 0.0 } else { 0.2 };
        let base =
            Matrix::from_fn(d, d, |j, k| [1.0, band].get(j.abs_diff(k)).copied().unwrap_or(0.0));
        let noise =
            Matrix::from_fn(d, d, |_, _| self.effect * generator.random_range(0.0..largest_noise));
        let ([a, b], first_of_b) = (Gaussian::plain_and_noisy(&base, &noise), self.first_of_b());
        let draws_a = a.draw(first_of_b, generator);
        let draws_b = b.draw(samples - first_of_b, generator);
        proportions(&Matrix::from_fn(samples, d + 1, |sample, j| {
            match sample.checked_sub(first_of_b) {
                _ if j == d => 0.0,
                None => draws_a[(sample, j)] + mean_a,
                Some(row) => draws_b[(row, j)] + if j < self.shifted() { mean_b } else { mean_a },
            }
        }))
    }
}

impl Scenario for Synthetic {
    type Data = Dataset;
    type Truth = Vec<usize>;

    fn generate(&self, seed: Seed) -> (Dataset, Vec<usize>) {
        let generator = &mut seed.generator();
        let values = match self.kind {
            SyntheticKind::Dirichlet => self.dirichlet(generator),
            SyntheticKind::SparseCounts => self.sparse_counts(generator),
            _ => self.logistic_normal(generator),
        };
        let mut in_b =
            Vec::from_iter((0..self.sample_count()).map(|sample| sample >= self.sizes[0]));
        if self.hypothesis == Hypothesis::Null {
            in_b.shuffle(generator);
        }
        (study(numbered(values), two_groups(in_b), None), (0..self.shifted()).collect())
    }
}

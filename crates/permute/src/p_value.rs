use ratiomics_core::{Seed, summary};
use statrs::distribution::{Beta, ContinuousCDF};

use crate::PermuteError;

/// The rule for when two values of one statistic are equal, which does not depend on its unit.
///
/// Equal statistics reached by different sums differ in their last digits. Counting only those that
/// happen to round up would make the test liberal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ties {
    /// What rounding may leave of a sum that cancels to zero.
    near_zero: f64,
}

impl Ties {
    /// The statistic's size is judged by this many rows, which a test that stops early has too.
    pub const ROWS: usize = 9;

    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let sizes = summary::sorted(values.into_iter().take(Self::ROWS).map(f64::abs));
        // Not the largest, which may be the huge F of perfectly separated groups.
        let size = sizes.get(sizes.len() * 3 / 4).copied().unwrap_or(0.0);
        Self { near_zero: 1e-14 * size }
    }

    /// The smallest value that still ties with `value`.
    pub fn floor(self, value: f64) -> f64 {
        value - (1e-8 * value.abs() + self.near_zero)
    }
}

pub(crate) fn check_probability(value: f64) -> Result<(), PermuteError> {
    if (0.0..=1.0).contains(&value) { Ok(()) } else { Err(PermuteError::NotAProbability(value)) }
}

/// The running counts behind a [`PValue`].
pub(crate) struct Tally {
    ties: Ties,
    /// The smallest value that ties with the observed one.
    bar: f64,
    rows: usize,
    at_least_observed: usize,
    largest: f64,
    ties_for_largest: usize,
}

impl Tally {
    /// Looks at the first rows, the observed one first. They are still to be added.
    pub fn new(mut first_rows: impl Iterator<Item = f64> + Clone) -> Self {
        let ties = Ties::of(first_rows.clone());
        let observed = first_rows.next().unwrap_or_default();
        let bar = ties.floor(observed);
        Self { ties, bar, rows: 0, at_least_observed: 0, largest: observed, ties_for_largest: 0 }
    }

    pub fn add(&mut self, value: f64) {
        self.rows += 1;
        self.at_least_observed += usize::from(value >= self.bar);
        if self.largest < self.ties.floor(value) {
            self.ties_for_largest = 0;
        }
        self.largest = self.largest.max(value);
        self.ties_for_largest += usize::from(value >= self.ties.floor(self.largest));
    }

    pub fn p_value(&self, enumerated: bool, seed: Seed) -> PValue {
        PValue {
            exceedances: self.at_least_observed - 1,
            permutations: self.rows - 1,
            most_extreme: enumerated.then_some(self.ties_for_largest),
            seed,
        }
    }
}

/// A permutation p-value, with the counts behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PValue {
    /// Permutations at least as extreme as the observed data.
    exceedances: usize,
    permutations: usize,
    /// If the design was enumerated, the number of permutations that tie for the most extreme.
    most_extreme: Option<usize>,
    seed: Seed,
}

impl PValue {
    /// Ranks the first of `values` among all of them.
    pub(crate) fn new(
        values: impl Iterator<Item = f64> + Clone,
        enumerated: bool,
        seed: Seed,
    ) -> Self {
        let mut tally = Tally::new(values.clone());
        values.for_each(|value| tally.add(value));
        tally.p_value(enumerated, seed)
    }

    /// (1 + #{null ≥ observed}) / (1 + B). Values equal to eight digits count as ties.
    pub fn get(self) -> f64 {
        (1 + self.exceedances) as f64 / (1 + self.permutations) as f64
    }

    /// B, the number of permutations besides the observed one.
    pub fn permutations(self) -> usize {
        self.permutations
    }

    /// The seed of the test.
    pub fn seed(self) -> Seed {
        self.seed
    }

    /// Whether every permutation that the design allows was evaluated.
    pub fn is_exact(self) -> bool {
        self.most_extreme.is_some()
    }

    /// The smallest p-value that this test could have given.
    ///
    /// In an enumerated design this allows for ties: a permutation and its mirror image, say.
    pub fn smallest_possible(self) -> f64 {
        self.most_extreme.unwrap_or(1) as f64 / (1 + self.permutations) as f64
    }

    /// The 95% Clopper–Pearson interval for the p-value that endlessly many permutations would give.
    pub fn interval(self) -> (f64, f64) {
        if self.is_exact() {
            return (self.get(), self.get());
        }
        let (hits, misses) =
            (self.exceedances as f64, (self.permutations - self.exceedances) as f64);
        // With no hit or no miss there is no such distribution, and the bound is 0 or 1.
        (
            Beta::new(hits, misses + 1.0).map_or(0.0, |beta| beta.inverse_cdf(0.025)),
            Beta::new(hits + 1.0, misses).map_or(1.0, |beta| beta.inverse_cdf(0.975)),
        )
    }
}

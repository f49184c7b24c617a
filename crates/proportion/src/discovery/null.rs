//! One null distribution for all pairs, since no pair could be permuted often enough on its own.

use ratiomics_core::{Generator, Progress, Seed, pairs};
use ratiomics_permute::Adjustment;
use rayon::prelude::*;

use super::Test;
use crate::ProportionError;
use crate::error::check_cancelled;

/// Statistics are about standard normal, and are counted in steps of this size.
const STEP: f64 = 1.0 / 256.0;
const BINS: usize = 1 << 13;
/// Twenty permutations are the fewest that allow a discovery at a rate of 5%.
const PERMUTATIONS: (usize, usize) = (20, 400);
/// The products of two values that all permutations together may take, within those bounds.
const PRODUCTS: usize = 400_000_000;
/// Turning a pair's products into its statistic costs as much as this many more samples.
const OVERHEAD: usize = 100;
/// With more features than this, the threads share one permutation's matrix to save memory.
const MOST_FEATURES_APART: usize = 1000;

/// How many permutations to run. Each gives a value for every pair, so large tables need few.
pub(super) fn permutation_count(
    asked: Option<usize>,
    (samples, features): (usize, usize),
) -> Result<usize, ProportionError> {
    let (least, most) = PERMUTATIONS;
    let affordable = PRODUCTS / (pairs::count(features) * (samples + OVERHEAD));
    match asked.unwrap_or(affordable.clamp(least, most)) {
        count if count < least => Err(ProportionError::TooFewPermutations { count, least }),
        count => Ok(count),
    }
}

/// A histogram of the sizes of permuted statistics.
pub(super) struct Null {
    counts: Vec<u64>,
}

impl Null {
    pub fn new() -> Self {
        Self { counts: vec![0; BINS] }
    }

    /// Adds the `statistics` of so many permutations of a table with so many features.
    pub fn add(
        &mut self,
        (permutations, features): (usize, usize),
        seed: Seed,
        progress: &dyn Progress,
        statistics: impl Fn(&mut Generator) -> Vec<f64> + Sync,
    ) -> Result<(), ProportionError> {
        let count = |mut null: Self, index: usize| {
            for statistic in statistics(&mut seed.child(index as u64).generator()) {
                null.counts[bin(statistic)] += 1;
            }
            check_cancelled(progress, 1).map(|()| null)
        };
        let together = if features > MOST_FEATURES_APART { permutations } else { 1 };
        let tallies: Result<Vec<Self>, _> = (0..permutations)
            .into_par_iter()
            .with_min_len(together)
            .try_fold(Self::new, count)
            .collect();
        for tally in tallies? {
            self.counts.iter_mut().zip(tally.counts).for_each(|(sum, count)| *sum += count);
        }
        Ok(())
    }

    /// Gives the observed statistics their p-values and q-values, adjusted over all of them.
    pub fn tests(mut self, observed: &[f64]) -> Result<Vec<Test>, ProportionError> {
        let largest = self.counts.iter().rposition(|&count| count > 0).unwrap_or(0) as f64 * STEP;
        (1..BINS).rev().for_each(|bin| self.counts[bin - 1] += self.counts[bin]);
        let p_value = |&statistic: &f64| {
            // The observed value counts as one. Beyond every permutation it fades as an exponential
            // tail would, more slowly than a normal one. That ranks discoveries, and makes none.
            let own = (-largest * (statistic.abs() - largest).max(0.0)).exp();
            (self.counts[bin(statistic)] as f64 + own) / (self.counts[0] + 1) as f64
        };
        let p_values = Vec::from_iter(observed.iter().map(p_value));
        let q_values = Adjustment::BenjaminiHochberg.apply(&p_values)?;
        let test = |((p_value, q_value), &statistic): (_, &f64)| Test {
            p_value,
            q_value,
            is_positive: statistic > 0.0,
        };
        Ok(p_values.into_iter().zip(q_values).zip(observed).map(test).collect())
    }
}

fn bin(statistic: f64) -> usize {
    ((statistic.abs() / STEP) as u32 as usize).min(BINS - 1)
}

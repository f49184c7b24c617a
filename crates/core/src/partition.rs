use std::collections::HashMap;
use std::hash::Hash;

use crate::Matrix;

/// Up to this many levels, a vectorised count of each is faster than one pass that counts all.
const FEW_LEVELS: usize = 4;

/// A division of samples into nameless levels: groups, strata or subjects.
///
/// Levels are numbered by first appearance and none is empty. Two sets of labels that divide the
/// samples alike are therefore equal, so nothing computed from a partition can depend on names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Partition {
    codes: Vec<u32>,
    sizes: Vec<usize>,
}

impl Partition {
    /// Puts samples with equal keys in one level.
    pub fn new(keys: impl IntoIterator<Item: Hash + Eq>) -> Self {
        let mut numbers = HashMap::new();
        let codes = Vec::from_iter(keys.into_iter().map(|key| {
            let next = numbers.len() as u32;
            *numbers.entry(key).or_insert(next)
        }));
        Self::of_codes(codes, numbers.len())
    }

    /// Puts all samples in one level.
    pub fn whole(samples: usize) -> Self {
        Self::of_codes(vec![0; samples], samples.min(1))
    }

    fn of_codes(codes: Vec<u32>, levels: usize) -> Self {
        let mut sizes = vec![0; levels];
        if levels <= FEW_LEVELS {
            for (size, level) in sizes.iter_mut().zip(0..) {
                *size = codes.iter().map(|&own| u32::from(own == level)).sum::<u32>() as usize;
            }
        } else {
            codes.iter().for_each(|&level| sizes[level as usize] += 1);
        }
        Self { codes, sizes }
    }

    /// The partition in which sample `i` takes the level of sample `sources[i]`.
    pub fn permuted(&self, sources: &[u32]) -> Self {
        // Runs once per permutation, so it looks levels up only until all have appeared.
        let (mut codes, levels) = (
            Vec::from_iter(sources.iter().map(|&source| self.codes[source as usize])),
            self.sizes.len(),
        );
        let (mut numbers, mut used) = (vec![u32::MAX; levels], 0);
        for &level in &codes {
            if numbers[level as usize] == u32::MAX {
                (numbers[level as usize], used) = (used as u32, used + 1);
            }
            if used == levels {
                break;
            }
        }
        codes.iter_mut().for_each(|level| *level = numbers[*level as usize]);
        Self::of_codes(codes, used)
    }

    /// The partition of the given samples, in the given order.
    pub fn select(&self, samples: &[usize]) -> Self {
        Self::new(samples.iter().map(|&sample| self.codes[sample]))
    }

    /// The level of each sample.
    #[inline]
    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    /// The number of samples in each level.
    #[inline]
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The number of samples.
    #[inline]
    pub fn sample_count(&self) -> usize {
        self.codes.len()
    }

    /// The number of levels.
    #[inline]
    pub fn level_count(&self) -> usize {
        self.sizes.len()
    }

    /// The samples of each level, in rising order.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members: Vec<_> = self.sizes.iter().map(|&size| Vec::with_capacity(size)).collect();
        for (sample, &level) in self.codes.iter().enumerate() {
            members[level as usize].push(sample);
        }
        members
    }

    /// The first sample of each level.
    pub fn firsts(&self) -> Vec<usize> {
        self.members().iter().map(|samples| samples[0]).collect()
    }

    /// The sum of `values`, one for each sample, within each level.
    pub fn sums(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.sizes.len()];
        for (&level, value) in self.codes.iter().zip(values) {
            sums[level as usize] += value;
        }
        sums
    }

    /// The mean of `values`, one for each sample, within each level.
    pub fn means(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        self.sums(values)
            .into_iter()
            .zip(&self.sizes)
            .map(|(sum, &size)| sum / size as f64)
            .collect()
    }

    /// The mean row of each level, given one row for each sample.
    pub fn mean_rows(&self, values: &Matrix) -> Matrix {
        let mut means = Matrix::zeros(self.level_count(), values.column_count());
        for (&level, row) in self.codes.iter().zip(values.rows()) {
            let size = self.sizes[level as usize] as f64;
            means
                .row_mut(level as usize)
                .iter_mut()
                .zip(row)
                .for_each(|(mean, x)| *mean += x / size);
        }
        means
    }

    /// Shifts the rows of each level, so that its mean row becomes that of all samples.
    pub fn align(&self, mut values: Matrix) -> Matrix {
        if self.level_count() > 1 {
            let mut shifts = self.mean_rows(&values);
            shifts.subtract_from_columns(&values.column_means());
            for (sample, &level) in self.codes.iter().enumerate() {
                let cells = values.row_mut(sample).iter_mut().zip(shifts.row(level as usize));
                cells.for_each(|(value, shift)| *value -= shift);
            }
        }
        values
    }

    /// For each level but the first, 1 for its samples and 0 for the others.
    pub fn indicators(&self) -> Vec<Vec<f64>> {
        (1..self.sizes.len() as u32)
            .map(|level| {
                self.codes.iter().map(|&own| if own == level { 1.0 } else { 0.0 }).collect()
            })
            .collect()
    }

    /// Whether samples that share a level of `other` always share one of this.
    pub fn is_constant_within(&self, other: &Self) -> bool {
        Self::new(self.codes.iter().zip(&other.codes)).level_count() == other.level_count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignores_names() {
        assert_eq!(Partition::new(["b", "a", "b"]), Partition::new([1, 7, 1]));
    }

    #[test]
    fn permutation_may_change_the_sizes() {
        let permuted = Partition::new(["a", "b", "c", "c"]).permuted(&[3, 2, 0, 2]);
        assert_eq!(permuted, Partition::new(["c", "c", "a", "c"]));
        assert_eq!(permuted.sizes(), [3, 1]);
    }

    #[test]
    fn a_permuted_partition_equals_the_partition_of_the_permuted_labels() {
        for (levels, step) in
            (1..=2 * FEW_LEVELS).flat_map(|levels| (0..24).map(move |step| (levels, step)))
        {
            let sources = Vec::from_iter((0..24).map(|sample| (5 + step * sample) % 24));
            let permuted = Partition::new((0..24).map(|sample| sample % levels)).permuted(&sources);
            assert_eq!(
                permuted,
                Partition::new(sources.iter().map(|&source| source as usize % levels))
            );
            assert_eq!(permuted.sizes(), Vec::from_iter(permuted.members().iter().map(Vec::len)));
        }
    }
}

//! Statistics that need a group for each sample.
//!
//! Where the outcome varies within subjects, swapping a short period with a long one would change the
//! group sizes, and a sign flip of three levels gives no groups at all. There such a statistic compares two levels at a time, on equally many
//! samples of each from every subject. All comparisons share each subject's flip.

use ratiomics_core::{
    DataError, Factor, Groups, Partition, Relabelling, Statistic, StatisticError, pairs,
};

use crate::blocked::{Blocked, Role};
use crate::hypothesis::Scheme;
use crate::{NullHypothesis, PermutationTest, PermuteError};

/// The samples of one comparison of groups.
#[derive(Clone, Debug)]
pub struct Subset {
    /// Where its samples stand in the study, in rising order.
    pub samples: Vec<usize>,
    /// Their observed groups.
    pub groups: Groups,
    /// The strata or subjects within which they are compared.
    pub blocks: Partition,
    /// The samples of one subject at one level, which move together. Any other is by itself.
    pub periods: Partition,
}

impl NullHypothesis {
    /// The samples on which a statistic of groups is prepared. Unless the outcome varies within
    /// subjects, that is the whole study.
    pub fn subsets(&self) -> Result<Vec<Subset>, PermuteError> {
        if self.is_for_linear_statistics() {
            return Err(PermuteError::NeedsLinear);
        }
        let groups = self.groups().ok_or(PermuteError::NeedsGroups)?;
        if let Some(flips) = self.flips() {
            return flips.subsets(groups.factor());
        }
        let samples = Vec::from_iter(0..self.sample_count());
        let periods = Partition::new(&samples);
        Ok(vec![Subset { samples, groups, blocks: self.blocks(), periods }])
    }

    /// The test of a statistic of groups, which `prepare` makes for each of the
    /// [`NullHypothesis::subsets`] in turn. Their values are averaged, weighted by the subsets' sizes.
    pub fn test_groups<'a, S, E>(
        &'a self,
        mut prepare: impl FnMut(&Subset) -> Result<S, E>,
    ) -> Result<PermutationTest<'a>, E>
    where
        S: Statistic<Input = Partition> + 'a,
        E: From<PermuteError>,
    {
        let mut statistics = Vec::new();
        for subset in self.subsets()? {
            let statistic = prepare(&subset)?;
            DataError::check_shape("samples", subset.samples.len(), statistic.sample_count())
                .map_err(PermuteError::from)?;
            statistics.push((subset, statistic));
        }
        Ok(PermutationTest::new(Pooled { hypothesis: self, statistics }, self.design())?)
    }

    fn flips(&self) -> Option<&Blocked> {
        match &self.scheme {
            Scheme::Blocked(blocked) if blocked.flips() => Some(blocked),
            _ => None,
        }
    }
}

impl Blocked {
    fn flips(&self) -> bool {
        self.roles.iter().any(|&role| role != Role::Exchanged)
    }

    fn subsets(&self, factor: &Factor) -> Result<Vec<Subset>, PermuteError> {
        let levels = &self.levels;
        let mut exchanged = Vec::from_iter(
            (0..self.roles.len()).filter(|&sample| self.roles[sample] == Role::Exchanged),
        );
        if levels.select(&exchanged).level_count() < 2 {
            exchanged.clear();
        }
        let is_mostly_between = self.subjects().is_some_and(|n| n.constant > n.varying);
        let sets = match levels.level_count() {
            2 => vec![[self.balanced((0, 1)), exchanged].concat()],
            // Exchanged subjects would enter and leave a pair of levels, so they cannot join one.
            _ if is_mostly_between && !exchanged.is_empty() => vec![exchanged],
            count => pairs::all(count).map(|pair| self.balanced(pair)).collect(),
        };
        let subset = |mut samples: Vec<usize>| {
            samples.sort_unstable();
            let period = |&sample: &usize| match self.roles[sample] {
                Role::Exchanged => (None, sample as u32),
                _ => (Some(self.blocks.codes()[sample]), levels.codes()[sample]),
            };
            Some(Subset {
                groups: Groups::new(factor.select(&samples)).ok()?,
                blocks: self.blocks.select(&samples),
                periods: Partition::new(samples.iter().map(period)),
                samples,
            })
        };
        let subsets = Vec::from_iter(sets.into_iter().filter_map(subset));
        if subsets.is_empty() { Err(PermuteError::NoPairOfLevels) } else { Ok(subsets) }
    }

    /// From each block that flips, equally many samples of two levels. Taking the last ones keeps
    /// a period in one piece where the samples are in the order of time.
    fn balanced(&self, pair: (usize, usize)) -> Vec<usize> {
        let mut chosen = Vec::new();
        for block in self.blocks.members() {
            let [one, other] = [pair.0, pair.1].map(|level| {
                let is_at_level = move |&&sample: &&usize| {
                    self.roles[sample] != Role::Exchanged
                        && self.levels.codes()[sample] == level as u32
                };
                block.iter().rev().filter(is_at_level)
            });
            chosen.extend(one.zip(other).flat_map(|(&one, &other)| [one, other]));
        }
        chosen
    }

    /// The groups that `permutation` gives the samples of `subset`.
    fn restrict(&self, permutation: &Relabelling, subset: &Subset) -> Partition {
        let level = |sample: usize| self.levels.codes()[sample];
        let examples = Vec::from_iter(subset.groups.partition().members().iter().map(|of| of[0]));
        let example = |wanted: &dyn Fn(u32) -> bool| {
            examples.iter().copied().find(|&place| wanted(level(subset.samples[place])))
        };
        let source = |(place, &sample): (usize, &usize)| {
            let found = match self.roles[sample] {
                Role::Exchanged => {
                    example(&|own| own == level(permutation.sources[sample] as usize))
                }
                _ if self.is_flipped(sample, permutation) => example(&|own| own != level(sample)),
                _ => None,
            };
            found.unwrap_or(place) as u32
        };
        subset
            .groups
            .partition()
            .permuted(&Vec::from_iter(subset.samples.iter().enumerate().map(source)))
    }
}

/// The mean of one statistic over the subsets.
struct Pooled<'a, S> {
    hypothesis: &'a NullHypothesis,
    statistics: Vec<(Subset, S)>,
}

impl<S: Statistic<Input = Partition>> Statistic for Pooled<'_, S> {
    type Input = Relabelling;
    type Scratch = S::Scratch;

    fn sample_count(&self) -> usize {
        self.hypothesis.sample_count()
    }

    fn width(&self) -> usize {
        self.statistics.first().map_or(1, |(_, statistic)| statistic.width())
    }

    fn batch_size(&self) -> usize {
        self.statistics.first().map_or(1, |(_, statistic)| statistic.batch_size())
    }

    fn evaluate(
        &self,
        batch: &[Relabelling],
        scratch: &mut S::Scratch,
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        let total: usize = self.statistics.iter().map(|(subset, _)| subset.samples.len()).sum();
        let (flips, mut own) = (self.hypothesis.flips(), vec![0.0; values.len()]);
        values.fill(0.0);
        for (subset, statistic) in &self.statistics {
            let groups = |permutation: &Relabelling| match flips {
                Some(flips) => flips.restrict(permutation, subset),
                None => subset.groups.partition().permuted(&permutation.sources),
            };
            statistic.evaluate(&Vec::from_iter(batch.iter().map(groups)), scratch, &mut own)?;
            let weight = subset.samples.len() as f64 / total as f64;
            values.iter_mut().zip(&own).for_each(|(value, own)| *value += weight * own);
        }
        Ok(())
    }
}

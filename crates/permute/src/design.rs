use std::collections::{BTreeMap, BTreeSet};

use rand::seq::SliceRandom;
use ratiomics_core::{DataError, Design, Generator, Partition, Relabelling, Statistic};

use crate::{PermutationTest, PermuteError};

/// The free, strata and subject designs: units exchange their outcomes within blocks.
///
/// - Without strata or subjects, all samples are shuffled.
/// - With strata, samples are shuffled within each stratum.
/// - With subjects, those whose outcome is constant exchange it as wholes. In the others the levels
///   are permuted, and the samples of one level move together, since a series may drift.
/// - With both, a constant subject exchanges only with subjects whose samples are divided alike among
///   the strata, and the others permute only levels that they have within one stratum.
///
/// It permutes labels and nothing else. [`crate::NullHypothesis::new`] also takes the strata and the
/// subjects out of the outcome, which unequal periods and more than two levels in a subject need.
#[derive(Clone, Debug)]
pub struct Exchangeable {
    /// Tells which samples have equal outcomes.
    pub(crate) outcome: Partition,
    /// The unit that each sample belongs to.
    unit_of: Vec<u32>,
    /// The units, block after block.
    units: Vec<Unit>,
    /// The number of units in each block.
    block_sizes: Vec<usize>,
    subjects: Option<SubjectCounts>,
}

/// How the subjects of a design are permuted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SubjectCounts {
    /// Subjects with one outcome, which they exchange among themselves.
    pub constant: usize,
    /// Subjects with several outcomes, which are permuted within each.
    pub varying: usize,
}

/// Samples that share one outcome and pass it on together.
#[derive(Clone, Copy, Debug)]
struct Unit {
    outcome: u32,
    /// Any one of its samples.
    sample: u32,
}

#[derive(PartialEq, Eq, Hash)]
enum BlockKey {
    AmongSubjects { strata: BTreeMap<u32, usize> },
    WithinSubject { subject: usize, levels: BTreeSet<u32> },
}

/// The strata of a subject's samples, each with its proportion of them in quarters.
///
/// Subjects can exchange their outcomes only if this is the same. Otherwise cases that were mostly
/// sequenced in one batch would be compared with controls that were mostly in another.
pub(crate) fn stratum_profile(samples: &[usize], strata: &Partition) -> BTreeMap<u32, usize> {
    let mut profile = BTreeMap::new();
    samples.iter().for_each(|&sample| *profile.entry(strata.codes()[sample]).or_insert(0) += 1);
    profile.values_mut().for_each(|count| *count = (8 * *count / samples.len()).div_ceil(2));
    profile
}

/// The samples of each level of a subject. Strata that hold the same levels move together.
fn levels_of_subject(
    samples: &[usize],
    outcome: &Partition,
    strata: &Partition,
) -> BTreeMap<(BTreeSet<u32>, u32), Vec<usize>> {
    let (outcome_of, stratum_of) = (outcome.codes(), strata.codes());
    let (mut levels, mut units) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for &sample in samples {
        levels.entry(stratum_of[sample]).or_default().insert(outcome_of[sample]);
    }
    for &sample in samples {
        let key = (levels[&stratum_of[sample]].clone(), outcome_of[sample]);
        units.entry(key).or_default().push(sample);
    }
    units
}

impl Exchangeable {
    /// Shuffles all samples. `outcome` tells which samples have equal outcomes.
    pub fn free(outcome: &Partition) -> Result<Self, PermuteError> {
        Self::new(outcome, None, None)
    }

    /// Respects the given strata and subjects. `outcome` tells which samples have equal outcomes.
    pub fn new(
        outcome: &Partition,
        strata: Option<&Partition>,
        subjects: Option<&Partition>,
    ) -> Result<Self, PermuteError> {
        let samples = outcome.sample_count();
        let (one_stratum, lone_samples) = (Partition::whole(samples), Partition::new(0..samples));
        let strata = strata.unwrap_or(&one_stratum);
        let subject_of = subjects.unwrap_or(&lone_samples);
        DataError::check_shape("stratum labels", samples, strata.sample_count())?;
        DataError::check_shape("subject labels", samples, subject_of.sample_count())?;

        let outcome_of = outcome.codes();
        let mut counts = SubjectCounts { constant: 0, varying: 0 };
        let mut keyed_units = Vec::new();
        for (subject, members) in subject_of.members().into_iter().enumerate() {
            if members.iter().all(|&sample| outcome_of[sample] == outcome_of[members[0]]) {
                counts.constant += 1;
                let strata = stratum_profile(&members, strata);
                keyed_units.push((BlockKey::AmongSubjects { strata }, members));
            } else {
                counts.varying += 1;
                for ((levels, _), members) in levels_of_subject(&members, outcome, strata) {
                    keyed_units.push((BlockKey::WithinSubject { subject, levels }, members));
                }
            }
        }

        let blocks = Partition::new(keyed_units.iter().map(|(key, _)| key));
        let mut design = Self {
            outcome: outcome.clone(),
            unit_of: vec![0; samples],
            units: Vec::new(),
            block_sizes: blocks.sizes().to_vec(),
            subjects: subjects.map(|_| counts),
        };
        for (unit, position) in (0..).zip(blocks.members().concat()) {
            let members = &keyed_units[position].1;
            design.units.push(Unit { outcome: outcome_of[members[0]], sample: members[0] as u32 });
            members.iter().for_each(|&sample| design.unit_of[sample] = unit);
        }
        if design.permutation_count() == 1 {
            return Err(PermuteError::NothingToExchange);
        }
        Ok(design)
    }

    /// The test of a statistic of groups, which gets those that the design was made from, permuted.
    pub fn test_groups<'a>(
        &'a self,
        statistic: impl Statistic<Input = Partition> + 'a,
    ) -> Result<PermutationTest<'a>, PermuteError> {
        let groups = |permutation: Relabelling| self.outcome.permuted(&permutation.sources);
        PermutationTest::feeding(statistic, self, groups)
    }

    /// How many subjects there are of each kind, if the design has subjects.
    pub fn subjects(&self) -> Option<SubjectCounts> {
        self.subjects
    }

    /// The number of distinct permutations, the observed one included, up to `u64::MAX`.
    pub fn permutation_count(&self) -> u64 {
        let mut count: u128 = 1;
        for block in self.blocks(&mut self.units.clone()) {
            // The multinomial coefficient, grown one unit at a time so that it stays whole.
            block.sort_unstable_by_key(|unit| unit.outcome);
            let repeats =
                block.chunk_by(|a, b| a.outcome == b.outcome).flat_map(|run| 1..=run.len());
            for (placed, repeat) in (1..).zip(repeats) {
                count = count * placed / repeat as u128;
                if count > u64::MAX.into() {
                    return u64::MAX;
                }
            }
        }
        count as u64
    }

    fn blocks<'a>(&'a self, mut units: &'a mut [Unit]) -> impl Iterator<Item = &'a mut [Unit]> {
        self.block_sizes.iter().map_while(move |&size| units.split_off_mut(..size))
    }

    fn sources(&self, units: &[Unit]) -> Vec<u32> {
        self.unit_of.iter().map(|&unit| units[unit as usize].sample).collect()
    }
}

impl Design for Exchangeable {
    fn sample_count(&self) -> usize {
        self.unit_of.len()
    }

    fn draw(&self, generator: &mut Generator) -> Vec<u32> {
        let mut units = self.units.clone();
        self.blocks(&mut units).for_each(|block| block.shuffle(generator));
        self.sources(&units)
    }

    fn enumerate(&self, at_most: usize) -> Option<Vec<Vec<u32>>> {
        let others =
            usize::try_from(self.permutation_count() - 1).ok().filter(|&n| n <= at_most)?;
        // An odometer whose wheels are the blocks. It wraps round, so it may start anywhere.
        let mut units = self.units.clone();
        let next = || {
            self.blocks(&mut units).any(next_arrangement);
            self.sources(&units)
        };
        Some(std::iter::repeat_with(next).take(others).collect())
    }
}

/// Steps to the next order of outcomes in dictionary order, or wraps to the first and says false.
fn next_arrangement(block: &mut [Unit]) -> bool {
    let Some(pivot) = block.windows(2).rposition(|pair| pair[0].outcome < pair[1].outcome) else {
        block.reverse();
        return false;
    };
    let larger = block[pivot + 1..].partition_point(|unit| unit.outcome > block[pivot].outcome);
    block.swap(pivot, pivot + larger);
    block[pivot + 1..].reverse();
    true
}

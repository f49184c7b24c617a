use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use ratiomics_core::{DataError, Design, Generator, Partition};

use crate::PermuteError;

/// The free, strata and subject designs: units exchange their outcomes within blocks.
///
/// - Without strata or subjects, all samples are shuffled.
/// - With strata, samples are shuffled within each stratum.
/// - With subjects, those whose outcome is constant exchange it as wholes, and the others are
///   shuffled within themselves.
/// - With both, a constant subject exchanges only with subjects seen in the same strata, and the
///   others are shuffled within subject and stratum.
///
/// Shuffling within a subject assumes that its samples are exchangeable. A drifting series with
/// all "before" samples first is not: reduce it to one sample for each period.
#[derive(Clone, Debug)]
pub struct Exchangeable {
    /// The unit that each sample belongs to.
    unit_of: Vec<u32>,
    /// The units, block after block.
    units: Vec<Unit>,
    /// The number of units in each block.
    block_sizes: Vec<usize>,
    subjects: Option<SubjectCounts>,
}

/// How the subjects of a design are relabelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SubjectCounts {
    /// Subjects with one outcome, which they exchange among themselves.
    pub constant: usize,
    /// Subjects with several outcomes, which are shuffled within each.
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
    AmongSubjects { strata: BTreeSet<u32> },
    WithinSubject { subject: u32, stratum: u32 },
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
        let stratum_of = strata.unwrap_or(&one_stratum).parts();
        let subject_of = subjects.unwrap_or(&lone_samples);
        DataError::check_shape("stratum labels", samples, stratum_of.len())?;
        DataError::check_shape("subject labels", samples, subject_of.sample_count())?;

        let outcome_of = outcome.parts();
        let mut counts = SubjectCounts { constant: 0, varying: 0 };
        let mut keyed_units = Vec::new();
        for (subject, members) in (0..).zip(subject_of.members()) {
            if members.iter().all(|&sample| outcome_of[sample] == outcome_of[members[0]]) {
                counts.constant += 1;
                let strata = members.iter().map(|&sample| stratum_of[sample]).collect();
                keyed_units.push((BlockKey::AmongSubjects { strata }, members));
            } else {
                counts.varying += 1;
                keyed_units.extend(members.into_iter().map(|sample| {
                    (BlockKey::WithinSubject { subject, stratum: stratum_of[sample] }, vec![sample])
                }));
            }
        }

        let blocks = Partition::new(keyed_units.iter().map(|(key, _)| key));
        let mut design = Self {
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
        if design.labelling_count() == 1 {
            return Err(PermuteError::NothingToExchange);
        }
        Ok(design)
    }

    /// How many subjects there are of each kind, if the design has subjects.
    pub fn subjects(&self) -> Option<SubjectCounts> {
        self.subjects
    }

    /// The number of distinct labellings, the observed one included, up to `u64::MAX`.
    pub fn labelling_count(&self) -> u64 {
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
        let others = usize::try_from(self.labelling_count() - 1).ok().filter(|&n| n <= at_most)?;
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

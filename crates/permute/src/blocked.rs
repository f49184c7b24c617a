//! Null outcomes for comparisons that are made within strata or within subjects.

use ratiomics_core::{Outcome, Partition, Relabelling, Variable};
use ratiomics_model::ModelMatrix;

use crate::{Exchangeable, PermuteError, SubjectCounts};

/// An outcome that is centred within blocks, so that no statistic sees what tells the blocks apart.
///
/// A block is a stratum, or the samples that a subject with several outcomes has in one stratum.
/// Such a subject keeps its centred outcome or flips its sign as a whole (Hemerik, Goeman and Finos
/// 2020). For two levels that swaps them, and for a number it reflects it about the subject's mean.
/// Flips assume nothing of how a subject's samples are correlated, whereas permuting three or more
/// levels assumes that neighbouring periods are no more alike than distant ones.
#[derive(Clone, Debug)]
pub(crate) struct Blocked {
    /// Swaps the two halves of each subject that flips, and the outcomes of the others.
    pub(crate) design: Exchangeable,
    /// Tells which samples have equal outcomes.
    pub(crate) levels: Partition,
    pub(crate) blocks: Partition,
    pub(crate) roles: Vec<Role>,
    /// The outcome's values, or an indicator of each group.
    columns: Vec<Vec<f64>>,
}

/// What a permutation does with a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Its subject has one outcome, and exchanges it with others.
    Exchanged,
    /// Its block has several outcomes. It is flipped when its source lies in the other half.
    Flipped { half: bool },
    /// Its subject has other outcomes in other strata only, so it has no comparison.
    Fixed,
}

impl Blocked {
    pub(crate) fn new(
        outcome: &Outcome,
        strata: &Partition,
        subjects: Option<&Partition>,
    ) -> Result<Self, PermuteError> {
        let (levels, samples) = (outcome.variable().partition(), strata.sample_count());
        let level = |sample: usize| levels.codes()[sample];
        let varies = |members: &Vec<usize>| members.iter().any(|&i| level(i) != level(members[0]));

        let mut varying_subject = vec![None; samples];
        let members = subjects.map(Partition::members).unwrap_or_default();
        for (subject, members) in members.iter().enumerate().filter(|(_, members)| varies(members))
        {
            members.iter().for_each(|&sample| varying_subject[sample] = Some(subject));
        }
        let blocks = Partition::new(varying_subject.iter().zip(strata.codes()));

        let mut roles = vec![Role::Exchanged; samples];
        for members in blocks.members().iter().filter(|block| varying_subject[block[0]].is_some()) {
            let (is_flipped, lowest) = (varies(members), members.iter().map(|&i| level(i)).min());
            for &sample in members {
                let half = Some(level(sample)) == lowest;
                roles[sample] = if is_flipped { Role::Flipped { half } } else { Role::Fixed };
            }
        }
        let moved = Partition::new(roles.iter().enumerate().map(|(sample, role)| match role {
            Role::Flipped { half } => (Some(half), None),
            Role::Exchanged | Role::Fixed => (None, Some(level(sample))),
        }));

        let indicator = |group| levels.codes().iter().map(|&own| f64::from(own == group)).collect();
        let columns = match outcome.variable() {
            Variable::Categorical(_) => (0..levels.level_count() as u32).map(indicator).collect(),
            Variable::Continuous(values) => vec![values.clone()],
        };
        let design = Exchangeable::new(&moved, Some(strata), subjects)?;
        Ok(Self { design, levels, blocks, roles, columns })
    }

    /// How many subjects there are of each kind, if the design has subjects.
    pub fn subjects(&self) -> Option<SubjectCounts> {
        self.design.subjects()
    }

    pub(crate) fn is_flipped(&self, sample: usize, permutation: &Relabelling) -> bool {
        self.roles[sample] != self.roles[permutation.sources[sample] as usize]
    }

    /// The centred numbers, or the centred indicator of each group.
    pub(crate) fn columns(&self, permutation: &Relabelling) -> Vec<Vec<f64>> {
        let centred = |column: &Vec<f64>| {
            let value = |(sample, role): (usize, &Role)| match role {
                Role::Exchanged => column[permutation.sources[sample] as usize],
                _ if self.is_flipped(sample, permutation) => -column[sample],
                _ => column[sample],
            };
            let mut values = Vec::from_iter(self.roles.iter().enumerate().map(value));
            ModelMatrix::new(&self.blocks).residualise(&mut values);
            values
        };
        self.columns.iter().map(centred).collect()
    }
}

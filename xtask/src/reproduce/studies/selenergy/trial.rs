use anyhow::{Context, Result};
use ratiomics_core::Groups;
use ratiomics_omnibus::{Method, Preparation, Settings, Study};
use ratiomics_permute::{NullHypothesis, Plan, decide};
use ratiomics_selenergy::{Arm, Prepared};

use super::super::verdicts::LEVEL;
use super::rule::PublishedRule;

/// A simulated study, filtered and ready for SelEnergyPerm.
pub struct Trial<'a> {
    pub prepared: Prepared,
    pub groups: Groups,
    pub hypothesis: NullHypothesis,
    plan: Plan<'a>,
}

impl<'a> Trial<'a> {
    pub fn new(study: &Study, settings: &Settings<'a>) -> Result<Self> {
        let Preparation { study, hypothesis, .. } =
            Preparation::new(study, &Method::SelEnergy(Default::default()), settings)?;
        let groups = study.outcome().groups().context("no groups")?;
        Ok(Self {
            prepared: Prepared::new(study.table())?,
            groups,
            hypothesis,
            plan: settings.plan,
        })
    }

    pub fn rule(&self, arm: Option<Arm>) -> Result<PublishedRule<'_>> {
        PublishedRule::new(
            &self.prepared,
            self.groups.partition(),
            &self.hypothesis,
            arm,
            Default::default(),
            self.plan.seed,
        )
    }

    pub fn rejects(&self, rule: &PublishedRule) -> Result<bool> {
        Ok(decide(rule, &self.hypothesis, &self.plan, LEVEL)?.rejects)
    }
}

use anyhow::{Context, Result};
use ratiomics_core::Groups;
use ratiomics_omnibus::{Method, Preparation, Settings, Study};
use ratiomics_permute::{Exchangeable, NullHypothesis, Plan};
use ratiomics_selenergy::{Arm, Prepared};

use super::rule::PublishedRule;
use crate::reproduce::table::LEVEL;

/// A simulated study of independent samples, filtered and ready for SelEnergyPerm.
pub struct Trial<'a> {
    pub prepared: Prepared,
    pub groups: Groups,
    pub design: Exchangeable,
    plan: Plan<'a>,
}

impl<'a> Trial<'a> {
    pub fn new(study: &Study, settings: &Settings<'a>) -> Result<Self> {
        let Preparation { study, .. } =
            Preparation::new(study, &Method::SelEnergy(Default::default()), settings)?;
        let groups = study.outcome().groups().context("no groups")?;
        Ok(Self {
            prepared: Prepared::new(study.table())?,
            design: Exchangeable::free(groups.partition())?,
            groups,
            plan: settings.plan,
        })
    }

    pub fn rule(&self, arm: Option<Arm>) -> Result<PublishedRule<'_>> {
        PublishedRule::new(
            &self.prepared,
            self.groups.partition(),
            &self.design,
            arm,
            Default::default(),
            self.plan.seed,
        )
    }

    pub fn rejects(&self, rule: &PublishedRule) -> Result<bool> {
        Ok(NullHypothesis::of_groups(&self.groups, self.design.clone())?
            .test_groups(|_| anyhow::Ok(rule))?
            .decide(&self.plan, LEVEL)?
            .rejects)
    }
}

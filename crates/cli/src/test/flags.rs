//! The flags that choose a method and its options.

use anyhow::Result;
use clap::ValueEnum;
use ratiomics_omnibus::Method;
use ratiomics_rftest::{self as rftest, ErrorRate, ForestOptions, Predictors};
use ratiomics_selenergy::{self as selenergy, Arm, ForwardSearch};

use crate::words::flag_value;

#[derive(clap::Args)]
pub struct MethodFlags {
    /// The test to run
    #[arg(long = "method", value_name = "NAME", display_order = 0)]
    pub name: MethodName,

    /// Run only this arm; choose it before you see any result [default: both]
    #[arg(long, value_name = "ARM", help_heading = "SelEnergyPerm")]
    arm: Option<ArmName>,

    /// End the search after more than this many ratios in a row that do not help [default: 25]
    #[arg(long, value_name = "N", help_heading = "SelEnergyPerm")]
    patience: Option<usize>,

    /// What the forest is told of each feature or clade [default: abundance]
    #[arg(long, value_name = "KIND", help_heading = "Forest")]
    predictors: Option<PredictorsName>,

    /// The estimate of the forest's error [default: out-of-bag]
    #[arg(long, value_name = "KIND", help_heading = "Forest")]
    error: Option<ErrorName>,

    /// Trees in each forest [default: 500]
    #[arg(long, value_name = "N", help_heading = "Forest")]
    trees: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MethodName {
    /// SelEnergyPerm: do groups differ, and in which few log-ratios?
    Selenergy,
    /// RFtest: can a random forest predict the outcome, from clades too?
    Forest,
}

#[derive(Clone, Copy, ValueEnum)]
enum ArmName {
    Energy,
    Combined,
}

#[derive(Clone, Copy, ValueEnum)]
enum PredictorsName {
    Abundance,
    Presence,
    Both,
}

#[derive(Clone, Copy, ValueEnum)]
enum ErrorName {
    OutOfBag,
    Training,
    #[value(name = "632")]
    Point632,
    #[value(name = "632+")]
    Point632Plus,
}

impl MethodFlags {
    /// The method, unless a flag is given that it would ignore.
    pub fn resolve(&self) -> Result<Method> {
        use MethodName::*;
        let owners: [(&str, bool, &[MethodName]); _] = [
            ("arm", self.arm.is_some(), &[Selenergy]),
            ("patience", self.patience.is_some(), &[Selenergy]),
            ("predictors", self.predictors.is_some(), &[Forest]),
            ("error", self.error.is_some(), &[Forest]),
            ("trees", self.trees.is_some(), &[Forest]),
        ];
        if let Some((flag, ..)) =
            owners.iter().find(|(_, is_given, owners)| *is_given && !owners.contains(&self.name))
        {
            return Err(crate::bad_usage(format!(
                "--{flag} does not apply to --method {}",
                flag_value(self.name)
            )));
        }
        Ok(match self.name {
            Selenergy => Method::SelEnergy(self.selenergy()),
            Forest => Method::Forest(self.forest()),
        })
    }

    fn selenergy(&self) -> selenergy::Options {
        let search = ForwardSearch::default();
        selenergy::Options {
            arm: self.arm.map(|arm| match arm {
                ArmName::Energy => Arm::Energy,
                ArmName::Combined => Arm::Combined,
            }),
            search: ForwardSearch { patience: self.patience.unwrap_or(search.patience), ..search },
        }
    }

    fn forest(&self) -> rftest::Options {
        let forest = ForestOptions::default();
        rftest::Options {
            predictors: match self.predictors {
                None | Some(PredictorsName::Abundance) => Predictors::Abundance,
                Some(PredictorsName::Presence) => Predictors::Presence,
                Some(PredictorsName::Both) => Predictors::Both,
            },
            error: match self.error {
                None | Some(ErrorName::OutOfBag) => ErrorRate::OutOfBag,
                Some(ErrorName::Training) => ErrorRate::Training,
                Some(ErrorName::Point632) => ErrorRate::Point632,
                Some(ErrorName::Point632Plus) => ErrorRate::Point632Plus,
            },
            forest: ForestOptions { trees: self.trees.unwrap_or(forest.trees), ..forest },
            ..rftest::Options::default()
        }
    }
}

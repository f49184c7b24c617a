//! The flags that choose a method and its options.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use ratiomics_omnibus::{Distance, DistanceTest, Method};
use ratiomics_rftest::{self as rftest, ErrorRate, ForestOptions, Predictors};
use ratiomics_score::Test;
use ratiomics_selenergy::{self as selenergy, Arm, ForwardSearch};

use crate::distance::DistanceName;
use crate::words::flag_value;

#[derive(clap::Args)]
pub struct MethodFlags {
    /// The test to run
    #[arg(long = "method", value_name = "NAME", default_value = "omnibus", display_order = 0)]
    pub name: MethodName,

    /// The distance between samples [default: aitchison]
    #[arg(long, value_name = "NAME", help_heading = "Distance tests")]
    distance: Option<DistanceName>,

    /// A square matrix of distances with the samples' IDs on both sides, in place of --table
    #[arg(long, value_name = "FILE", help_heading = "Distance tests")]
    #[arg(conflicts_with_all = ["table", "tree", "distance", "rarefy", "min_prevalence", "samples_in", "rank", "taxonomy"])]
    pub distances: Option<PathBuf>,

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
    /// Several kinds of test, combined into one valid p-value
    Omnibus,
    /// SelEnergyPerm: do groups differ, and in which few log-ratios?
    Selenergy,
    /// RFtest: can a random forest predict the outcome, from clades too?
    Forest,
    /// Do the centres differ?
    Permanova,
    /// Are samples closer within groups than between them?
    Anosim,
    /// Do the distributions differ in any way?
    Energy,
    /// Do the spreads differ?
    Permdisp,
    /// Optimal MiRKAT: the best of several distance kernels
    Mirkat,
    /// aMiSPU: sums of powers of the branches' scores; needs --tree
    Mispu,
    /// OMiAT: kernels and sums of powers together
    Omiat,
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
            ("trees", self.trees.is_some(), &[Forest, Omnibus]),
            ("distance", self.distance.is_some(), &[Permanova, Anosim, Energy, Permdisp]),
            ("distances", self.distances.is_some(), &[Permanova, Anosim, Energy, Permdisp]),
        ];
        if let Some((flag, ..)) =
            owners.iter().find(|(_, is_given, owners)| *is_given && !owners.contains(&self.name))
        {
            return Err(crate::bad_usage(format!(
                "--{flag} does not apply to --method {}",
                flag_value(self.name)
            )));
        }
        let computed = self.distance.map(Distance::from).unwrap_or_default();
        let on_distance = |test| {
            Method::Distance(
                test,
                if self.distances.is_some() { Distance::Given } else { computed },
            )
        };
        Ok(match self.name {
            Omnibus => Method::Omnibus { forest: self.forest().forest },
            Permanova => on_distance(DistanceTest::Permanova),
            Anosim => on_distance(DistanceTest::Anosim),
            Energy => on_distance(DistanceTest::Energy),
            Permdisp => on_distance(DistanceTest::Permdisp),
            Mirkat => Method::Score(Test::Mirkat),
            Mispu => Method::Score(Test::Mispu),
            Omiat => Method::Score(Test::Omiat),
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

//! The flags that choose an estimator and a scale.

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use ratiomics_core::CountTable;
use ratiomics_proportion::{Estimator, Penalty, PenaltyChoice, Scale, Shrinkage, stable_reference};
use ratiomics_transform::Prevalence;

use crate::input::{self, Input, SeedFlag, parse_prevalence};
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    ratiomics proportionality --table table.tsv --out results\n  \
    ratiomics proportionality --table table.tsv --metadata metadata.tsv --by stage --transform alr --out results")]
pub struct Args {
    /// Estimate within each group of this metadata column, and compare the groups
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,

    /// Metadata column that names each sample's subject, where some were sampled more than once
    #[arg(long, value_name = "COLUMN")]
    pub subject: Option<String>,

    /// The log-ratios that φ and ρ refer to
    #[arg(long, value_name = "NAME", default_value = "clr")]
    pub transform: Transform,

    /// The denominator of alr [default: the most stable of the abundant features]
    #[arg(long, value_name = "FEATURE")]
    pub reference: Option<String>,

    /// How to estimate
    #[arg(long, value_name = "NAME", default_value = "model")]
    pub estimator: EstimatorName,

    /// How the model shrinks its correlations [default: empirical-bayes]
    #[arg(long, value_name = "NAME")]
    pub shrinkage: Option<ShrinkageName>,

    /// The penalty of the graphical lasso [default: the best of eight by EBIC]
    #[arg(long, value_name = "LAMBDA", value_parser = parse_penalty)]
    penalty: Option<Penalty>,

    /// Keep the features present in at least this proportion of the samples of every group
    /// [default: 0.8, lowered until 100 features pass, to 0.2 at the least]
    #[arg(long, value_name = "SHARE", value_parser = parse_prevalence)]
    pub min_prevalence: Option<Prevalence>,

    /// Permutations for the q-values [default: 400, and down to 20 for tables with many pairs]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(20..=1_000_000))]
    pub permutations: Option<usize>,

    #[command(flatten)]
    pub seed: SeedFlag,

    #[command(flatten)]
    pub input: Input,

    #[command(flatten)]
    pub output: Output,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Transform {
    /// Over the geometric mean of all features
    Clr,
    /// Over one reference feature
    Alr,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum EstimatorName {
    /// The logit-normal model, which takes out the noise of counting
    Model,
    /// The paper's algorithm for that model, for reproducing it
    JointMode,
    /// The plain sample covariance; the only one that takes proportions
    Empirical,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ShrinkageName {
    EmpiricalBayes,
    Lasso,
    None,
}

fn parse_penalty(text: &str) -> Result<Penalty> {
    Ok(Penalty::new(text.parse().context("expected a number such as 0.1")?)?)
}

impl Args {
    pub fn estimator(&self) -> Result<Estimator> {
        use EstimatorName::*;
        let choice = self.penalty.map_or(PenaltyChoice::Ebic, PenaltyChoice::Fixed);
        Ok(match (self.estimator, self.shrinkage, self.penalty) {
            (Model, Some(ShrinkageName::Lasso), _) => {
                Estimator::Model(Shrinkage::GraphicalLasso(choice))
            }
            (Model, Some(ShrinkageName::None), None) => Estimator::Model(Shrinkage::None),
            (Model, _, None) => Estimator::Model(Shrinkage::EmpiricalBayes),
            (JointMode, None, _) => Estimator::JointMode(choice),
            (Empirical, None, None) => Estimator::Empirical,
            (Model, ..) | (_, None, _) => {
                return Err(crate::bad_usage(
                    "--penalty needs --shrinkage lasso or --estimator joint-mode",
                ));
            }
            _ => return Err(crate::bad_usage("--shrinkage needs --estimator model")),
        })
    }

    pub fn scale(&self, table: &CountTable) -> Result<Scale> {
        Ok(match (self.transform, &self.reference) {
            (Transform::Clr, _) => Scale::Clr,
            (Transform::Alr, None) => Scale::Alr { reference: stable_reference(table)? },
            (Transform::Alr, Some(name)) => {
                Scale::Alr { reference: input::find_reference(table, name)? }
            }
        })
    }
}

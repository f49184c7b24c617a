//! Each feature, as a command and as the library calls that do the same.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use ratiomics_core::{Covariates, Outcome, Partition, Scenario, Seed};
use ratiomics_io::Dataset;
use ratiomics_omnibus::{Distance, Method, Settings, Study};
use ratiomics_permute::Plan;
use ratiomics_proportion::{Estimator, PenaltyChoice, Scale, Shrinkage, common_features, estimate};
use ratiomics_simulate::{Resampled, Resampling, Template, Zinb};
use ratiomics_transform::{
    Prevalence, ZeroReplacement, filter_by_prevalence, keep_features, rarefy,
};

use super::{Shape, name};
use crate::data;

/// Below the depth of every shape.
const RAREFIED_DEPTH: u64 = 30;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Job {
    Inspect,
    Clr,
    Rarefy,
    Bray,
    GeneralizedUnifrac,
    Omnibus,
    Selenergy,
    Forest,
    Permanova,
    Anosim,
    Energy,
    Permdisp,
    Mirkat,
    Mispu,
    Omiat,
    Model,
    Lasso,
    JointMode,
    Empirical,
    Resample,
    Zinb,
}

impl Job {
    /// The command and its flags, without the files.
    pub fn arguments(self, shape: Shape, permutations: usize) -> Vec<String> {
        let own = name(self);
        let line = match self {
            Self::Inspect => "inspect --outcome outcome".into(),
            Self::Clr => "transform".into(),
            Self::Rarefy => format!("transform --transform counts --rarefy {RAREFIED_DEPTH}"),
            Self::Bray | Self::GeneralizedUnifrac => format!("distance --distance {own}"),
            Self::Model | Self::JointMode | Self::Empirical => {
                format!("proportionality --estimator {own}")
            }
            Self::Lasso => "proportionality --shrinkage lasso".into(),
            Self::Resample => "simulate --samples 20".into(),
            Self::Zinb => "simulate --scenario mean-shift".into(),
            _ => format!(
                "test --method {own} --outcome outcome --permutations {permutations} {}",
                shape.flags().join(" ")
            ),
        };
        line.split_whitespace().map(String::from).collect()
    }

    /// The seconds in the library. Only `Inspect` counts the reading of the files.
    pub fn time(self, shape: Shape, permutations: usize, folder: &Path) -> Result<f64> {
        let before_reading = Instant::now();
        let dataset = data::load(folder, "table.tsv")?;
        let start = if self == Self::Inspect { before_reading } else { Instant::now() };
        self.call(dataset, shape, permutations)?;
        Ok(start.elapsed().as_secs_f64())
    }

    fn call(self, dataset: Dataset, shape: Shape, permutations: usize) -> Result<()> {
        let (table, tree, seed) = (&dataset.table, dataset.tree.as_ref(), Seed::DEFAULT);
        let present =
            |share| anyhow::Ok(filter_by_prevalence(table, Prevalence::new(share)?)?.table);
        let proportionality = |estimator| {
            let whole = Partition::whole(table.samples().len());
            let common =
                keep_features(table, common_features(table, &whole, Prevalence::new(0.8)?)?)?;
            let found = estimate(&common.table, &estimator, Scale::Clr)?;
            black_box((
                found.covariance.on(Scale::Clr)?.rho(),
                found.evidence.intervals(Scale::Clr)?,
            ));
            anyhow::Ok(())
        };
        match self {
            Self::Inspect => {}
            Self::Clr => {
                _ = black_box(ZeroReplacement::Multiplicative.apply(&present(0.0)?)?.clr())
            }
            Self::Rarefy => _ = black_box(rarefy(table, RAREFIED_DEPTH, seed)?),
            Self::Bray => _ = black_box(Distance::Bray.matrix(table, tree)?),
            Self::GeneralizedUnifrac => {
                _ = black_box(Distance::GeneralizedUniFrac.matrix(table, tree)?)
            }
            Self::Model => proportionality(Estimator::default())?,
            Self::Lasso => {
                proportionality(Estimator::Model(Shrinkage::GraphicalLasso(PenaltyChoice::Ebic)))?
            }
            Self::JointMode => proportionality(Estimator::JointMode(PenaltyChoice::Ebic))?,
            Self::Empirical => proportionality(Estimator::Empirical)?,
            Self::Resample => {
                let pool = Template::new(table.clone(), tree.context("no tree")?)?;
                black_box(
                    Resampled::new(&pool, Resampling { samples: 20, ..Default::default() })?
                        .generate(seed),
                );
            }
            Self::Zinb => _ = black_box(Zinb::fit(&present(0.03)?)?.draw(80, seed)?),
            _ => {
                let mut methods = data::methods(Method::default()).into_iter();
                let (_, method) =
                    methods.find(|(own, _)| *own == name(self)).context("no such test")?;
                let settings = Settings {
                    plan: Plan { permutations, ..Plan::default() },
                    ..Settings::default()
                };
                black_box(ratiomics_omnibus::run(&study(dataset, shape)?, &method, &settings)?);
            }
        }
        Ok(())
    }
}

fn study(dataset: Dataset, shape: Shape) -> Result<Study> {
    let metadata = dataset.metadata.context("no metadata")?;
    let variable = |name| metadata.variable(name, None);
    let covariates = Covariates::new([("age", variable("age")?), ("site", variable("site")?)])?;
    Ok(Study::new(dataset.table, Outcome::new(variable("outcome")?)?)?
        .with_subjects((shape == Shape::Subjects).then_some(metadata.partition(&["subject"])?))?
        .with_covariates((shape == Shape::Covariates).then_some(covariates))?
        .with_tree(dataset.tree)?)
}

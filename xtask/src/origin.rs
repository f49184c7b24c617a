//! The simulated tables of the proportionality paper.

use std::path::Path;

use anyhow::{Context, Result};
use ratiomics_core::{CountTable, Matrix, Partition, Scenario, Seed};
use ratiomics_proportion::{
    Covariance, ModelFit, Penalty, PenaltyChoice, Scale, common_features, fit_joint_mode,
};
use ratiomics_simulate::LogitNormal;
use ratiomics_transform::{Prevalence, keep_features, most_abundant};

use crate::data;

/// The authors divided the depths by a factor that they do not state.
pub const DEPTH_DIVISORS: [f64; 3] = [1.0, 30.0, 100.0];

/// The G1 cells among the stem cells in `folder`.
pub fn g1_cells(folder: &Path) -> Result<CountTable> {
    let mut stages = data::by_group(folder, "table.tsv", "stage")?.into_iter();
    Ok(stages.find(|(stage, _)| stage == "G1").context("no cell has the stage G1")?.1)
}

/// The model of the most abundant genes of the G1 cells, which every truth is made from.
pub struct Origin {
    pub covariance: Covariance,
    pub model: ModelFit,
}

/// A simulated table after the paper's filter, with the truth of what is left.
pub struct Draw {
    pub table: CountTable,
    pub features: Vec<usize>,
    pub scale: Scale,
}

impl Origin {
    pub fn fit(cells: &CountTable, features: usize) -> Result<Self> {
        let table = most_abundant(cells, features)?.table;
        anyhow::ensure!(
            table.features().len() == features,
            "the table has fewer than {features} features"
        );
        // The authors' own estimator, so that the truth owes nothing to ours.
        let (covariance, model) = fit_joint_mode(
            &table,
            PenaltyChoice::Fixed(Penalty::new(0.1)?),
            Scale::Alr { reference: features - 1 },
        )?;
        Ok(Self { covariance, model })
    }

    pub fn counts(
        &self,
        mean: &[f64],
        truth: &Matrix,
        samples: usize,
        divisor: f64,
        seed: Seed,
    ) -> Result<CountTable> {
        let log_depth = (self.model.depth.mean - divisor.ln(), self.model.depth.standard_deviation);
        Ok(LogitNormal::new(mean, truth, log_depth, samples)?.generate(seed).0)
    }
}

/// Filters the tables alike. On the ALR scale the last feature is the reference, and always stays.
pub fn filter<const N: usize>(tables: [CountTable; N], is_alr: bool) -> Result<[Draw; N]> {
    let mut features = Vec::from_iter(0..tables[0].features().len());
    for table in &tables {
        let common = common_features(
            table,
            &Partition::whole(table.samples().len()),
            Prevalence::new(0.8)?,
        )?;
        features.retain(|feature| {
            common.contains(feature) || is_alr && feature + 1 == table.features().len()
        });
    }
    let scale = if is_alr { Scale::Alr { reference: features.len() - 1 } } else { Scale::Clr };
    let draws = tables.iter().map(|table| {
        Ok(Draw {
            table: keep_features(table, features.clone())?.table,
            features: features.clone(),
            scale,
        })
    });
    draws.collect::<Result<Vec<_>>>()?.try_into().ok().context("one draw for each table")
}

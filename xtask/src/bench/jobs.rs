//! Each feature, as a command and as the request that does the same.

use std::hint::black_box;
use std::num::NonZeroU64;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use ratiomics_analysis::proportionality::{EstimatorName, ShrinkageName};
use ratiomics_analysis::simulation::ScenarioName;
use ratiomics_analysis::transformation::Transform;
use ratiomics_analysis::{
    Context, Dataset, DifferentialRequest, DistanceRequest, DiversityRequest, InspectRequest,
    PredictRequest, ProportionalityRequest, Request, SimulateRequest, TestRequest,
    TransformRequest,
};

use super::shapes::{Shape, name};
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
    Differential,
    Diversity,
    Predict,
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
            Self::Differential | Self::Diversity => {
                format!("{own} --permutations {permutations}{}", shape.flags())
            }
            Self::Predict => "predict --outcome outcome --hold-out site".into(),
            Self::Lasso => "proportionality --shrinkage lasso".into(),
            Self::Resample => "simulate --samples 20".into(),
            Self::Zinb => "simulate --scenario mean-shift".into(),
            _ => format!("test --method {own} --permutations {permutations}{}", shape.flags()),
        };
        line.split_whitespace().map(String::from).collect()
    }

    /// The seconds in the library. Only `Inspect` counts the reading of the files.
    pub fn time(self, shape: Shape, permutations: usize, folder: &Path) -> Result<f64> {
        let before_reading = Instant::now();
        let dataset = data::load(folder, "table.tsv")?;
        let start = if self == Self::Inspect { before_reading } else { Instant::now() };
        self.call(&dataset, shape, permutations)?;
        Ok(start.elapsed().as_secs_f64())
    }

    fn call(self, data: &Dataset, shape: Shape, permutations: usize) -> Result<()> {
        let network = ProportionalityRequest { in_full: false, ..Default::default() };
        match self {
            Self::Inspect => {
                run(InspectRequest { outcome: Some("outcome".into()), ..Default::default() }, data)
            }
            Self::Clr => run(TransformRequest::default(), data),
            Self::Rarefy => {
                let (transform, rarefy) = (Transform::Counts, NonZeroU64::new(RAREFIED_DEPTH));
                run(TransformRequest { transform, rarefy, ..Default::default() }, data)
            }
            Self::Bray | Self::GeneralizedUnifrac => {
                run(DistanceRequest { distance: name(self).parse()?, ..Default::default() }, data)
            }
            Self::Model | Self::JointMode | Self::Empirical => {
                let estimator: EstimatorName = name(self).parse()?;
                run(ProportionalityRequest { estimator, ..network }, data)
            }
            Self::Differential => run(
                DifferentialRequest { roles: shape.roles(), permutations, ..Default::default() },
                data,
            ),
            Self::Diversity => run(
                DiversityRequest { roles: Some(shape.roles()), permutations, ..Default::default() },
                data,
            ),
            Self::Predict => run(
                PredictRequest {
                    outcome: "outcome".into(),
                    hold_out: Some("site".into()),
                    ..Default::default()
                },
                data,
            ),
            Self::Lasso => run(
                ProportionalityRequest { shrinkage: Some(ShrinkageName::Lasso), ..network },
                data,
            ),
            Self::Resample => {
                run(SimulateRequest { samples: vec![20], ..Default::default() }, data)
            }
            Self::Zinb => run(
                SimulateRequest { scenario: ScenarioName::MeanShift, ..Default::default() },
                data,
            ),
            _ => {
                let roles = shape.roles();
                let method = name(self).parse()?;
                run(
                    TestRequest {
                        roles,
                        method,
                        permutations,
                        in_full: false,
                        ..Default::default()
                    },
                    data,
                )
            }
        }
    }
}

fn run(request: impl Request, data: &Dataset) -> Result<()> {
    black_box(request.run(data, &Context::default())?);
    Ok(())
}

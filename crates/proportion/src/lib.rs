#![doc = include_str!("../README.md")]

mod analysis;
mod basis;
mod bias;
mod covariance;
mod covariates;
mod discovery;
mod empirical_bayes;
mod error;
mod estimate;
mod features;
mod glasso;
mod model;
mod reads;
mod shrink;
mod symmetric;
mod unshrunk;

pub use analysis::{Analysis, Difference, Network, Networks};
pub use bias::counting_bias;
pub use covariance::{Covariance, Metrics, Scale};
pub use discovery::{Permutations, Test};
pub use error::ProportionError;
pub use estimate::{Estimate, Estimator, empirical_covariance, estimate};
pub use features::{common_features, filter_features, lowest_default_prevalence, memory_needed};
pub use glasso::{GlassoFit, GraphicalLasso, Penalty, extended_bic, penalty_path};
pub use model::{
    LogNormal, ModelFit, PathPoint, PenaltyChoice, Shrinkage, fit_joint_mode, joint_mode_path,
    joint_mode_penalties,
};
pub use unshrunk::{Pair, UnshrunkEstimate};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_permute as permute;
pub use ratiomics_transform as transform;

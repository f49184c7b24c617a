//! The studies of the proportionality paper (McGregor et al.).

mod bias;
mod real;
mod scaling;
mod sparse;

use anyhow::Result;
pub use bias::bias;
use ratiomics_core::CountTable;
use ratiomics_proportion::{
    Covariance, Estimator, Penalty, PenaltyChoice, Scale, empirical_covariance, estimate,
    fit_joint_mode,
};
pub use real::{genera, stem_cells};
pub use scaling::scaling;
pub use sparse::{rho_alr, rho_clr};

/// The paper's two estimators, and our default.
const ESTIMATORS: [&str; 3] = ["empirical", "joint-mode", "model"];

/// The paper's estimator without EBIC, which on real data chooses a far heavier penalty.
const LIGHT_PENALTY: &str = "joint-mode, penalty 0.1";

fn fit(estimator: &str, table: &CountTable, scale: Scale) -> Result<Covariance> {
    Ok(match estimator {
        "empirical" => empirical_covariance(table)?,
        "joint-mode" => fit_joint_mode(table, PenaltyChoice::Ebic, scale)?.0,
        LIGHT_PENALTY => fit_joint_mode(table, PenaltyChoice::Fixed(Penalty::new(0.1)?), scale)?.0,
        _ => estimate(table, &Estimator::default(), scale)?.covariance,
    })
}

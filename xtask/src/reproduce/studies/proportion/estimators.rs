use anyhow::Result;
use ratiomics_core::CountTable;
use ratiomics_proportion::{
    Covariance, Estimator, Penalty, PenaltyChoice, Scale, empirical_covariance, estimate,
    fit_joint_mode,
};

/// The paper's two estimators, and our default.
pub const ESTIMATORS: [&str; 3] = ["empirical", "joint-mode", "model"];

/// The paper's estimator without EBIC, which on real data chooses a far heavier penalty.
pub const LIGHT_PENALTY: &str = "joint-mode, penalty 0.1";

pub fn fit(estimator: &str, table: &CountTable, scale: Scale) -> Result<Covariance> {
    Ok(match estimator {
        "empirical" => empirical_covariance(table)?,
        "joint-mode" => fit_joint_mode(table, PenaltyChoice::Ebic, scale)?.0,
        LIGHT_PENALTY => fit_joint_mode(table, PenaltyChoice::Fixed(Penalty::new(0.1)?), scale)?.0,
        _ => estimate(table, &Estimator::default(), scale)?.covariance,
    })
}

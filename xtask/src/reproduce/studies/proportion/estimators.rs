//! The estimators that the studies compare, and the penalties behind the published results.

use anyhow::{Context, Result};
use ratiomics_core::CountTable;
use ratiomics_proportion::{
    Covariance, Estimator, ModelFit, Penalty, PenaltyChoice, Scale, empirical_covariance, estimate,
    fit_joint_mode, joint_mode_path, joint_mode_penalties,
};

/// The paper's estimator with the penalty that its authors used.
pub const PUBLISHED: &str = "joint-mode";
/// The same with the penalty that the paper describes.
pub const EBIC: &str = "joint-mode-ebic";
/// The same with a penalty of 0.1, for the genera. Their published ρ reach 0.94, so theirs was light.
pub const LIGHT: &str = "joint-mode-light";
/// The paper's estimators, and our default.
pub const ESTIMATORS: [&str; 4] = ["empirical", PUBLISHED, EBIC, "model"];

/// The authors' penalty for the stem cells, as a fraction of the largest of a path.
const ON_REAL_DATA: f64 = 0.05;
const PATH_LENGTH: usize = 8;

/// A fit of real data.
pub fn fit(estimator: &str, table: &CountTable, scale: Scale) -> Result<Covariance> {
    Ok(match estimator {
        "empirical" => empirical_covariance(table)?,
        PUBLISHED => {
            let penalty =
                Penalty::new(ON_REAL_DATA * joint_mode_penalties(table, scale)?[0].get())?;
            fit_joint_mode(table, PenaltyChoice::Fixed(penalty), scale)?.0
        }
        LIGHT => fit_joint_mode(table, PenaltyChoice::Fixed(Penalty::new(0.1)?), scale)?.0,
        EBIC => fit_joint_mode(table, PenaltyChoice::Ebic, scale)?.0,
        _ => estimate(table, &Estimator::default(), scale)?.covariance,
    })
}

/// A cell of the simulation.
#[derive(Clone, Copy)]
pub struct Cell {
    pub is_alr: bool,
    pub features: usize,
    pub sparsity: f64,
    pub samples: usize,
}

impl Cell {
    /// The ends of the path that the authors set by hand, where that is known.
    pub fn known_path(self) -> Option<(f64, f64)> {
        match (self.is_alr, self.features, (100.0 * self.sparsity).round() as u8, self.samples) {
            (true, 50, 50, 100) => Some((0.06, 0.4)),
            (true, 50, 85, 500) => Some((0.1, 0.28)),
            (true, 100, 85, 500) => Some((0.8, 1.5)),
            (true, 200, 85, 500) => Some((0.28, 1.0)),
            _ => None,
        }
    }

    /// The fits with the authors' choice of penalty and with EBIC's, from one path.
    pub fn fit_both(self, table: &CountTable, scale: Scale) -> Result<[(Covariance, ModelFit); 2]> {
        let penalties = match self.known_path() {
            Some((lightest, heaviest)) => {
                let at = |step| {
                    heaviest - (heaviest - lightest) * step as f64 / (PATH_LENGTH - 1) as f64
                };
                (0..PATH_LENGTH).map(|step| Penalty::new(at(step))).collect::<Result<_, _>>()?
            }
            None => joint_mode_penalties(table, scale)?,
        };
        let fits = joint_mode_path(table, &penalties, scale)?;
        let ebic = |place: &usize| fits[*place].1.path[*place].ebic;
        let best = (0..fits.len())
            .min_by(|one, other| ebic(one).total_cmp(&ebic(other)))
            .context("no penalty")?;
        // They take the second lightest, except where the truth is sparsest.
        let theirs = if self.sparsity > 0.8 { best } else { fits.len() - 2 };
        Ok([theirs, best].map(|place| fits[place].clone()))
    }
}

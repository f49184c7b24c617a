//! The algorithm of the paper and of R's countprop, which is kept to reproduce them.

use ratiomics_core::{CountTable, Matrix, Progress, Silent};

use super::em::Em;
use super::fit::{ModelFit, check_counts};
use super::path::{PenaltyChoice, best_on_path, walk_path};
use crate::{Covariance, Penalty, ProportionError, Scale};

/// Fits by the paper's algorithm.
///
/// It takes each sample's posterior mode for its truth, and penalises the diagonal. That inflates
/// every variance and pulls every ρ towards 0.
pub fn fit_joint_mode(
    table: &CountTable,
    choice: PenaltyChoice,
    scale: Scale,
) -> Result<(Covariance, ModelFit), ProportionError> {
    fit_modes(table, choice, scale, &Silent)
}

/// The penalties among which [`PenaltyChoice::Ebic`] chooses for this table, largest first.
pub fn joint_mode_penalties(
    table: &CountTable,
    scale: Scale,
) -> Result<Vec<Penalty>, ProportionError> {
    PenaltyChoice::Ebic.penalties(start(table, scale)?.1)
}

/// [`fit_joint_mode`] at each of some penalties. Give the largest first.
pub fn joint_mode_path(
    table: &CountTable,
    penalties: &[Penalty],
    scale: Scale,
) -> Result<Vec<(Covariance, ModelFit)>, ProportionError> {
    let mut fits = Vec::new();
    walk_path(table, start(table, scale)?.0, scale, penalties, &Silent, |covariance, fit| {
        fits.push((covariance, fit))
    })?;
    Ok(fits)
}

pub(crate) fn fit_modes(
    table: &CountTable,
    choice: PenaltyChoice,
    scale: Scale,
    progress: &dyn Progress,
) -> Result<(Covariance, ModelFit), ProportionError> {
    let (em, largest) = start(table, scale)?;
    best_on_path(table, em, scale, &choice.penalties(largest)?, progress)
}

/// The first estimate, and the largest penalty of the authors' path.
fn start(table: &CountTable, scale: Scale) -> Result<(Em, f64), ProportionError> {
    let counts = check_counts(table)?;
    let size = scale.features(counts.column_count())?.len();
    let identity = Matrix::from_fn(size, size, |j, k| f64::from(j == k));
    let em = Em::of_modes(counts, scale.clr_matrix(&identity)?)?;
    let sample = scale.matrix(&em.moments().covariance)?;
    let gaps = sample.values().iter().zip(identity.values()).map(|(x, y)| (x - y).abs());
    let largest = gaps.fold(1e-3, f64::max);
    Ok((em, largest))
}

//! EM with a graphical lasso as its M-step, along a path of penalties.

use ratiomics_core::{CountTable, Progress};

use super::em::{Em, Moments, WIDENING};
use super::fit::{ModelFit, PathPoint};
use super::momentum::Momentum;
use crate::error::check_cancelled;
use crate::glasso::Tracker;
use crate::{Covariance, Penalty, ProportionError, Scale, extended_bic, penalty_path, symmetric};

const PATH_LENGTH: usize = 8;
/// The smallest penalty of a path, as a fraction of the largest.
const PATH_END: f64 = 0.1;

/// Where the graphical lasso gets its penalty.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PenaltyChoice {
    /// The best of eight by [`extended_bic`].
    #[default]
    Ebic,
    /// This one.
    Fixed(Penalty),
}

impl PenaltyChoice {
    /// The penalties to try, where the `largest` leaves no edge.
    pub(super) fn penalties(self, largest: f64) -> Result<Vec<Penalty>, ProportionError> {
        match self {
            Self::Ebic => penalty_path(largest, PATH_END, PATH_LENGTH),
            Self::Fixed(penalty) => Ok(vec![penalty]),
        }
    }
}

/// The fit with the lowest EBIC. Its path and its iterations are those of all the penalties.
pub(super) fn best_on_path(
    table: &CountTable,
    em: Em,
    scale: Scale,
    penalties: &[Penalty],
    progress: &dyn Progress,
) -> Result<(Covariance, ModelFit), ProportionError> {
    let (mut best, mut whole) = (None, (Vec::new(), 0));
    walk_path(table, em, scale, penalties, progress, |covariance, fit| {
        whole = (fit.path.clone(), fit.iterations);
        if let [earlier @ .., own] = &fit.path[..]
            && earlier.iter().all(|point| own.ebic < point.ebic)
        {
            best = Some((covariance, fit));
        }
    })?;
    let ((covariance, fit), (path, iterations)) =
        (best.expect("a path has a first penalty"), whole);
    Ok((covariance, ModelFit { path, iterations, ..fit }))
}

/// Fits each penalty, starting from the one before, and gives each fit with its path so far to `take`.
pub(super) fn walk_path(
    table: &CountTable,
    mut em: Em,
    scale: Scale,
    penalties: &[Penalty],
    progress: &dyn Progress,
    mut take: impl FnMut(Covariance, ModelFit),
) -> Result<(), ProportionError> {
    let (mut path, mut lasso, is_variational) = (Vec::new(), Tracker::default(), em.is_variational);
    progress.begin("Fitting the penalties", penalties.len());
    for &penalty in penalties {
        em.converge(
            Some(Momentum::default()),
            progress,
            |Moments { covariance, uncertainties }| {
                let widened = symmetric::add_to_diagonal(
                    covariance,
                    uncertainties.iter().map(|s| WIDENING * s),
                );
                let sample = scale.matrix(&symmetric::centred(widened))?;
                let size = sample.row_count();
                // We penalise the correlations. The paper penalises the covariance, with its diagonal.
                let (target, deviations) = match is_variational {
                    true => symmetric::correlation(sample),
                    false => (
                        symmetric::add_to_diagonal(sample, vec![penalty.get(); size]),
                        vec![1.0; size],
                    ),
                };
                scale.clr_matrix(&symmetric::scaled(
                    lasso.update(target, penalty.get())?,
                    &deviations,
                ))
            },
        )?;
        check_cancelled(progress, 1)?;
        let fit = lasso.solve()?;
        let edges = fit.edge_count();
        let ebic = extended_bic(
            em.log_likelihood(),
            edges,
            table.samples().len(),
            table.features().len() - 1,
        );
        path.push(PathPoint { penalty, edges, ebic });
        let lasso = Some((penalty, fit));
        take(
            Covariance { clr: em.prior.covariance.clone() },
            ModelFit { lasso, path: path.clone(), ..ModelFit::new(table, &em) },
        );
    }
    Ok(())
}

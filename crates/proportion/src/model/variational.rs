//! Our estimator of the model, which allows for the uncertainty of each sample's log-ratios.

use ratiomics_core::{CountTable, Matrix, Progress, pairs};
use ratiomics_permute::model::ModelMatrix;

use super::em::{Em, Moments, WIDENING};
use super::fit::{ModelFit, check_counts};
use super::path::{PenaltyChoice, best_on_path};
use crate::{Covariance, ProportionError, Scale, UnshrunkEstimate, symmetric};

/// How the model trades a little bias in the correlations for much less variance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shrinkage {
    /// Moves each correlation towards that of independent features, as far as its standard error and
    /// the variance of all correlations suggest. The result is the same on every scale.
    #[default]
    EmpiricalBayes,
    /// The graphical lasso on the correlations of the chosen scale.
    GraphicalLasso(PenaltyChoice),
    /// None, beyond what makes the covariance positive definite.
    None,
}

/// Fits by variational EM, and takes the covariates of the `model` out of what that measures.
pub(crate) fn fit_variational(
    table: &CountTable,
    shrinkage: Shrinkage,
    scale: Scale,
    model: &ModelMatrix,
    progress: &dyn Progress,
) -> Result<(Covariance, ModelFit, UnshrunkEstimate), ProportionError> {
    let counts = check_counts(table)?;
    let (samples, feature_count) = (counts.row_count() as f64, counts.column_count());
    // As if there were D more samples of independent features. That keeps the prior well
    // conditioned with more features than samples, and `unshrunk` undoes it.
    let independence = (feature_count as f64 / (feature_count as f64 + samples)).max(0.05);
    let mut em = Em::variational(counts)?;
    progress.begin("Fitting the model", 1);
    em.converge(None, progress, |Moments { covariance, uncertainties }| {
        let variances = symmetric::diagonal(&covariance).into_iter().zip(uncertainties);
        let added = variances.map(|(clr, uncertainty)| {
            independence * clr * feature_count as f64 / (feature_count - 1) as f64
                + WIDENING * uncertainty
        });
        Ok(symmetric::centred(symmetric::add_to_diagonal(
            covariance.map(|value| (1.0 - independence) * value),
            added,
        )))
    })?;

    let unshrunk = unshrunk(table, &em)?.adjusted(model)?;
    let (covariance, fit) = match shrinkage {
        Shrinkage::EmpiricalBayes => (unshrunk.shrunk()?, ModelFit::new(table, &em)),
        Shrinkage::None => (unshrunk.unshrunk()?, ModelFit::new(table, &em)),
        Shrinkage::GraphicalLasso(choice) => {
            let correlation = symmetric::correlation(scale.matrix(&em.moments().covariance)?).0;
            let largest = pairs::all(correlation.row_count())
                .map(|pair| correlation[pair].abs())
                .fold(1e-3, f64::max);
            best_on_path(table, em, scale, &choice.penalties(largest)?, progress)?
        }
    };
    Ok((covariance, fit, unshrunk))
}

/// Undoes the prior's pull on the posterior means, which leaves the true log-ratios plus independent
/// noise of known variance.
///
/// Were a feature measured with noise of variance v, its posterior would have s = 1/(K + 1/v) and
/// the measurement would be m + v K(m − μ).
fn unshrunk(table: &CountTable, em: &Em) -> Result<UnshrunkEstimate, ProportionError> {
    let own_precisions = symmetric::diagonal(&em.prior.precision);
    let noise = Vec::from_iter(
        em.posterior
            .mean_variances()
            .into_iter()
            .zip(own_precisions)
            .map(|(s, k)| s / (1.0 - k * s)),
    );
    let mut means = em.posterior.means();
    means.centre_columns();
    let pulls = means.times(em.prior.precision.view());
    UnshrunkEstimate::new(
        table,
        &Matrix::from_fn(means.row_count(), means.column_count(), |i, j| {
            means[(i, j)] + noise[j] * pulls[(i, j)]
        }),
        noise,
    )
}

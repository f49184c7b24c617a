//! The multinomial logit-normal model: log-ratios are normal, and reads are drawn from them.

mod em;
mod posterior;

use ratiomics_core::{CountTable, Matrix, Progress, Silent, pairs, summary};

use self::em::{Em, Moments};
use crate::error::check_cancelled;
use crate::features::check_table;
use crate::{
    Covariance, GlassoFit, GraphicalLasso, Penalty, ProportionError, Scale, UnshrunkEstimate,
    extended_bic, penalty_path, symmetric,
};

const TOLERANCE: f64 = 5e-4;
/// The prior's variances are widened by this fraction of the posterior's. A feature that varies only
/// by counting would otherwise approach a variance of 0 ever more slowly.
const WIDENING: f64 = 0.05;
const PATH_LENGTH: usize = 8;
/// The smallest penalty of a path, as a fraction of the largest.
const PATH_END: f64 = 0.1;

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

/// Where the graphical lasso gets its penalty.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PenaltyChoice {
    /// The best of eight by [`extended_bic`].
    #[default]
    Ebic,
    /// This one.
    Fixed(Penalty),
}

/// The distribution of the samples' depths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogNormal {
    /// The mean of the logarithms.
    pub mean: f64,
    /// Their standard deviation.
    pub standard_deviation: f64,
}

/// One fit along a path of penalties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathPoint {
    /// λ.
    pub penalty: Penalty,
    /// The non-zero pairs of the precision matrix.
    pub edges: usize,
    /// The extended BIC, up to a constant.
    pub ebic: f64,
}

/// The parameters of a converged model, besides its covariance.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelFit {
    /// The mean centred log-ratio of each feature.
    pub mean: Vec<f64>,
    /// The depths.
    pub depth: LogNormal,
    /// The EM iterations, over the whole path.
    pub iterations: usize,
    /// The chosen penalty and its fit, if there was a graphical lasso.
    pub lasso: Option<(Penalty, GlassoFit)>,
    /// Every penalty that was tried.
    pub path: Vec<PathPoint>,
}

impl ModelFit {
    fn new(table: &CountTable, em: &Em) -> Self {
        let logs = Vec::from_iter(table.depths().into_iter().map(f64::ln));
        let depth = LogNormal {
            mean: summary::mean(&logs),
            standard_deviation: summary::standard_deviation(&logs),
        };
        Self {
            mean: em.prior.mean.clone(),
            depth,
            iterations: em.iterations,
            lasso: None,
            path: Vec::new(),
        }
    }
}

fn check_counts(table: &CountTable) -> Result<&Matrix, ProportionError> {
    check_table(table)?;
    if table.holds_counts() { Ok(table.values()) } else { Err(ProportionError::NeedsCounts) }
}

/// Fits by variational EM.
pub(crate) fn fit_variational(
    table: &CountTable,
    shrinkage: Shrinkage,
    scale: Scale,
    progress: &dyn Progress,
) -> Result<(Covariance, ModelFit, UnshrunkEstimate), ProportionError> {
    let counts = check_counts(table)?;
    let (samples, feature_count) = (counts.row_count() as f64, counts.column_count());
    // As if there were D more samples of independent features. That keeps the prior well
    // conditioned with more features than samples, and `evidence` undoes it.
    let independence = (feature_count as f64 / (feature_count as f64 + samples)).max(0.05);
    let mut em = Em::variational(counts)?;
    progress.begin("Fitting the model", 1);
    em.converge(TOLERANCE, progress, |Moments { covariance, uncertainties }, _| {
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

    let evidence = evidence(table, &em)?;
    let (covariance, fit) = match shrinkage {
        Shrinkage::EmpiricalBayes => (evidence.shrunk()?, ModelFit::new(table, &em)),
        Shrinkage::None => (evidence.unshrunk()?, ModelFit::new(table, &em)),
        Shrinkage::GraphicalLasso(choice) => {
            let correlation = symmetric::correlation(scale.matrix(&em.moments().covariance)?).0;
            let largest = pairs::all(correlation.row_count())
                .map(|pair| correlation[pair].abs())
                .fold(1e-3, f64::max);
            walk_path(table, em, scale, &penalties(choice, largest)?, true, progress)?
        }
    };
    Ok((covariance, fit, evidence))
}

/// Undoes the prior's pull on the posterior means, which leaves the true log-ratios plus independent
/// noise of known variance.
///
/// Were a feature measured with noise of variance v, its posterior would have s = 1/(K + 1/v) and
/// the measurement would be m + v K(m − μ).
fn evidence(table: &CountTable, em: &Em) -> Result<UnshrunkEstimate, ProportionError> {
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

/// Fits by the algorithm of the paper and of R's countprop, which is kept to reproduce them.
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

pub(crate) fn fit_modes(
    table: &CountTable,
    choice: PenaltyChoice,
    scale: Scale,
    progress: &dyn Progress,
) -> Result<(Covariance, ModelFit), ProportionError> {
    let counts = check_counts(table)?;
    let size = scale.features(counts.column_count())?.len();
    let identity = Matrix::from_fn(size, size, |j, k| f64::from(j == k));
    let em = Em::of_modes(counts, scale.clr_matrix(&identity)?)?;
    let start = scale.matrix(&em.moments().covariance)?;
    let largest = start
        .values()
        .iter()
        .zip(identity.values())
        .map(|(x, y)| (x - y).abs())
        .fold(1e-3, f64::max);
    walk_path(table, em, scale, &penalties(choice, largest)?, false, progress)
}

fn penalties(choice: PenaltyChoice, largest: f64) -> Result<Vec<Penalty>, ProportionError> {
    match choice {
        PenaltyChoice::Ebic => penalty_path(largest, PATH_END, PATH_LENGTH),
        PenaltyChoice::Fixed(penalty) => Ok(vec![penalty]),
    }
}

/// Runs EM with a graphical lasso at each penalty, each from the one before, and keeps the best.
fn walk_path(
    table: &CountTable,
    mut em: Em,
    scale: Scale,
    penalties: &[Penalty],
    is_variational: bool,
    progress: &dyn Progress,
) -> Result<(Covariance, ModelFit), ProportionError> {
    let (mut path, mut best, mut latest) = (Vec::<PathPoint>::new(), None, None::<GlassoFit>);
    progress.begin("Fitting the penalties", penalties.len());
    for &penalty in penalties {
        em.converge(TOLERANCE, progress, |Moments { covariance, uncertainties }, change| {
            let lasso = GraphicalLasso {
                penalises_diagonal: !is_variational,
                tolerance: (0.01 * change).max(1e-8),
            };
            let widened =
                symmetric::add_to_diagonal(covariance, uncertainties.iter().map(|s| WIDENING * s));
            let sample = scale.matrix(&symmetric::centred(widened))?;
            let size = sample.row_count();
            let (sample, deviations) = if is_variational {
                symmetric::correlation(sample)
            } else {
                (sample, vec![1.0; size])
            };
            let fit = lasso.fit(&sample, penalty, latest.as_ref())?;
            scale.clr_matrix(&symmetric::scaled(latest.insert(fit).covariance.clone(), &deviations))
        })?;
        check_cancelled(progress, 1)?;
        let edges = latest.as_ref().map_or(0, GlassoFit::edge_count);
        let ebic = extended_bic(
            em.log_likelihood(),
            edges,
            table.samples().len(),
            table.features().len() - 1,
        );
        if path.iter().all(|point| ebic < point.ebic) {
            let fit = ModelFit {
                lasso: latest.clone().map(|fit| (penalty, fit)),
                ..ModelFit::new(table, &em)
            };
            best = Some((Covariance { clr: em.prior.covariance.clone() }, fit));
        }
        path.push(PathPoint { penalty, edges, ebic });
    }
    let (covariance, fit) = best.expect("a path has a first penalty");
    Ok((covariance, ModelFit { path, iterations: em.iterations, ..fit }))
}

use ratiomics_core::Matrix;
use ratiomics_transform::{Composition, TransformError};

use crate::{ProportionError, symmetric};

/// What each feature is divided by before its logarithm is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// The geometric mean of all features.
    #[default]
    Clr,
    /// One feature, which then has no row of its own.
    Alr {
        /// Its position.
        reference: usize,
    },
}

impl Scale {
    /// The features that have a coordinate on this scale, out of `feature_count`.
    pub fn features(self, feature_count: usize) -> Result<Vec<usize>, ProportionError> {
        match self {
            Self::Alr { reference } if reference >= feature_count => {
                Err(TransformError::NoSuchReference { reference, feature_count }.into())
            }
            _ => Ok((0..feature_count)
                .filter(|&reference| self != Self::Alr { reference })
                .collect()),
        }
    }

    /// The covariance of two features' coordinates, given that of any two centred log-ratios.
    #[inline]
    pub(crate) fn covariance(
        self,
        clr: impl Fn(usize, usize) -> f64,
        one: usize,
        other: usize,
    ) -> f64 {
        match self {
            Self::Clr => clr(one, other),
            Self::Alr { reference: r } => {
                clr(one, other) + clr(r, r) - (clr(r, one) + clr(r, other))
            }
        }
    }

    /// The covariance matrix of the coordinates.
    pub(crate) fn matrix(self, clr: &Matrix) -> Result<Matrix, ProportionError> {
        let features = self.features(clr.row_count())?;
        let entry =
            |j: usize, k: usize| self.covariance(|j, k| clr[(j, k)], features[j], features[k]);
        Ok(Matrix::from_fn(features.len(), features.len(), entry))
    }

    /// Inverts [`Scale::matrix`].
    pub(crate) fn clr_matrix(self, matrix: &Matrix) -> Result<Matrix, ProportionError> {
        let feature_count = matrix.row_count() + usize::from(self != Self::Clr);
        let (features, mut logs) =
            (self.features(feature_count)?, Matrix::zeros(feature_count, feature_count));
        for (&feature, row) in features.iter().zip(matrix.rows()) {
            features.iter().zip(row).for_each(|(&other, &value)| logs[(feature, other)] = value);
        }
        Ok(symmetric::centred(logs))
    }
}

/// How the log-ratios of a composition vary together, on every [`Scale`].
#[derive(Clone, Debug, PartialEq)]
pub struct Covariance {
    pub(crate) clr: Matrix,
}

impl Covariance {
    /// Takes the covariance of the coordinates on `scale`. For [`Scale::Clr`], that of any
    /// log-abundances will do.
    pub fn new(matrix: &Matrix, scale: Scale) -> Result<Self, ProportionError> {
        symmetric::check(matrix)?;
        Ok(Self { clr: scale.clr_matrix(matrix)? })
    }

    /// The sample covariance, with divisor n − 1.
    pub fn of(composition: &Composition) -> Self {
        Self { clr: symmetric::sample_covariance(composition.clr()) }
    }

    /// The covariance of the centred log-ratios. Its rows sum to 0.
    pub fn clr(&self) -> &Matrix {
        &self.clr
    }

    /// The covariance of the subcomposition of `features`.
    pub fn select(&self, features: &[usize]) -> Self {
        Self { clr: symmetric::centred(self.clr.select(features, features)) }
    }

    /// The covariance of the sum of two independent sources of variation in the same features.
    pub fn plus(&self, other: &Self) -> Result<Self, ProportionError> {
        let size = self.clr.row_count();
        ratiomics_core::DataError::check_shape("features", size, other.clr.row_count())?;
        Ok(Self { clr: Matrix::from_fn(size, size, |j, k| self.clr[(j, k)] + other.clr[(j, k)]) })
    }

    /// The metrics on one scale.
    pub fn on(&self, scale: Scale) -> Result<Metrics<'_>, ProportionError> {
        let features = scale.features(self.clr.row_count())?;
        let variances = Vec::from_iter(
            features.iter().map(|&j| scale.covariance(|j, k| self.clr[(j, k)], j, j)),
        );
        let rounding = 1e-13 * variances.iter().copied().fold(1e-10, f64::max);
        match variances.iter().position(|&variance| variance <= rounding || variance.is_nan()) {
            Some(position) => Err(ProportionError::NoVariance(features[position] + 1)),
            None => Ok(Metrics { clr: &self.clr, scale, features, variances }),
        }
    }
}

/// The proportionality of all pairs on one scale, whose covariance is C.
#[derive(Clone, Debug)]
pub struct Metrics<'a> {
    clr: &'a Matrix,
    scale: Scale,
    features: Vec<usize>,
    variances: Vec<f64>,
}

impl Metrics<'_> {
    /// The feature of each row and column of the matrices.
    pub fn features(&self) -> &[usize] {
        &self.features
    }

    /// C.
    pub fn covariance(&self) -> Matrix {
        self.map(|_, _, covariance| covariance)
    }

    /// v, the variance of the pair's own log-ratio. It is 0 if they are proportional, and the same
    /// on every scale.
    pub fn variation(&self) -> Matrix {
        self.map(variation)
    }

    /// φ = v / Cⱼⱼ, with j the row. R's propr gives the transpose.
    pub fn phi(&self) -> Matrix {
        self.map(|row, column, covariance| variation(row, column, covariance) / row)
    }

    /// ρ = 2Cⱼₖ / (Cⱼⱼ + Cₖₖ), which is 1 if they are proportional.
    pub fn rho(&self) -> Matrix {
        self.map(rho)
    }

    /// Symmetric φ = (1 − ρ) / (1 + ρ).
    pub fn symmetric_phi(&self) -> Matrix {
        self.rho().map(|rho| (1.0 - rho) / (1.0 + rho))
    }

    /// Applies `metric` to each row's variance, column's variance and their covariance.
    fn map(&self, metric: impl Fn(f64, f64, f64) -> f64) -> Matrix {
        let mut matrix = if self.scale == Scale::Clr {
            self.clr.clone()
        } else {
            self.scale.matrix(self.clr).unwrap_or_default()
        };
        for (row, &own) in self.variances.iter().enumerate() {
            matrix
                .row_mut(row)
                .iter_mut()
                .zip(&self.variances)
                .for_each(|(value, &other)| *value = metric(own, other, *value));
        }
        matrix
    }
}

fn variation(one: f64, other: f64, covariance: f64) -> f64 {
    (one + other - 2.0 * covariance).max(0.0)
}

pub(crate) fn rho(one: f64, other: f64, covariance: f64) -> f64 {
    (2.0 * covariance / (one + other)).clamp(-1.0, 1.0)
}

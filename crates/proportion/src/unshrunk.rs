//! What the samples say of each pair before any shrinkage: the ground for intervals and tests.

use ratiomics_core::{CountTable, Matrix, Partition, pairs, summary};
use ratiomics_permute::model::ModelMatrix;
use ratiomics_transform::Composition;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::covariance::rho;
use crate::{Covariance, Permutations, ProportionError, Scale};

/// A feature's own variance counts as at least this fraction of its counting noise.
const LEAST_SIGNAL: f64 = 0.02;

/// Each sample's centred log-ratios, as the truth plus independent noise of known variance.
#[derive(Clone, Debug)]
pub struct UnshrunkEstimate {
    /// Rows and columns are centred.
    values: Matrix,
    /// The covariance of those.
    pub(crate) observed: Matrix,
    /// By feature, the variance of the noise in its logarithm.
    pub(crate) noise: Vec<f64>,
    mean_noise: f64,
    /// The samples, less one for each column of the covariates.
    pub(crate) effective_samples: usize,
    /// The tests permute this.
    table: CountTable,
}

/// The uncertainty of one pair's ρ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// The two features, lower first.
    pub features: (usize, usize),
    /// ρ without shrinkage, which the interval belongs to.
    pub unshrunk_rho: f64,
    /// The 95% confidence interval of ρ.
    pub interval: (f64, f64),
    /// From [`Permutations::test_pairs`]: are the pair's centred log-ratios correlated as those of
    /// independent features would be? Even those do not have ρ = 0. Three features have no test.
    pub p_value: Option<f64>,
    /// The p-value after Benjamini–Hochberg adjustment over all pairs.
    pub q_value: Option<f64>,
    /// Whether they are more alike than independent features, or else less.
    pub is_positive: bool,
}

/// One pair's ρ without shrinkage.
#[derive(Clone, Copy, Debug)]
struct Rho {
    value: f64,
    standard_error: f64,
    /// ρ with the noise left in, and what a change in it does to `value`.
    noisy: f64,
    slope: f64,
}

impl UnshrunkEstimate {
    pub(crate) fn new(
        table: &CountTable,
        logs: &Matrix,
        noise: Vec<f64>,
    ) -> Result<Self, ProportionError> {
        let mut values = Composition::from_clr(logs)?.clr();
        values.centre_columns();
        let observed = values.column_products((values.row_count() as f64 - 1.0).recip());
        let observed = Covariance { clr: observed };
        observed.on(Scale::Clr)?;
        Ok(Self {
            effective_samples: values.row_count(),
            values,
            observed: observed.clr,
            mean_noise: summary::mean(&noise),
            noise,
            table: table.clone(),
        })
    }

    /// Takes what the `model` explains out of the log-ratios. The noise is independent of it, and stays.
    pub(crate) fn adjusted(self, model: &ModelMatrix) -> Result<Self, ProportionError> {
        if model.rank() == 1 {
            return Ok(self);
        }
        let (samples, effective_samples) =
            (self.sample_count(), self.sample_count() + 1 - model.rank());
        let scale = ((samples - 1) as f64 / (effective_samples - 1) as f64).sqrt();
        let residuals = model.adjusted(&self.values).map(|residual| scale * residual);
        Ok(Self { effective_samples, ..Self::new(&self.table, &residuals, self.noise)? })
    }

    /// Takes a composition at face value, as if there were no counting noise.
    pub fn of(composition: &Composition) -> Result<Self, ProportionError> {
        crate::features::check_size(composition.sample_count(), composition.feature_count())?;
        let table = CountTable::with_numbered_ids(composition.proportions())?;
        Self::new(&table, &composition.clr(), vec![0.0; composition.feature_count()])
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.values.row_count()
    }

    /// The number of features.
    pub fn feature_count(&self) -> usize {
        self.values.column_count()
    }

    /// The covariance of the noise in two centred log-ratios.
    pub(crate) fn noise(&self, j: usize, k: usize) -> f64 {
        f64::from(j == k) * self.noise[j]
            + (self.mean_noise - (self.noise[j] + self.noise[k])) / self.noise.len() as f64
    }

    /// The variance of a feature's coordinate, without the noise.
    pub(crate) fn variance(&self, scale: Scale, j: usize) -> f64 {
        let noise = scale.covariance(|j, k| self.noise(j, k), j, j);
        (scale.covariance(|j, k| self.observed[(j, k)], j, j) - noise).max(LEAST_SIGNAL * noise)
    }

    /// Every pair of the scale's features, in [condensed order](pairs), for independent samples and
    /// with the default seed.
    pub fn pairs(&self, scale: Scale) -> Result<Vec<Pair>, ProportionError> {
        self.pairs_with(scale, &Permutations::default())
    }

    /// [`UnshrunkEstimate::pairs`] with subjects, another seed or a progress.
    pub fn pairs_with(
        &self,
        scale: Scale,
        permutations: &Permutations,
    ) -> Result<Vec<Pair>, ProportionError> {
        let (features, tests) =
            (scale.features(self.feature_count())?, permutations.test_pairs(&self.table)?);
        let pair = |((j, k), (unshrunk_rho, interval)): ((usize, usize), _)| {
            let index = pairs::index(self.feature_count(), features[j], features[k]);
            let test = tests.as_ref().map(|tests| tests[index]);
            Pair {
                features: (features[j], features[k]),
                unshrunk_rho,
                interval,
                p_value: test.map(|test| test.p_value),
                q_value: test.map(|test| test.q_value),
                is_positive: test.is_some_and(|test| test.is_positive),
            }
        };
        let estimates = self.estimates(scale, permutations.subjects)?;
        Ok(pairs::all(features.len()).zip(estimates).map(pair).collect())
    }

    /// The 95% intervals of [`UnshrunkEstimate::pairs`], without the cost of its permutations.
    pub fn intervals(&self, scale: Scale) -> Result<Vec<(f64, f64)>, ProportionError> {
        Ok(self.estimates(scale, None)?.map(|(_, interval)| interval).collect())
    }

    /// Each pair's unshrunk ρ, with its interval.
    fn estimates(
        &self,
        scale: Scale,
        subjects: Option<&Partition>,
    ) -> Result<impl Iterator<Item = (f64, (f64, f64))>, ProportionError> {
        let (features, samples) = (scale.features(self.feature_count())?, self.sample_count());
        let lone_samples = Partition::new(0..samples);
        let subjects = subjects.unwrap_or(&lone_samples);
        let quantile = StudentsT::new(0.0, 1.0, subjects.level_count() as f64 - 2.0)
            .expect("there are at least five subjects")
            .inverse_cdf(0.975);
        // Kish's design effect. The products of two features are as alike within a subject as the
        // product of their intraclass correlations.
        let squares = subjects.sizes().iter().map(|&size| (size * size) as f64);
        let others = squares.sum::<f64>() / samples as f64 - 1.0;
        let coordinates = self.coordinates(scale, &features).transposed();
        let alike = Vec::from_iter(coordinates.rows().map(|row| intraclass(row, subjects)));
        Ok(pairs::all(features.len()).zip(self.rhos(scale)?).map(move |((j, k), rho)| {
            let design_effect = 1.0 + others * alike[j] * alike[k];
            (rho.value, rho.interval(quantile * design_effect.sqrt()))
        }))
    }

    /// The values of the scale's `features`.
    fn coordinates(&self, scale: Scale, features: &[usize]) -> Matrix {
        self.values.map_rows(features.len(), |values, coordinates| {
            let origin = if let Scale::Alr { reference } = scale { values[reference] } else { 0.0 };
            coordinates
                .iter_mut()
                .zip(features)
                .for_each(|(value, &j)| *value = values[j] - origin);
        })
    }

    /// By the delta method, for the pairs of the scale's features in condensed order.
    fn rhos(&self, scale: Scale) -> Result<Vec<Rho>, ProportionError> {
        let features = scale.features(self.feature_count())?;
        let observed = Covariance { clr: self.observed.clone() }.on(scale)?.covariance();
        let variances = Vec::from_iter(features.iter().map(|&j| self.variance(scale, j)));
        let estimate = |((j, k), tails): ((usize, usize), f64)| {
            let (a, b, c) = (observed[(j, j)], observed[(k, k)], observed[(j, k)]);
            let noise = scale.covariance(|j, k| self.noise(j, k), features[j], features[k]);
            let value = rho(variances[j], variances[k], c - noise);
            // The variance of 2xy − ρ(x² + y²) for normal x and y.
            let variance = 4.0 * (a * b + c * c) - 8.0 * value * c * (a + b)
                + 2.0 * value * value * (a * a + b * b + 2.0 * c * c);
            let sum = variances[j] + variances[k];
            let standard_error =
                (tails * variance.max(0.0) / (self.effective_samples as f64 - 2.0)).sqrt() / sum;
            Rho { value, standard_error, noisy: rho(a, b, c), slope: (a + b) / sum }
        };
        Ok(pairs::all(features.len())
            .zip(self.tails(scale, &features, &observed))
            .map(estimate)
            .collect())
    }

    /// How much more each pair's products vary than those of normal samples, as when some samples
    /// are shallow or outlying. One pair's own figure is rough, so it may only raise the mean of all.
    pub(crate) fn tails(&self, scale: Scale, features: &[usize], observed: &Matrix) -> Vec<f64> {
        let squares = self.coordinates(scale, features).map(|value| value * value);
        let samples = self.sample_count() as f64;
        let fourth = squares.column_products((samples + 1.0) / (samples - 1.0).powi(2));
        let normal = |j, k| observed[(j, j)] * observed[(k, k)] + 2.0 * observed[(j, k)].powi(2);
        let ratios =
            Vec::from_iter(pairs::all(features.len()).map(|(j, k)| fourth[(j, k)] / normal(j, k)));
        let least = summary::mean(&ratios).max(1.0);
        ratios.into_iter().map(|ratio| ratio.max(least)).collect()
    }
}

/// How much of the variance of `values` lies between subjects, and 0 if none has two samples.
fn intraclass(values: &[f64], subjects: &Partition) -> f64 {
    if subjects.level_count() == values.len() {
        return 0.0;
    }
    let means = subjects.means(values.iter().copied());
    let deviations = values.iter().zip(subjects.codes()).map(|(x, &own)| x - means[own as usize]);
    let within = deviations.map(|x| x * x).sum::<f64>() / (values.len() - means.len()) as f64;
    (1.0 - within / summary::standard_deviation(values).powi(2)).max(0.0)
}

impl Rho {
    /// Symmetric on Fisher's scale of the noisy ρ, which unlike ρ itself cannot reach ±1 by chance.
    fn interval(&self, quantile: f64) -> (f64, f64) {
        let centre = fisher(self.noisy);
        let reach = quantile * self.standard_error / self.slope * centre.cosh().powi(2);
        let end = |reach: f64| {
            (self.value + self.slope * ((centre + reach).tanh() - centre.tanh())).clamp(-1.0, 1.0)
        };
        (end(-reach), end(reach))
    }
}

/// Fisher's z, kept finite.
pub(crate) fn fisher(correlation: f64) -> f64 {
    correlation.clamp(-1.0 + 1e-12, 1.0 - 1e-12).atanh()
}

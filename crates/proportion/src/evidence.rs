//! What the samples say of each pair before any shrinkage: the ground for intervals and tests.

use std::sync::OnceLock;

use ratiomics_core::{Matrix, pairs, summary};
use ratiomics_permute::Adjustment;
use ratiomics_transform::Composition;
use rayon::prelude::*;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::covariance::rho;
use crate::{Covariance, ProportionError, Scale, symmetric};

/// A feature's own variance counts as at least this share of its counting noise.
const LEAST_SIGNAL: f64 = 0.02;

/// Each sample's centred log-ratios, as the truth plus independent noise of known variance.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// Rows and columns are centred.
    values: Matrix,
    /// The covariance of those.
    pub(crate) observed: Matrix,
    /// By feature, the variance of the noise in its logarithm.
    pub(crate) noise: Vec<f64>,
    mean_noise: f64,
    /// Both the shrinkage and the tests need this.
    pub(crate) basis: OnceLock<Matrix>,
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
    /// Tests whether the pair's centred log-ratios are correlated as those of independent features
    /// would be, whether or not the others are. ρ = 0 is no such null. Three features cannot depart from it, and have no test.
    pub p_value: Option<f64>,
    /// The p-value after Benjamini–Hochberg adjustment over all pairs.
    pub q_value: Option<f64>,
    /// Whether they are more alike than independent features, or else less.
    pub is_positive: bool,
}

/// One pair's ρ without shrinkage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rho {
    pub value: f64,
    pub standard_error: f64,
    /// ρ with the noise left in, and what a change in it does to `value`.
    noisy: f64,
    slope: f64,
}

/// One pair's correlation against that of independent features, on Fisher's scale.
#[derive(Clone, Copy, Debug)]
struct Departure {
    excess: f64,
    /// The variance of `excess`, as a multiple of that of Fisher's z in normal samples.
    inflation: f64,
}

impl Evidence {
    pub(crate) fn new(logs: &Matrix, noise: Vec<f64>) -> Result<Self, ProportionError> {
        let mut values = Composition::from_clr(logs)?.clr();
        values.centre_columns();
        let observed = values.column_products((values.row_count() as f64 - 1.0).recip());
        let observed = Covariance { clr: observed };
        observed.on(Scale::Clr)?;
        Ok(Self {
            values,
            observed: observed.clr,
            mean_noise: summary::mean(&noise),
            noise,
            basis: OnceLock::new(),
        })
    }

    /// Takes a composition at face value, as if there were no counting noise.
    pub fn of(composition: &Composition) -> Result<Self, ProportionError> {
        crate::features::check_size(composition.sample_count(), composition.part_count())?;
        Self::new(&composition.clr(), vec![0.0; composition.part_count()])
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

    /// Every pair of the scale's features, in [condensed order](pairs).
    pub fn pairs(&self, scale: Scale) -> Result<Vec<Pair>, ProportionError> {
        let (features, departures) = (scale.features(self.feature_count())?, self.departures()?);
        let degrees = self.sample_count() as f64 - 2.0;
        let student = student(degrees);
        let quantile = student.inverse_cdf(0.975);
        let pair = |(features, rho): ((usize, usize), Rho)| {
            let Departure { excess, inflation } =
                departures[pairs::index(self.feature_count(), features.0, features.1)];
            // Where the inflation is 1, this is the exact test of a normal correlation.
            let p_value = (inflation > 0.0)
                .then(|| two_sided(&student, degrees.sqrt() * (excess / inflation.sqrt()).sinh()));
            Pair {
                features,
                unshrunk_rho: rho.value,
                interval: rho.interval(quantile),
                p_value,
                q_value: None,
                is_positive: excess > 0.0,
            }
        };
        let named = pairs::all(features.len()).map(|(j, k)| (features[j], features[k]));
        let mut pairs: Vec<Pair> =
            Vec::from_iter(named.zip(self.rhos(scale)?)).into_par_iter().map(pair).collect();
        if let Some(p_values) = pairs.iter().map(|pair| pair.p_value).collect::<Option<Vec<_>>>() {
            pairs
                .iter_mut()
                .zip(Adjustment::BenjaminiHochberg.apply(&p_values)?)
                .for_each(|(pair, q)| pair.q_value = Some(q));
        }
        Ok(pairs)
    }

    /// By the delta method, for the pairs of the scale's features in condensed order.
    pub(crate) fn rhos(&self, scale: Scale) -> Result<Vec<Rho>, ProportionError> {
        let features = scale.features(self.feature_count())?;
        let observed = Covariance { clr: self.observed.clone() }.on(scale)?.covariance();
        let variances = Vec::from_iter(features.iter().map(|&j| self.variance(scale, j)));
        let estimate = |((j, k), tails): ((usize, usize), f64)| {
            let (a, b, c) = (observed[(j, j)], observed[(k, k)], observed[(j, k)]);
            let noise = scale.covariance(|j, k| self.noise(j, k), features[j], features[k]);
            let value = rho(variances[j], variances[k], c - noise);
            // The variance of 2xy − ρ(x² + y²) for normal x and y.
            let spread = 4.0 * (a * b + c * c) - 8.0 * value * c * (a + b)
                + 2.0 * value * value * (a * a + b * b + 2.0 * c * c);
            let sum = variances[j] + variances[k];
            let standard_error =
                (tails * spread.max(0.0) / (self.sample_count() as f64 - 2.0)).sqrt() / sum;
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
        let squares = self.values.map_rows(features.len(), |values, squares| {
            let origin = if let Scale::Alr { reference } = scale { values[reference] } else { 0.0 };
            squares
                .iter_mut()
                .zip(features)
                .for_each(|(square, &j)| *square = (values[j] - origin).powi(2));
        });
        let samples = self.sample_count() as f64;
        let fourth = squares.column_products((samples + 1.0) / (samples - 1.0).powi(2));
        let normal = |j, k| observed[(j, j)] * observed[(k, k)] + 2.0 * observed[(j, k)].powi(2);
        let ratios =
            Vec::from_iter(pairs::all(features.len()).map(|(j, k)| fourth[(j, k)] / normal(j, k)));
        let least = summary::mean(&ratios).max(1.0);
        ratios.into_iter().map(|ratio| ratio.max(least)).collect()
    }

    /// The ω for which independent log-abundances with those variances, whose centred log-ratios have
    /// the covariance H diag(ω) H, match the observed variances. The noise is part of ω.
    fn own_variances(&self) -> Vec<f64> {
        let (variances, d) = (symmetric::diagonal(&self.observed), self.feature_count() as f64);
        let mean = summary::mean(&variances) * d / (d - 1.0);
        variances.iter().map(|variance| (d * variance - mean) / (d - 2.0)).collect()
    }

    /// For all pairs of features, in condensed order.
    ///
    /// Features that do move together drag the geometric mean along, and then no pair looks as it
    /// would if all were independent. So an excess counts only as far as the sparse basis has it too.
    fn departures(&self) -> Result<Vec<Departure>, ProportionError> {
        let basis = self.sparse_basis();
        let (variances, own) = (symmetric::diagonal(&self.observed), self.own_variances());
        let (mean, d) = (summary::mean(&own), own.len() as f64);
        let floored = Vec::from_iter(
            own.iter().zip(&variances).map(|(own, variance)| own.max(0.1 * variance)),
        );
        let (sum, squares) = (floored.iter().sum::<f64>(), summary::dot(&floored, &floored));

        // Fitting ω mixes into a pair's excess the chance covariances of the pairs that share one of
        // its features, and of those that share none.
        let apart = 2.0 / ((d - 1.0) * (d - 2.0));
        let (itself, sharing) = ((d - 3.0) / (d - 1.0), (d - 3.0) * apart / 2.0);
        let departure = |((j, k), tails): ((usize, usize), f64)| {
            let (a, b, product) = (floored[j], floored[k], variances[j] * variances[k]);
            let (others, other_squares) = (sum - a - b, squares - a * a - b * b);
            let variance = itself.powi(2) * a * b
                + sharing.powi(2) * (a + b) * others
                + apart.powi(2) * (others * others - other_squares) / 2.0;
            let on_fisher_scale = |covariance: f64| fisher(covariance / product.sqrt());
            let (observed, independent) = (
                on_fisher_scale(self.observed[(j, k)]),
                on_fisher_scale((mean - own[j] - own[k]) / d),
            );
            let among_others = observed - on_fisher_scale(self.observed[(j, k)] - basis[(j, k)]);
            let inflation =
                if d > 3.0 { tails * variance / product * independent.cosh().powi(4) } else { 0.0 };
            let excess =
                (observed - independent).clamp(among_others.min(0.0), among_others.max(0.0));
            Departure { excess, inflation }
        };
        let tails = self.tails(Scale::Clr, &Scale::Clr.features(variances.len())?, &self.observed);
        Ok(pairs::all(variances.len()).zip(tails).map(departure).collect())
    }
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

pub(crate) fn student(degrees: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, degrees).expect("there are at least five samples")
}

pub(crate) fn two_sided(student: &StudentsT, statistic: f64) -> f64 {
    (2.0 * student.sf(statistic.abs().min(1e100))).min(1.0)
}

//! The zero-inflated negative binomial model that the SelEnergyPerm paper fits to real tables.

mod fit;

use rand::RngExt;
use rand::seq::index;
use rand_distr::{Distribution, Poisson};
use ratiomics_core::{CountTable, Matrix, Seed};

use crate::SimulateError;
use crate::draw::log_gamma;

/// What a sample or a feature adds to each of its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effect {
    /// To the logarithm of the mean.
    pub log_mean: f64,
    /// To the log-odds of a structural zero.
    pub zero_log_odds: f64,
}

/// The exponentials of an [`Effect`], so that a cell needs none of its own.
#[derive(Clone, Copy)]
struct Factors {
    mean: f64,
    zero_odds: f64,
}

impl Factors {
    fn of(effects: &[Effect]) -> Vec<Self> {
        effects
            .iter()
            .map(|one| Self { mean: one.log_mean.exp(), zero_odds: one.zero_log_odds.exp() })
            .collect()
    }

    /// The mean of a cell's negative binomial, and its chance of a structural zero.
    fn with(self, other: Self) -> (f64, f64) {
        let odds = self.zero_odds * other.zero_odds;
        (self.mean * other.mean, odds / (1.0 + odds))
    }
}

/// A count is 0 with chance π, and otherwise negative binomial with mean μ and variance μ + μ²/θ.
/// ln μ and logit π are each the sum of a sample's and a feature's effect. This is R's zinbwave
/// without covariates or latent factors.
#[derive(Clone, Debug, PartialEq)]
pub struct Zinb {
    names: Vec<String>,
    features: Vec<Effect>,
    samples: Vec<Effect>,
    size: f64,
}

impl Zinb {
    /// The effect of each feature.
    pub fn features(&self) -> &[Effect] {
        &self.features
    }

    /// The effect of each sample of the fitted table.
    pub fn samples(&self) -> &[Effect] {
        &self.samples
    }

    /// θ.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// A table of any number of samples, each with the effect of a fitted one. Those are drawn
    /// without replacement while they last. A sample may come out empty.
    pub fn draw(&self, samples: usize, seed: Seed) -> Result<CountTable, SimulateError> {
        SimulateError::check_count("samples", 1, samples)?;
        let (generator, fitted) = (&mut seed.generator(), self.samples.len());
        let mut origins = index::sample(generator, fitted, samples.min(fitted)).into_vec();
        origins.resize_with(samples, || generator.random_range(0..fitted));
        let (of_samples, of_features) = (Factors::of(&self.samples), Factors::of(&self.features));
        let counts = Matrix::from_fn(samples, self.features.len(), |i, j| {
            let (mean, zero_chance) = of_samples[origins[i]].with(of_features[j]);
            let rate = mean / self.size * log_gamma(self.size, generator).exp();
            match generator.random_bool(zero_chance) {
                true => 0.0,
                false => Poisson::new(rate.min(1e15)).map_or(0.0, |reads| reads.sample(generator)),
            }
        });
        let numbered = CountTable::with_numbered_ids(counts)?;
        Ok(CountTable::new(numbered.samples(), &self.names, numbered.values().clone())?)
    }
}

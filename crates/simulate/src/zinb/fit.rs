//! EM with one scoring step for each block of parameters in turn.

use ratiomics_core::{CountTable, Matrix, summary};
use statrs::function::gamma::{digamma, ln_gamma};

use super::{Effect, Factors, Zinb};
use crate::SimulateError;

/// zinbwave's ridge on the log-odds, which keeps them finite for a feature without zeros.
const RIDGE: f64 = 1e-3;
const MOST_ROUNDS: usize = 500;
/// A fit ends when a round raises the log-likelihood by less than this fraction.
const TOLERANCE: f64 = 1e-7;

impl Zinb {
    /// Maximises the likelihood of a table of counts in which no sample or feature is empty.
    pub fn fit(table: &CountTable) -> Result<Self, SimulateError> {
        SimulateError::check_count("samples", 2, table.samples().len())?;
        SimulateError::check_count("features", 2, table.features().len())?;
        let (by_sample, by_feature) = (table.values(), table.values().transposed());
        let start = |counts: &Matrix, offset: f64| {
            let effect =
                |row| Effect { log_mean: summary::mean(row).ln() - offset, zero_log_odds: -0.5 };
            Vec::from_iter(counts.rows().map(effect))
        };
        let (features, samples) =
            (start(&by_feature, 0.0), start(by_sample, summary::mean(by_sample.values()).ln()));
        if !table.holds_counts()
            || features.iter().chain(&samples).any(|one| !one.log_mean.is_finite())
        {
            return Err(SimulateError::NotCounts);
        }

        let mut model = Self { names: table.features().to_vec(), features, samples, size: 1.0 };
        let mut before = f64::NEG_INFINITY;
        for _ in 0..MOST_ROUNDS {
            improve(&mut model.features, &model.samples, &by_feature, model.size);
            improve(&mut model.samples, &model.features, by_sample, model.size);
            let likelihood = model.improve_size(by_sample);
            if (likelihood - before).abs() < TOLERANCE * likelihood.abs() {
                break;
            }
            before = likelihood;
        }
        Ok(model)
    }

    /// A step in ln θ, with the squared scores for its curvature. Returns the log-likelihood before
    /// it, up to a constant.
    fn improve_size(&mut self, counts: &Matrix) -> f64 {
        let (size, mut likelihood, mut step) = (self.size, 0.0, Step::default());
        // What depends on the count alone is tabulated for the small ones, which are most.
        let (ln_gamma_size, digamma_size) = (ln_gamma(size), digamma(size));
        let terms = |count: f64| {
            (
                digamma(count + size) - digamma_size,
                ln_gamma(count + size) - ln_gamma_size - ln_gamma(count + 1.0),
            )
        };
        let (known, features) = (
            Vec::from_iter((0..256).map(|count| terms(count.into()))),
            Factors::of(&self.features),
        );
        for (sample, counts) in Factors::of(&self.samples).into_iter().zip(counts.rows()) {
            for (&feature, &count) in features.iter().zip(counts) {
                let (mean, zero_chance) = sample.with(feature);
                let log_proportion = -(mean / size).ln_1p();
                let mut score = log_proportion + (mean - count) / (size + mean);
                if count > 0.0 {
                    let (slope, constant) =
                        known.get(count as usize).copied().unwrap_or_else(|| terms(count));
                    score += slope;
                    likelihood += (1.0 - zero_chance).ln() + size * log_proportion
                        - count * (size / mean).ln_1p()
                        + constant;
                } else {
                    let sampled = sampled_zero_chance(mean, zero_chance, size);
                    score *= sampled / (zero_chance + sampled);
                    likelihood += (zero_chance + sampled).ln();
                }
                step.add(size * score, (size * score).powi(2));
            }
        }
        self.size = (size * step.length().exp()).min(1e6);
        likelihood
    }
}

fn sampled_zero_chance(mean: f64, zero_chance: f64, size: f64) -> f64 {
    (1.0 - zero_chance) * (size / (size + mean)).powf(size)
}

/// One step for the effect of each row of `counts`, given those of its columns.
fn improve(own: &mut [Effect], others: &[Effect], counts: &Matrix, size: f64) {
    let (factors, others) = (Factors::of(own), Factors::of(others));
    for ((effect, factors), counts) in own.iter_mut().zip(factors).zip(counts.rows()) {
        let (mut of_mean, mut of_zeros) = (Step::default(), Step::default());
        of_zeros.add(-RIDGE * effect.zero_log_odds, RIDGE);
        for (&other, &count) in others.iter().zip(counts) {
            let (mean, zero_chance) = factors.with(other);
            let structural = match count > 0.0 {
                true => 0.0,
                false => zero_chance / (zero_chance + sampled_zero_chance(mean, zero_chance, size)),
            };
            let weight = (1.0 - structural) * size / (size + mean);
            // The larger of the expected and the observed curvature, so that no step overshoots.
            of_mean.add(
                weight * (count - mean),
                weight * mean * ((size + count) / (size + mean)).max(1.0),
            );
            of_zeros.add(structural - zero_chance, zero_chance * (1.0 - zero_chance));
        }
        effect.log_mean += of_mean.length();
        effect.zero_log_odds += of_zeros.length();
    }
}

/// A Newton step in one parameter, of at most 1.
#[derive(Default)]
struct Step {
    slope: f64,
    curvature: f64,
}

impl Step {
    fn add(&mut self, slope: f64, curvature: f64) {
        *self = Self { slope: self.slope + slope, curvature: self.curvature + curvature };
    }

    fn length(&self) -> f64 {
        (self.slope / self.curvature.max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0)
    }
}

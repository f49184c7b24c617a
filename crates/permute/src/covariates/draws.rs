//! Fitting an outcome on the covariates, and drawing others like it.

use rand::seq::SliceRandom;
use ratiomics_core::{Generator, Partition, Variable, summary};
use ratiomics_model::ModelMatrix;

use super::bernoulli::ConditionalBernoulli;
use super::conditional::ConditionalPermutation;

/// A fit of groups whose deviance is below this separates them.
const SEPARATED: f64 = 1e-4;

/// How the units of each stratum get their null outcomes.
#[derive(Clone, Debug)]
pub(super) enum Draws {
    /// The residuals of this fit are shuffled.
    Residuals {
        fitted: Vec<f64>,
    },
    Cases(Vec<ConditionalBernoulli>),
    Groups(Vec<ConditionalPermutation>),
}

impl Draws {
    /// There is none if the model predicts the outcome perfectly.
    pub fn fit(matrix: &ModelMatrix, outcome: &Variable) -> Option<Self> {
        let (strata, groups) = match outcome {
            Variable::Continuous(values) => {
                let fit = matrix.linear(values);
                let is_left = fit.deviance > 1e-20 * summary::sum_of_squares(values);
                return is_left.then_some(Self::Residuals { fitted: fit.fitted });
            }
            Variable::Categorical(factor) => (matrix.strata().members(), factor.partition()),
        };
        let (shrinkage, group) =
            (shrinkage(&strata, groups), |&unit: &usize| groups.codes()[unit] as usize);
        if groups.level_count() == 2 {
            let fit =
                matrix.logistic(&Vec::from_iter(groups.codes().iter().map(|&own| f64::from(own))));
            let draw = |units: &Vec<usize>| {
                let log_odds = Vec::from_iter(
                    units.iter().map(|&unit| shrinkage * fit.linear_predictor[unit]),
                );
                ConditionalBernoulli::new(&log_odds, units.iter().map(group).sum())
            };
            return (fit.deviance > SEPARATED)
                .then(|| Self::Cases(strata.iter().map(draw).collect()));
        }
        let logs = matrix.multinomial(groups);
        let deviance =
            -2.0 * (0..groups.sample_count()).map(|unit| logs[(unit, group(&unit))]).sum::<f64>();
        let draw = |units: &Vec<usize>| {
            ConditionalPermutation::new(
                logs.select_rows(units).map(|log| shrinkage * log),
                units.iter().map(group).collect(),
            )
        };
        (deviance > SEPARATED).then(|| Self::Groups(strata.iter().map(draw).collect()))
    }

    /// For each unit of a stratum, the sample whose outcome it takes. `samples` has one of each unit,
    /// and `moved` has the outcome of every sample.
    pub fn donors(
        &self,
        stratum: usize,
        mut samples: Vec<usize>,
        moved: &[f64],
        generator: &mut Generator,
    ) -> Vec<usize> {
        match self {
            Self::Residuals { .. } => {
                samples.shuffle(generator);
                samples
            }
            Self::Cases(cases) => {
                let example =
                    |group| samples.iter().copied().find(|&sample| moved[sample] == group);
                let examples = [0.0, 1.0].map(|group| example(group).unwrap_or(samples[0]));
                cases[stratum]
                    .draw(generator)
                    .map(|is_case| examples[usize::from(is_case)])
                    .collect()
            }
            Self::Groups(groups) => {
                groups[stratum].draw(generator).into_iter().map(|unit| samples[unit]).collect()
            }
        }
    }
}

/// An intercept for each stratum of m units inflates the slopes by about m / (m − 1): twofold in matched pairs.
fn shrinkage(strata: &[Vec<usize>], groups: &Partition) -> f64 {
    let mixed = strata.iter().filter(|units| groups.select(units).level_count() > 1);
    match strata.len() {
        1 => 1.0,
        _ => 1.0 - mixed.clone().count() as f64 / mixed.map(Vec::len).sum::<usize>() as f64,
    }
}

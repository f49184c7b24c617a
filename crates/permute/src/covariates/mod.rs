//! Null outcomes that keep the outcome's relation to the covariates, and nothing else.

mod bernoulli;

use rand::seq::SliceRandom;
use ratiomics_core::{
    Covariates, DataError, Design, Generator, Matrix, Outcome, Partition, Relabelling, Variable,
    summary,
};
use ratiomics_model::{Fit, ModelMatrix};

use self::bernoulli::ConditionalBernoulli;
use crate::PermuteError;
use crate::design::stratum_profile;

/// Curves are fitted only with at least this many independent units for each column.
const UNITS_PER_COLUMN: usize = 10;

/// How numeric covariates enter a [`NullModel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terms {
    /// As straight lines.
    Linear,
    /// As cubics, or with the highest degree that the sample size allows. A flexible statistic
    /// would mistake a curve that the model misses for an association.
    Cubic,
}

/// The outcome fitted on the covariates, as a [`Design`].
///
/// A continuous null outcome is the fit plus shuffled residuals. A binary one is drawn from the
/// logistic fit, with the observed number of cases. Each stratum has its own intercept and is drawn
/// by itself. With subjects, the fit and the draws are per subject. Tests built on this are only
/// approximately valid, since the fit is an estimate.
#[derive(Clone, Debug)]
pub struct NullModel {
    /// The subjects, or else each sample by itself.
    units: Partition,
    /// One sample of each unit.
    representatives: Vec<usize>,
    /// One row for each unit.
    matrix: ModelMatrix<'static>,
    /// The stratum of each sample.
    pub(crate) sample_strata: Partition,
    /// The units of each stratum.
    strata: Vec<Vec<usize>>,
    /// By sample: the value that a permutation moves. 0 or 1, or a residual.
    moved: Vec<f64>,
    /// For a binary outcome, the draw of each stratum.
    cases: Option<Vec<ConditionalBernoulli>>,
    degree: usize,
}

impl NullModel {
    /// Fits a binary or continuous outcome.
    pub fn fit(
        outcome: &Outcome,
        covariates: &Covariates,
        strata: Option<&Partition>,
        subjects: Option<&Partition>,
        terms: Terms,
    ) -> Result<Self, PermuteError> {
        let (outcome, samples) = (outcome.variable(), outcome.variable().sample_count());
        let units = subjects.cloned().unwrap_or_else(|| Partition::new(0..samples));
        let strata = strata.cloned().unwrap_or_else(|| Partition::whole(samples));
        DataError::check_shape("covariate values", samples, covariates.sample_count())?;
        DataError::check_shape("stratum labels", samples, strata.sample_count())?;
        DataError::check_shape("subject labels", samples, units.sample_count())?;
        check_constant_within(&units, outcome, covariates)?;

        let members = units.members();
        let representatives = Vec::from_iter(members.iter().map(|samples| samples[0]));
        let sample_strata = strata;
        let strata =
            Partition::new(members.iter().map(|samples| stratum_profile(samples, &sample_strata)));
        let (covariates, outcome) =
            (covariates.select(&representatives), outcome.select(&representatives));
        let (values, is_binary) = match &outcome {
            Variable::Continuous(values) => (values.clone(), false),
            Variable::Categorical(factor) if factor.levels().len() == 2 => {
                (factor.partition().codes().iter().map(|&level| level.into()).collect(), true)
            }
            Variable::Categorical(factor) => {
                return Err(PermuteError::TooManyGroups(factor.levels().len()));
            }
        };
        if outcome.partition().is_constant_within(&strata) {
            return Err(PermuteError::NothingToExchange);
        }

        let (matrix, fit, degree) = richest_fit(&covariates, &strata, &values, is_binary, terms)?;
        let moved =
            |unit: usize| if is_binary { values[unit] } else { values[unit] - fit.fitted[unit] };
        Ok(Self {
            moved: units.codes().iter().map(|&unit| moved(unit as usize)).collect(),
            cases: is_binary.then(|| case_draws(&fit, &strata, &values)),
            strata: strata.members(),
            sample_strata,
            units,
            representatives,
            matrix,
            degree,
        })
    }

    /// The degree of the polynomial in each numeric covariate.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// Whether the outcome has two groups.
    pub fn is_binary(&self) -> bool {
        self.cases.is_some()
    }

    /// For each sample, its drawn group as 0 or 1, or the residual that it takes.
    pub fn drawn(&self, permutation: &Relabelling) -> Vec<f64> {
        permutation.apply(&self.moved).collect()
    }

    /// Fits the null outcome on the covariates afresh, and returns each sample's residual,
    /// standardised. Observed and null outcomes then pass through the very same steps.
    pub fn refitted_residuals(&self, permutation: &Relabelling) -> Vec<f64> {
        let drawn = self
            .representatives
            .iter()
            .map(|&sample| self.moved[permutation.sources[sample] as usize]);
        let drawn = Vec::from_iter(drawn);
        let fit = if self.is_binary() {
            self.matrix.logistic(&drawn)
        } else {
            self.matrix.linear(&drawn)
        };
        let residual = |&unit: &u32| drawn[unit as usize] - fit.fitted[unit as usize];
        let mut residuals = Vec::from_iter(self.units.codes().iter().map(residual));
        summary::standardise(&mut residuals);
        residuals
    }

    /// The number of independent units: the subjects, or else the samples.
    pub fn unit_count(&self) -> usize {
        self.representatives.len()
    }

    /// Takes what the covariates and strata explain out of each column. The means stay.
    pub fn adjust(&self, values: &Matrix) -> Result<Matrix, DataError> {
        DataError::check_shape("samples", self.sample_count(), values.row_count())?;
        let units = Vec::from_iter(self.units.codes().iter().map(|&unit| unit as usize));
        let matrix = self.matrix.select(&units);
        let adjusted = values.transposed().map_rows(values.row_count(), |column, adjusted| {
            adjusted.copy_from_slice(column);
            matrix.residualise(adjusted);
            let mean = summary::mean(column);
            adjusted.iter_mut().for_each(|residual| *residual += mean);
        });
        Ok(adjusted.transposed())
    }
}

/// Refuses an outcome or covariate that varies within a subject.
fn check_constant_within(
    subjects: &Partition,
    outcome: &Variable,
    covariates: &Covariates,
) -> Result<(), PermuteError> {
    let named = covariates.iter().map(|(name, variable)| (format!("covariate {name:?}"), variable));
    let mut all = [("the outcome".into(), outcome)].into_iter().chain(named);
    all.find(|(_, variable)| !variable.partition().is_constant_within(subjects))
        .map_or(Ok(()), |(what, _)| Err(PermuteError::VariesWithinSubject(what)))
}

/// The fit of the highest degree that the data can bear.
fn richest_fit(
    covariates: &Covariates,
    strata: &Partition,
    values: &[f64],
    is_binary: bool,
    terms: Terms,
) -> Result<(ModelMatrix<'static>, Fit, usize), PermuteError> {
    let highest = if terms == Terms::Cubic { 3 } else { 1 };
    for degree in (1..=highest).rev() {
        let matrix = ModelMatrix::of_covariates(covariates, strata, degree)?.into_owned();
        let (units, columns) =
            (values.len() + 1 - strata.level_count(), matrix.columns().len() + 1);
        if degree > 1 && units < UNITS_PER_COLUMN * columns {
            continue;
        }
        if units < columns + 2 {
            return Err(PermuteError::TooManyCovariates {
                columns: columns - 1,
                units: values.len(),
            });
        }
        let fit = if is_binary { matrix.logistic(values) } else { matrix.linear(values) };
        let unexplained = if is_binary { 1e-4 } else { 1e-20 * summary::sum_of_squares(values) };
        if fit.deviance > unexplained {
            return Ok((matrix, fit, degree));
        }
    }
    Err(PermuteError::Separation)
}

fn case_draws(fit: &Fit, strata: &Partition, values: &[f64]) -> Vec<ConditionalBernoulli> {
    let cases = strata.sums(values.iter().copied());
    // An intercept for each stratum of m units inflates the slopes by about m / (m − 1): twofold
    // in matched pairs.
    let mixed = strata
        .sizes()
        .iter()
        .zip(&cases)
        .filter(|&(&size, &cases)| 0.0 < cases && cases < size as f64);
    let shrinkage =
        1.0 - mixed.clone().count() as f64 / mixed.map(|(&size, _)| size as f64).sum::<f64>();
    let shrinkage = if strata.level_count() > 1 { shrinkage } else { 1.0 };
    let draw = |(units, cases): (Vec<usize>, f64)| {
        ConditionalBernoulli::new(
            &Vec::from_iter(units.iter().map(|&unit| shrinkage * fit.linear_predictor[unit])),
            cases as usize,
        )
    };
    strata.members().into_iter().zip(cases).map(draw).collect()
}

impl Design for NullModel {
    fn sample_count(&self) -> usize {
        self.moved.len()
    }

    fn draw(&self, generator: &mut Generator) -> Vec<u32> {
        let mut sources = vec![0; self.representatives.len()];
        for (stratum, units) in self.strata.iter().enumerate() {
            let mut donors = Vec::from_iter(units.iter().map(|&unit| self.representatives[unit]));
            if let Some(cases) = &self.cases {
                let example =
                    |group| donors.iter().copied().find(|&sample| self.moved[sample] == group);
                let examples = [0.0, 1.0].map(|group| example(group).unwrap_or(donors[0]));
                donors = cases[stratum]
                    .draw(generator)
                    .map(|is_case| examples[usize::from(is_case)])
                    .collect();
            } else {
                donors.shuffle(generator);
            }
            units.iter().zip(donors).for_each(|(&unit, donor)| sources[unit] = donor as u32);
        }
        self.units.codes().iter().map(|&unit| sources[unit as usize]).collect()
    }
}

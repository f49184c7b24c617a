//! Null outcomes that keep the outcome's relation to the covariates, and nothing else.

mod bernoulli;
mod conditional;
mod draws;

use ratiomics_core::{
    Covariates, DataError, Design, Generator, Matrix, Outcome, Partition, Relabelling, Variable,
    summary,
};
use ratiomics_model::ModelMatrix;

use self::draws::Draws;
use crate::design::stratum_profile;
use crate::{PermuteError, Terms};

/// The outcome fitted on the covariates, as a [`Design`].
///
/// A continuous null outcome is the fit plus shuffled residuals. Groups are drawn from the logistic or
/// multinomial fit, and keep their sizes. Each stratum has its own intercept and is drawn by itself.
/// With subjects, the fit and the draws are per subject. Tests built on this are only approximately
/// valid, since the fit is an estimate.
#[derive(Clone, Debug)]
pub struct NullModel {
    /// The subjects, or else each sample by itself.
    units: Partition,
    /// One sample of each unit.
    representatives: Vec<usize>,
    /// One row for each unit.
    matrix: ModelMatrix<'static>,
    /// One row for each sample, if some covariate varies within subjects.
    pub(crate) of_samples: Option<ModelMatrix<'static>>,
    /// The stratum of each sample.
    pub(crate) sample_strata: Partition,
    /// The units of each stratum.
    strata: Vec<Vec<usize>>,
    /// By sample: the value that a permutation moves. The number of a group, or a residual.
    moved: Vec<f64>,
    draws: Draws,
    degree: usize,
}

impl NullModel {
    /// Fits an outcome that is constant within any subjects.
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
        if !outcome.partition().is_constant_within(&units) {
            return Err(PermuteError::VariesWithinSubject);
        }

        let (representatives, sample_strata) = (units.firsts(), strata);
        let strata = Partition::new(
            units.members().iter().map(|samples| stratum_profile(samples, &sample_strata)),
        );
        let outcome = outcome.select(&representatives);
        let groups = outcome.partition();
        if groups.is_constant_within(&strata) {
            return Err(PermuteError::NothingToExchange);
        }

        let model = |degree| ModelMatrix::of_subjects(covariates, &units, &strata, degree);
        let (matrix, draws, degree) =
            terms.richest(model, |matrix| Draws::fit(matrix, &outcome))?;
        let moved = |&unit: &u32| match (&outcome, &draws) {
            (Variable::Continuous(values), Draws::Residuals { fitted }) => {
                values[unit as usize] - fitted[unit as usize]
            }
            _ => groups.codes()[unit as usize].into(),
        };
        let varies =
            covariates.iter().any(|(_, variable)| !variable.partition().is_constant_within(&units));
        let of_samples = varies.then(|| {
            ModelMatrix::of_covariates(covariates, &sample_strata, degree)
                .map(ModelMatrix::into_owned)
        });
        Ok(Self {
            moved: units.codes().iter().map(moved).collect(),
            matrix: matrix.into_owned(),
            of_samples: of_samples.transpose()?,
            strata: strata.members(),
            sample_strata,
            units,
            representatives,
            draws,
            degree,
        })
    }

    /// The degree of the polynomial in each numeric covariate.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// Whether the outcome has two groups.
    pub fn is_binary(&self) -> bool {
        matches!(self.draws, Draws::Cases(_))
    }

    /// For each sample, the number of its drawn group, or the residual that it takes.
    pub fn drawn(&self, permutation: &Relabelling) -> Vec<f64> {
        permutation.apply(&self.moved).collect()
    }

    /// Fits the null outcome on the covariates afresh, and returns each sample's residual: standardised,
    /// in one column or in one for each of three or more groups. Observed and null outcomes then
    /// pass through the very same steps.
    pub fn refitted_residuals(&self, permutation: &Relabelling) -> Vec<Vec<f64>> {
        let drawn = self
            .representatives
            .iter()
            .map(|&sample| self.moved[permutation.sources[sample] as usize]);
        if matches!(self.draws, Draws::Groups(_)) {
            let groups = 1 + self.moved.iter().copied().fold(0.0, f64::max) as u32;
            let indicator =
                |group| drawn.clone().map(|own| f64::from(own == f64::from(group))).collect();
            let mut columns =
                Vec::from_iter((0..groups).flat_map(|group| self.residuals(indicator(group))));
            summary::standardise(&mut columns);
            return columns.chunks(self.sample_count()).map(Vec::from).collect();
        }
        let mut residuals = self.residuals(drawn.collect());
        summary::standardise(&mut residuals);
        vec![residuals]
    }

    /// From a value for each unit, the residual of each sample.
    fn residuals(&self, mut drawn: Vec<f64>) -> Vec<f64> {
        let by_sample = |values: &[f64]| {
            Vec::from_iter(self.units.codes().iter().map(|&unit| values[unit as usize]))
        };
        let Some(of_samples) = &self.of_samples else {
            let fit = if self.is_binary() {
                self.matrix.logistic(&drawn)
            } else {
                self.matrix.linear(&drawn)
            };
            drawn.iter_mut().zip(fit.fitted).for_each(|(value, fitted)| *value -= fitted);
            return by_sample(&drawn);
        };
        if let Draws::Residuals { fitted } = &self.draws {
            drawn.iter_mut().zip(fitted).for_each(|(value, fitted)| *value += fitted);
        }
        let mut residuals = by_sample(&drawn);
        of_samples.residualise(&mut residuals);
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
        Ok(self.of_samples.clone().unwrap_or_else(|| self.matrix.select(&units)).adjusted(values))
    }
}

impl Design for NullModel {
    fn sample_count(&self) -> usize {
        self.moved.len()
    }

    fn draw(&self, generator: &mut Generator) -> Vec<u32> {
        let mut sources = vec![0; self.representatives.len()];
        for (stratum, units) in self.strata.iter().enumerate() {
            let samples = units.iter().map(|&unit| self.representatives[unit]).collect();
            let donors = self.draws.donors(stratum, samples, &self.moved, generator);
            units.iter().zip(donors).for_each(|(&unit, donor)| sources[unit] = donor as u32);
        }
        self.units.codes().iter().map(|&unit| sources[unit as usize]).collect()
    }
}

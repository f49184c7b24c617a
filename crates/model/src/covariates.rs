//! The model of what a test adjusts for.

use ratiomics_core::{Covariates, DataError, Partition, Variable, summary};

use crate::{ModelError, ModelMatrix, Term};

/// The subject means of a column are left out if they hold less than this proportion of its variation.
/// Otherwise each visit that some subject has missed would cost a degree of freedom between subjects.
const LEAST_BETWEEN: f64 = 0.05;

impl<'a> ModelMatrix<'a> {
    /// Takes each covariate as a term, and the powers of each number up to `degree`. A covariate that
    /// the strata already account for adds nothing.
    pub fn of_covariates(
        covariates: &Covariates,
        strata: &'a Partition,
        degree: usize,
    ) -> Result<Self, ModelError> {
        DataError::check_shape("stratum labels", covariates.sample_count(), strata.sample_count())?;
        Self::of_variables(&Vec::from_iter(covariates.iter()), strata, degree)
    }

    /// [`ModelMatrix::of_covariates`] with a row for each of the `subjects`, and the `strata` of those. A
    /// covariate that varies within subjects enters as each one's mean.
    pub fn of_subjects(
        covariates: &Covariates,
        subjects: &Partition,
        strata: &'a Partition,
        degree: usize,
    ) -> Result<Self, ModelError> {
        let firsts = subjects.firsts();
        let (constant, varying): (Vec<_>, Vec<_>) = covariates
            .iter()
            .partition(|(_, variable)| variable.partition().is_constant_within(subjects));
        let constant = Vec::from_iter(
            constant.into_iter().map(|(name, variable)| (name, variable.select(&firsts))),
        );
        let constant = Vec::from_iter(constant.iter().map(|(name, variable)| (*name, variable)));
        let mut model = Self::of_variables(&constant, strata, degree)?;
        for covariate in varying {
            for column in Term::product([covariate])?.columns() {
                let means = subjects.means(column.iter().copied());
                let by_sample =
                    Vec::from_iter(subjects.codes().iter().map(|&subject| means[subject as usize]));
                if summary::sum_of_squares(&by_sample)
                    >= LEAST_BETWEEN * summary::sum_of_squares(column)
                {
                    model.push(means);
                }
            }
        }
        Ok(model)
    }

    fn of_variables(
        covariates: &[(&str, &Variable)],
        strata: &'a Partition,
        degree: usize,
    ) -> Result<Self, ModelError> {
        let mut model = Self::new(strata);
        for &(name, variable) in covariates {
            let levels = variable.partition();
            if levels.level_count() < 2 {
                return Err(ModelError::ConstantCovariate(name.into()));
            }
            if model.add(&Term::new(name, variable)) == 0 && !levels.is_constant_within(strata) {
                return Err(ModelError::Collinear(name.into()));
            }
        }
        for exponent in 2..=degree as i32 {
            for &(name, variable) in covariates {
                if let Variable::Continuous(values) = variable {
                    model.add(&Term::power(name, values, exponent));
                }
            }
        }
        Ok(model)
    }
}

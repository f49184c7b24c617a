//! The model of what a test adjusts for.

use ratiomics_core::{Covariates, DataError, Partition, Variable};

use crate::{ModelError, ModelMatrix, Term};

impl<'a> ModelMatrix<'a> {
    /// Takes each covariate as a term, and the powers of each number up to `degree`. A covariate that
    /// the strata already account for adds nothing.
    pub fn of_covariates(
        covariates: &Covariates,
        strata: &'a Partition,
        degree: usize,
    ) -> Result<Self, ModelError> {
        DataError::check_shape("stratum labels", covariates.sample_count(), strata.sample_count())?;
        let mut model = Self::new(strata);
        for (name, variable) in covariates.iter() {
            let levels = variable.partition();
            if levels.level_count() < 2 {
                return Err(ModelError::ConstantCovariate(name.into()));
            }
            if model.add(&Term::new(name, variable)) == 0 && !levels.is_constant_within(strata) {
                return Err(ModelError::Collinear(name.into()));
            }
        }
        for exponent in 2..=degree as i32 {
            for (name, variable) in covariates.iter() {
                if let Variable::Continuous(values) = variable {
                    model.add(&Term::power(name, values, exponent));
                }
            }
        }
        Ok(model)
    }
}

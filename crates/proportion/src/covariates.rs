//! What covariates explain of the log-ratios.

use std::collections::BTreeSet;

use ratiomics_core::{Covariates, DataError, Partition, Variable};
use ratiomics_permute::model::{ModelMatrix, Term};

use crate::ProportionError;
use crate::features::LEAST_SAMPLES;

/// Curves are fitted only with at least this many samples for each column.
const SAMPLES_PER_COLUMN: usize = 10;

/// The model of the mean log-ratios of some `samples`. It has an intercept for each combination of the
/// categorical covariates, and up to a cubic in each number.
///
/// The tests permute within those combinations. Two features that are both absent from one batch would
/// otherwise seem related, even with the batches' means taken out.
pub(crate) fn mean_model(
    covariates: Option<&Covariates>,
    samples: &[usize],
) -> Result<ModelMatrix<'static>, ProportionError> {
    let own = covariates.map(|covariates| covariates.select(samples));
    let (mut factors, mut numbers) = (Vec::new(), Vec::new());
    for (name, variable) in own.iter().flat_map(Covariates::iter) {
        match variable {
            Variable::Categorical(factor) => factors.push(factor.partition().codes()),
            Variable::Continuous(values) => numbers.push((name, values)),
        }
    }
    let cells = Partition::new(
        (0..samples.len()).map(|sample| Vec::from_iter(factors.iter().map(|codes| codes[sample]))),
    );
    let affordable =
        (samples.len() - cells.level_count()) / (SAMPLES_PER_COLUMN * numbers.len().max(1));
    let mut model = ModelMatrix::new(&cells);
    for exponent in 1..=affordable.clamp(1, 3) as i32 {
        numbers
            .iter()
            .for_each(|(name, values)| _ = model.add(&Term::power(name, values, exponent)));
    }
    match covariates.is_some() && samples.len() + 1 < model.rank() + LEAST_SAMPLES {
        true => Err(ProportionError::TooManyCovariates {
            columns: model.rank(),
            samples: samples.len(),
        }),
        false => Ok(model.into_owned()),
    }
}

pub(crate) fn check_covariates(
    covariates: Option<&Covariates>,
    samples: usize,
) -> Result<(), DataError> {
    DataError::check_shape(
        "covariate values",
        samples,
        covariates.map_or(samples, Covariates::sample_count),
    )
}

/// Puts the `units` whose samples lie in the same `cells` in one level.
pub(crate) fn unit_cells(units: &Partition, cells: &Partition) -> Partition {
    let own = |samples: &Vec<usize>| {
        BTreeSet::from_iter(samples.iter().map(|&sample| cells.codes()[sample]))
    };
    Partition::new(units.members().iter().map(own))
}

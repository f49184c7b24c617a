//! A survival time as a continuous outcome.

use ratiomics_core::{Covariates, Outcome, Partition, Variable};
use ratiomics_model::ModelMatrix;
use ratiomics_permute::PermuteError;

/// The martingale residuals of a Cox model of the covariates, with a baseline hazard for each stratum.
/// A subject that has one time counts once, however often it was sampled.
pub(crate) fn residuals(
    times: &Variable,
    events: &[bool],
    covariates: Option<&Covariates>,
    strata: Option<&Partition>,
    subjects: Option<&Partition>,
) -> Result<Outcome, PermuteError> {
    let (whole, each) = (Partition::whole(events.len()), Partition::new(0..events.len()));
    let strata = strata.unwrap_or(&whole);
    let is_one_each = |subjects: &&Partition| {
        times.partition().is_constant_within(subjects)
            && Partition::new(events).is_constant_within(subjects)
    };
    let units = subjects.filter(is_one_each).unwrap_or(&each);
    let firsts = units.firsts();
    let strata = strata.select(&firsts);
    let model = covariates.map_or(Ok(ModelMatrix::new(&strata)), |covariates| {
        ModelMatrix::of_subjects(covariates, units, &strata, 1)
    })?;
    let Variable::Continuous(times) = times.select(&firsts) else {
        unreachable!("events need times")
    };
    let fit = model.cox(&times, &Vec::from_iter(firsts.iter().map(|&sample| events[sample])));
    let residuals = units.codes().iter().map(|&unit| fit.martingale_residuals[unit as usize]);
    Ok(Outcome::new(Variable::Continuous(residuals.collect()))?)
}

//! Which features to analyse, and against which reference.

use ratiomics_core::{CountTable, DataError, Partition, summary};
use ratiomics_transform::{Prevalence, TransformError};

use crate::{Covariance, ProportionError, symmetric};

/// A dozen square matrices of this size take about 10 GB.
const MOST_FEATURES: usize = 10_000;

pub(crate) fn check_size(samples: usize, features: usize) -> Result<(), ProportionError> {
    match (samples, features) {
        (_, ..3) => Err(ProportionError::TooFewFeatures(features)),
        (..5, _) => Err(ProportionError::TooFewSamples(samples)),
        _ if features > MOST_FEATURES => {
            Err(ProportionError::TooManyFeatures { features, most: MOST_FEATURES })
        }
        _ => Ok(()),
    }
}

pub(crate) fn check_table(table: &CountTable) -> Result<(), ProportionError> {
    check_size(table.samples().len(), table.features().len())?;
    if let Some(feature) = table.occurrences().iter().position(|&samples| samples == 0) {
        return Err(ProportionError::AbsentFeature(table.features()[feature].clone()));
    }
    match table.depths().iter().position(|&depth| depth == 0.0) {
        Some(sample) => Err(TransformError::EmptySample(table.samples()[sample].clone()).into()),
        None => Ok(()),
    }
}

/// The features that reach `prevalence` in every group. The paper asks for 0.8.
pub fn common_features(
    table: &CountTable,
    groups: &Partition,
    prevalence: Prevalence,
) -> Result<Vec<usize>, ProportionError> {
    DataError::check_shape("group labels", table.samples().len(), groups.sample_count())?;
    let is_common = |&feature: &usize| {
        let occurrences =
            groups.sums(table.values().column(feature).map(|value| f64::from(value > 0.0)));
        occurrences
            .iter()
            .zip(groups.sizes())
            .all(|(&count, &size)| count as usize >= prevalence.of(size))
    };
    let features = Vec::from_iter((0..table.features().len()).filter(is_common));
    check_size(table.samples().len(), features.len())?;
    Ok(features)
}

/// A reference for additive log-ratios: of the more abundant half of the features, the one whose
/// centred log-ratio varies least. A noisy reference makes all pairs look proportional.
pub fn stable_reference(table: &CountTable) -> Result<usize, ProportionError> {
    check_table(table)?;
    let composition = ratiomics_transform::ZeroReplacement::Multiplicative.apply(table)?;
    let (means, variances) = (
        symmetric::column_means(&composition.clr()),
        symmetric::diagonal(Covariance::of(&composition).clr()),
    );
    let abundant = summary::rising_order(&means).split_off(means.len() / 2);
    Ok(abundant
        .into_iter()
        .min_by(|&one, &other| variances[one].total_cmp(&variances[other]))
        .unwrap_or(0))
}

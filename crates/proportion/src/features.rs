//! Which features to analyse, and against which reference.

use ratiomics_core::{CountTable, DataError, Excess, Memory, Partition, summary};
use ratiomics_transform::{Prevalence, TransformError};

use crate::ProportionError;

/// The bytes that [`crate::estimate`] and [`crate::Evidence::pairs`] take for a table of this shape:
/// sixteen square matrices, and ten copies of the table.
pub fn memory_needed((samples, features): (usize, usize)) -> f64 {
    8.0 * features as f64 * (16.0 * features as f64 + 10.0 * samples as f64)
}

pub(crate) fn check_size(samples: usize, features: usize) -> Result<(), ProportionError> {
    match (samples, features) {
        (_, ..3) => Err(ProportionError::TooFewFeatures(features)),
        (..5, _) => Err(ProportionError::TooFewSamples(samples)),
        shape => Ok(Memory::default().check(memory_needed(shape), shape, Excess::Features)?),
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
    let mut features = Vec::from_iter(0..table.features().len());
    for members in groups.members() {
        let occurrences = table.values().select_rows(&members).column_occurrences();
        features.retain(|&feature| occurrences[feature] >= prevalence.of(members.len()));
    }
    check_size(table.samples().len(), features.len())?;
    Ok(features)
}

/// A reference for additive log-ratios: of the more abundant half of the features, the one whose
/// centred log-ratio varies least. A noisy reference makes all pairs look proportional.
pub fn stable_reference(table: &CountTable) -> Result<usize, ProportionError> {
    check_table(table)?;
    let composition = ratiomics_transform::ZeroReplacement::Multiplicative.apply(table)?;
    let (means, variances) = (
        composition.clr().column_means(),
        Vec::from_iter(composition.clr().transposed().rows().map(summary::sum_of_squares)),
    );
    let abundant = summary::rising_order(&means).split_off(means.len() / 2);
    Ok(abundant
        .into_iter()
        .min_by(|&one, &other| variances[one].total_cmp(&variances[other]))
        .unwrap_or(0))
}

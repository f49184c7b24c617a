//! Which features to analyse, and against which reference.

use ratiomics_core::{CountTable, DataError, Excess, Factor, Memory, Partition, summary};
use ratiomics_transform::{Filtered, Prevalence, TransformError, keep_features};

use crate::ProportionError;
use crate::reads::FEW_READS;

pub(crate) const LEAST_SAMPLES: usize = 5;
/// The prevalences that the default filter tries, from the paper's down.
const DEFAULT_PREVALENCES: [f64; 7] = [0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2];
/// The default filter is lowered until it keeps this many features,
const ENOUGH_FEATURES: usize = 100;
/// but not so far that a feature could be present in fewer of a group's samples than this.
const LEAST_OCCURRENCES: usize = 4;

/// The bytes that [`crate::estimate`] and [`crate::UnshrunkEstimate::pairs`] take for a table of this shape:
/// sixteen square matrices, and ten copies of the table.
pub fn memory_needed((samples, features): (usize, usize)) -> f64 {
    8.0 * features as f64 * (16.0 * features as f64 + 10.0 * samples as f64)
}

pub(crate) fn check_size(samples: usize, features: usize) -> Result<(), ProportionError> {
    match (samples, features) {
        (_, ..3) => Err(ProportionError::TooFewFeatures(features)),
        (..LEAST_SAMPLES, _) => Err(ProportionError::TooFewSamples(samples)),
        shape => Ok(Memory::default().check(memory_needed(shape), shape, Excess::Features)?),
    }
}

pub(crate) fn check_table(table: &CountTable) -> Result<(), ProportionError> {
    check_size(table.samples().len(), table.features().len())?;
    if let Some(feature) = table.occurrences().iter().position(|&samples| samples == 0) {
        return Err(ProportionError::AbsentFeature(table.features()[feature].clone()));
    }
    let depths = table.depths();
    if let Some(sample) = depths.iter().position(|&depth| depth == 0.0) {
        return Err(TransformError::EmptySample(table.samples()[sample].clone()).into());
    }
    if has_one_composition(table, &depths) { Err(ProportionError::NothingVaries) } else { Ok(()) }
}

/// Whether the samples are multiples of one another, but for rounding.
fn has_one_composition(table: &CountTable, depths: &[f64]) -> bool {
    let deepest = summary::argsort_descending(depths)[0];
    // Counting would scatter so many reads by far more than one.
    let is_deep = table.values().row(deepest).iter().any(|&value| value > f64::from(FEW_READS));
    let rounding = if is_deep && table.holds_counts() { 1.0 } else { 0.0 };
    table.values().rows().zip(depths).all(|(values, depth)| {
        values.iter().zip(table.values().row(deepest)).all(|(value, other)| {
            (value - other / depths[deepest] * depth).abs() <= rounding + 1e-4 * value
        })
    })
}

/// Each group's name and samples, in the order of the names.
pub(crate) fn members_by_name(groups: &Factor) -> Vec<(&str, Vec<usize>)> {
    let names = groups.levels().iter().map(String::as_str);
    let mut levels = Vec::from_iter(names.zip(groups.partition().members()));
    levels.sort();
    levels
}

/// Keeps the features that reach a prevalence in every group, and returns that prevalence too.
///
/// The default is the paper's 80%, which suits deep tables but leaves little of a sparse one. So it
/// is lowered in steps of 10% until 100 features pass, and to 20% at the least.
pub fn filter_features(
    table: &CountTable,
    groups: Option<&Factor>,
    prevalence: Option<Prevalence>,
) -> Result<(Filtered, Prevalence), ProportionError> {
    let whole = Partition::whole(table.samples().len());
    let partition = groups.map_or(&whole, Factor::partition);
    let prevalence = match prevalence {
        Some(prevalence) => prevalence,
        None => default_prevalence(table, partition)?,
    };
    let features = common_features(table, partition, prevalence).map_err(|error| {
        // A tiny group shares few features with the others, and no prevalence would mend that.
        let mut levels = groups.into_iter().flat_map(members_by_name);
        levels
            .find(|(_, members)| members.len() < LEAST_SAMPLES)
            .map_or(error, |(level, members)| {
                ProportionError::TooFewSamples(members.len()).in_group(level)
            })
    })?;
    Ok((keep_features(table, features)?, prevalence))
}

/// The default filter keeps no feature that is rarer than this, so a reader need not either.
pub fn lowest_default_prevalence() -> Prevalence {
    Prevalence::new(DEFAULT_PREVALENCES[DEFAULT_PREVALENCES.len() - 1]).expect("it is a proportion")
}

fn default_prevalence(
    table: &CountTable,
    groups: &Partition,
) -> Result<Prevalence, ProportionError> {
    let smallest = groups.sizes().iter().copied().min().unwrap_or(0);
    let mut chosen = Prevalence::new(DEFAULT_PREVALENCES[0])?;
    let mut kept = prevalent_features(table, groups, chosen)?.len();
    for &lower in &DEFAULT_PREVALENCES[1..] {
        let lower = Prevalence::new(lower)?;
        if kept >= ENOUGH_FEATURES || lower.of(smallest) < LEAST_OCCURRENCES {
            break;
        }
        let count = prevalent_features(table, groups, lower)?.len();
        if count > kept {
            (chosen, kept) = (lower, count);
        }
    }
    Ok(chosen)
}

/// The features that reach `prevalence` in every group. The paper asks for 0.8.
pub fn common_features(
    table: &CountTable,
    groups: &Partition,
    prevalence: Prevalence,
) -> Result<Vec<usize>, ProportionError> {
    let features = prevalent_features(table, groups, prevalence)?;
    check_size(table.samples().len(), features.len())?;
    Ok(features)
}

fn prevalent_features(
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
    Ok(features)
}

//! Stopping a combination of several statistics early.

use super::bounds::Bounds;
use super::rows::Sequential;
use crate::null::normalised;
use crate::p_value::check_probability;
use crate::{NullDistribution, PermuteError};

/// Tells whether [`NullDistribution::combine`] of the joined `components` would give p ≤ `level`.
///
/// It always evaluates the component that could still add most to the observed sum, and stops when no
/// values of the missing rows could change the decision.
pub fn decide_combined(
    components: &mut [Sequential],
    weights: &[f64],
    level: f64,
) -> Result<bool, PermuteError> {
    check_probability(level)?;
    let weights = normalised(weights, components.iter().map(|component| component.width).sum())?;
    let key = |component: &Sequential| (component.rows, component.enumerated, component.seed);
    if components.iter().any(|component| key(component) != key(&components[0])) {
        return Err(PermuteError::DifferentRuns);
    }
    let rows = components[0].rows;
    let rejects = |extreme: usize| extreme as f64 / rows as f64 <= level;
    while components.iter().any(Sequential::is_open) {
        let bounds = Bounds::new(components, &weights)?;
        if !rejects(bounds.fewest_extreme()) {
            return Ok(false);
        }
        if rejects(bounds.most_extreme()) {
            return Ok(true);
        }
        let component = &mut components[bounds.most_uncertain.0];
        component.advance(component.wave)?;
    }
    let nulls: Vec<_> = components.iter().map(Sequential::so_far).collect::<Result<_, _>>()?;
    let combined = NullDistribution::join(&Vec::from_iter(&nulls))?.combine(&weights)?;
    Ok(combined.p_value(0).get() <= level)
}

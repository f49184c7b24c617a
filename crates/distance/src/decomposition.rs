use ratiomics_core::{DataError, Partition, pairs};

use crate::{DistanceError, DistanceMatrix};

/// Variation below this fraction of the data's magnitude is rounding.
const RESOLUTION: f64 = 1e-12;

/// Variation split into the parts between and within groups, as in an analysis of variance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decomposition {
    /// The variation between groups.
    pub between: f64,
    /// The variation within groups. It is raised to the level of rounding error where it is less,
    /// so that perfectly separated groups have a huge F and not an infinite one.
    pub within: f64,
    /// The number of groups.
    pub groups: usize,
    /// The number of samples.
    pub samples: usize,
}

/// What an analysis of variance needs to know of one group's values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    pub size: usize,
    pub mean: f64,
    pub sum_of_squares: f64,
}

impl Decomposition {
    /// From the total variation and the part of it within groups.
    pub(crate) fn new(total: f64, within: f64, groups: &Partition) -> Self {
        Self {
            between: total - within,
            within: within.max(RESOLUTION * total),
            groups: groups.level_count(),
            samples: groups.sample_count(),
        }
    }

    /// The one-way analysis of variance.
    pub(crate) fn of_moments(groups: impl ExactSizeIterator<Item = Moments> + Clone) -> Self {
        let sum = |term: &dyn Fn(Moments) -> f64| groups.clone().map(term).sum::<f64>();
        let samples: usize = groups.clone().map(|group| group.size).sum();
        let mean = sum(&|group| group.size as f64 * group.mean) / samples as f64;
        let between = sum(&|group| group.size as f64 * (group.mean - mean).powi(2));
        let within = sum(&|group| group.sum_of_squares);
        let magnitude = between + within + samples as f64 * mean * mean;
        Self { between, within: within.max(RESOLUTION * magnitude), groups: groups.len(), samples }
    }

    /// The ratio of the mean squares between and within groups; 0 if nothing varies.
    pub fn f_ratio(&self) -> f64 {
        if self.within > 0.0 && self.groups > 1 {
            let freedom_ratio = (self.samples - self.groups) as f64 / (self.groups - 1) as f64;
            self.between / self.within * freedom_ratio
        } else {
            0.0
        }
    }

    /// The proportion of the variation that lies between groups; 0 if nothing varies.
    pub fn r_squared(&self) -> f64 {
        if self.within > 0.0 { self.between / (self.between + self.within) } else { 0.0 }
    }
}

pub(crate) fn check_exponent(exponent: f64) -> Result<(), DistanceError> {
    if exponent > 0.0 && exponent <= 2.0 {
        Ok(())
    } else {
        Err(DistanceError::InvalidExponent(exponent))
    }
}

/// Distance components (Rizzo and Székely 2010).
///
/// The total is the sum of distance^`exponent` over all pairs, divided by the number of samples;
/// the part within is the same for each group by itself. On Euclidean distances, an exponent below
/// 2 responds to any difference between the groups' distributions.
pub fn disco(
    distances: &DistanceMatrix,
    groups: &Partition,
    exponent: f64,
) -> Result<Decomposition, DistanceError> {
    let samples = distances.sample_count();
    DataError::check_shape("group labels", samples, groups.sample_count())?;
    check_exponent(exponent)?;
    let (mut total, mut within) = (0.0, 0.0);
    for ((one, other), distance) in pairs::all(samples).zip(distances.condensed()) {
        let (term, group) = (distance.powf(exponent), groups.codes()[one]);
        total += term / samples as f64;
        if group == groups.codes()[other] {
            within += term / groups.sizes()[group as usize] as f64;
        }
    }
    Ok(Decomposition::new(total, within, groups))
}

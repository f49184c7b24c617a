use ratiomics_core::{DataError, Matrix, pairs};

use crate::DistanceError;

/// The distances between all pairs of samples: finite and at least 0, but not always metric.
#[derive(Clone, Debug, PartialEq)]
pub struct DistanceMatrix {
    samples: usize,
    condensed: Vec<f64>,
}

impl DistanceMatrix {
    /// Takes the distances in [condensed order](pairs).
    pub fn new(samples: usize, condensed: Vec<f64>) -> Result<Self, DistanceError> {
        DataError::check_shape("distances", pairs::count(samples), condensed.len())?;
        let mut cells = pairs::all(samples).zip(&condensed);
        match cells.find(|(_, value)| !(0.0..=f64::MAX).contains(value)) {
            Some(((one, other), &value)) => {
                Err(DistanceError::NotADistance { one: one + 1, other: other + 1, value })
            }
            None => Ok(Self { samples, condensed }),
        }
    }

    /// Euclidean distances between rows. On centred log-ratios these are Aitchison distances.
    pub fn euclidean(points: &Matrix) -> Result<Self, DistanceError> {
        let distance = |(one, other)| {
            let gaps = points.row(one).iter().zip(points.row(other)).map(|(x, y)| (x - y).powi(2));
            gaps.sum::<f64>().sqrt()
        };
        Self::new(points.row_count(), pairs::all(points.row_count()).map(distance).collect())
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.samples
    }

    /// The distances in [condensed order](pairs).
    pub fn condensed(&self) -> &[f64] {
        &self.condensed
    }

    /// The distance between two samples.
    pub fn get(&self, one: usize, other: usize) -> f64 {
        if one == other { 0.0 } else { self.condensed[pairs::index(self.samples, one, other)] }
    }
}

use ratiomics_core::summary;

use crate::decomposition::Moments;

pub(crate) const LANES: usize = 8;

/// One group's points, centred on their mean and stored axis by axis in whole vectors.
#[derive(Clone, Debug)]
pub(crate) struct Points {
    pub size: usize,
    /// 0 for a point. ∞ for a filler, which puts it infinitely far from any centre.
    pub fillers: Vec<f64>,
    pub coordinates: Vec<f64>,
    /// For each axis, the sum of squares along it and all before it.
    sums_of_squares: Vec<f64>,
}

impl Points {
    pub fn new(size: usize) -> Self {
        let mut fillers = vec![0.0; size];
        fillers.resize(size.next_multiple_of(LANES), f64::INFINITY);
        Self { size, fillers, coordinates: Vec::new(), sums_of_squares: Vec::new() }
    }

    /// Adds one coordinate to each point, and returns the moments of those coordinates.
    pub fn push_axis(&mut self, values: impl Iterator<Item = f64>) -> Moments {
        let start = self.coordinates.len();
        self.coordinates.extend(values);
        let axis = &mut self.coordinates[start..];
        let mean = summary::centre(axis);
        let sum_of_squares = summary::sum_by(axis, |value| value * value);
        self.sums_of_squares.push(self.sum_of_squares() + sum_of_squares);
        self.coordinates.resize(start + self.fillers.len(), 0.0);
        Moments { size: self.size, mean, sum_of_squares }
    }

    /// Keeps the first `axes` axes.
    pub fn truncate(&mut self, axes: usize) {
        self.coordinates.truncate(axes * self.fillers.len());
        self.sums_of_squares.truncate(axes);
    }

    pub fn sum_of_squares(&self) -> f64 {
        self.sums_of_squares.last().copied().unwrap_or(0.0)
    }

    #[inline(always)]
    pub fn axes(&self) -> std::slice::ChunksExact<'_, f64> {
        self.coordinates.chunks_exact(self.fillers.len())
    }
}

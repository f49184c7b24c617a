//! The spatial median, by Weiszfeld's iteration with two changes.
//!
//! Weiszfeld moves to the mean of the points weighted by 1/distance. That crawls near a data point
//! and is undefined on one, which is just where the median of sparse counts often lies. So the
//! nearest point and its duplicates, the *anchor*, keep their exact distance term, and pull the
//! weighted mean of the others a fixed length towards them. Secant extrapolation (Anderson
//! acceleration of depth 1) then about halves the number of steps.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use ratiomics_core::summary;

use crate::decomposition::Moments;
use crate::points::{LANES, Points};

/// The remaining error is taken to be at most this many steps, true at any rate up to 0.9.
const STEPS_OF_ERROR: f64 = 10.0;
/// The search ends when the error is below this fraction of the mean distance.
const TOLERANCE: f64 = 1e-9;
/// Reached only where the summed distance is flat to rounding along some direction.
const MOST_STEPS: usize = 2000;

/// The search for the spatial median of some points, which can be read after any step.
#[derive(Clone, Debug)]
pub(crate) struct MedianSearch {
    level: Level,
    centre: Vec<f64>,
    distances: Vec<f64>,
    mean_distance: f64,
    /// 1/distance, but 0 for the anchor.
    weights: Vec<f64>,
    /// The nearest point and its duplicates.
    anchor: Vec<usize>,
    /// Their coordinates.
    at_anchor: Vec<f64>,
    /// Where a plain step from the centre leads.
    proposal: Vec<f64>,
    /// The last centre and its proposal; empty if there is nothing to extrapolate from.
    history: Vec<(f64, f64)>,
    /// How far the median may be from the centre.
    error: f64,
    /// The steepest that the mean distance can fall between the centre and the median.
    slope: f64,
    steps: usize,
}

impl MedianSearch {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            centre: Vec::new(),
            distances: Vec::new(),
            mean_distance: 0.0,
            weights: Vec::new(),
            anchor: Vec::new(),
            at_anchor: Vec::new(),
            proposal: Vec::new(),
            history: Vec::new(),
            error: 0.0,
            slope: 0.0,
            steps: 0,
        }
    }

    /// Finds the median. Starting from the median of each axis settles which one is meant where
    /// there are many, as between two points.
    pub fn solve(&mut self, points: &Points) {
        let median = |axis: &[f64]| summary::median(axis[..points.size].iter().copied());
        self.start(points, points.axes().map(median));
        while !self.has_converged() {
            self.step(points);
        }
    }

    pub fn start_at_centroid(&mut self, points: &Points) {
        self.start(points, points.axes().map(|_| 0.0));
    }

    /// Starts from the median of the same points without their last axis.
    pub fn start_from(&mut self, points: &Points, without_last: &Self) {
        let axis = &points.coordinates[points.coordinates.len() - points.fillers.len()..];
        let Self { centre, distances, weights, anchor, mean_distance, .. } = without_last;
        let anchor_weight = distances[anchor[0]].max(0.1 * mean_distance).max(1e-100).recip();
        let pulls = weights.iter().zip(axis).map(|(weight, value)| weight * value);
        let pull =
            pulls.sum::<f64>() + anchor_weight * anchor.iter().map(|&i| axis[i]).sum::<f64>();
        let weight = weights.iter().sum::<f64>() + anchor_weight * anchor.len() as f64;
        self.start(points, centre.iter().copied().chain([pull / weight]));
    }

    fn start(&mut self, points: &Points, centre: impl Iterator<Item = f64>) {
        self.centre.clear();
        self.centre.extend(centre);
        self.proposal.resize(self.centre.len(), 0.0);
        self.distances.resize(points.fillers.len(), 0.0);
        self.weights.resize(points.fillers.len(), 0.0);
        self.history.clear();
        self.steps = 0;
        self.measure(points);
    }

    pub fn has_converged(&self) -> bool {
        self.error <= TOLERANCE * self.mean_distance || self.steps >= MOST_STEPS
    }

    /// Moves closer to the median.
    pub fn step(&mut self, points: &Points) {
        self.steps += 1;
        let (before, fraction) = (self.mean_distance, self.secant_fraction());
        self.history.resize(self.centre.len(), (0.0, 0.0));
        for ((centre, &proposal), last) in
            self.centre.iter_mut().zip(&self.proposal).zip(&mut self.history)
        {
            let next = proposal - fraction * (proposal - last.1);
            *last = (*centre, proposal);
            *centre = next;
        }
        self.measure(points);
        // The extrapolation overshot. A plain step never does.
        if self.mean_distance > before * (1.0 + 1e-14) {
            self.centre.clear();
            self.centre.extend(self.history.drain(..).map(|(_, proposal)| proposal));
            self.measure(points);
        }
    }

    /// The fraction of the last step that, mixed into this one, makes it shortest.
    fn secant_fraction(&self) -> f64 {
        let (mut overlap, mut length) = (0.0, 0.0);
        for ((centre, proposal), last) in self.centre.iter().zip(&self.proposal).zip(&self.history)
        {
            let change = (proposal - centre) - (last.1 - last.0);
            overlap += (proposal - centre) * change;
            length += change * change;
        }
        if length > 0.0 { (overlap / length).max(-100.0) } else { 0.0 }
    }

    /// Each point's distance to the centre, followed by fillers.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The moments of the distances to the centre.
    pub fn moments(&self, points: &Points) -> Moments {
        let excess = self.squared_offset() - self.mean_distance.powi(2);
        let sum_of_squares = points.sum_of_squares() + points.size as f64 * excess;
        Moments { size: points.size, mean: self.mean_distance, sum_of_squares }
    }

    /// How much lower the mean and the sum of squares of [`Self::moments`] may be at the median.
    pub fn possible_falls(&self, points: &Points) -> (f64, f64) {
        (
            self.slope * self.error,
            2.0 * points.size as f64 * self.squared_offset().sqrt() * self.error,
        )
    }

    /// The squared distance from the centre to the centroid.
    fn squared_offset(&self) -> f64 {
        summary::sum_by(&self.centre, |value| value * value)
    }

    /// Brings everything that depends on the centre up to date.
    fn measure(&mut self, points: &Points) {
        let weight = dispatch!(self.level, simd => {
            let nearest = self.measure_distances(simd, points);
            self.weigh(simd, points, nearest);
            self.weighted_mean(simd, points)
        });

        let (size, anchored) = (points.size as f64, self.anchor.len() as f64);
        self.at_anchor.clear();
        self.at_anchor
            .extend(points.coordinates.iter().skip(self.anchor[0]).step_by(points.fillers.len()));
        let gap = distance(&self.proposal, &self.at_anchor);
        let kept = if weight * gap > anchored { 1.0 - anchored / (weight * gap) } else { 0.0 };
        for (proposal, anchor) in self.proposal.iter_mut().zip(&self.at_anchor) {
            *proposal = anchor + kept * (*proposal - anchor);
        }

        let step = distance(&self.proposal, &self.centre);
        // Close neighbours have large weights, which shorten the step without the end being near.
        let crowding = (weight * self.mean_distance / size).max(1.0);
        self.error = STEPS_OF_ERROR * crowding * step;
        self.slope = (weight * step + anchored) / size;
    }

    /// Returns the smallest distance.
    #[inline(always)]
    fn measure_distances<S: Simd>(&mut self, simd: S, points: &Points) -> f64 {
        self.distances.copy_from_slice(&points.fillers);
        // Each pass waits for the stores of the one before, so it takes several axes at once.
        let (fours, rest) = self.centre.as_chunks::<4>();
        let axes = add_squared_gaps(simd, &points.coordinates, fours, &mut self.distances);
        add_squared_gaps(simd, axes, rest.as_chunks::<1>().0, &mut self.distances);

        let zero = f64x8::splat(simd, 0.0);
        let (mut sum, mut nearest) = (zero, f64x8::splat(simd, f64::INFINITY));
        for distances in self.distances.chunks_exact_mut(LANES) {
            let distance = f64x8::from_slice(simd, distances).sqrt();
            distance.store_slice(distances);
            sum += distance.simd_lt(f64::INFINITY).select(distance, zero);
            nearest = nearest.min(distance);
        }
        self.mean_distance = sum.reduce_sum() / points.size as f64;
        nearest.reduce_min()
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, points: &Points, nearest: f64) {
        let coincident = 1e-11 * self.mean_distance;
        self.anchor.clear();
        for (block, distances) in self.distances.chunks_exact(LANES).enumerate() {
            let distances = f64x8::from_slice(simd, distances);
            distances.recip().store_slice(&mut self.weights[block * LANES..][..LANES]);
            let mut as_near = distances.simd_le(nearest + coincident).to_bitmask();
            while as_near != 0 {
                let point = block * LANES + as_near.trailing_zeros() as usize;
                as_near &= as_near - 1;
                let duplicates = |&first: &usize| {
                    points.axes().all(|axis| (axis[point] - axis[first]).abs() <= 2.0 * coincident)
                };
                if point < points.size && self.anchor.first().is_none_or(duplicates) {
                    self.anchor.push(point);
                    self.weights[point] = 0.0;
                }
            }
        }
        // Only coordinates that are not numbers leave no point nearest.
        if self.anchor.is_empty() {
            self.anchor.push(0);
        }
    }

    /// Proposes the weighted mean, and returns the total weight.
    #[inline(always)]
    fn weighted_mean<S: Simd>(&mut self, simd: S, points: &Points) -> f64 {
        let mut weight = f64x8::splat(simd, 0.0);
        for weights in self.weights.chunks_exact(LANES) {
            weight += f64x8::from_slice(simd, weights);
        }
        let weight = weight.reduce_sum();
        let scale = if weight > 0.0 { weight.recip() } else { 0.0 };
        for (proposal, axis) in self.proposal.iter_mut().zip(points.axes()) {
            let mut pull = f64x8::splat(simd, 0.0);
            for (values, weights) in axis.chunks_exact(LANES).zip(self.weights.chunks_exact(LANES))
            {
                pull =
                    f64x8::from_slice(simd, values).mul_add(f64x8::from_slice(simd, weights), pull);
            }
            *proposal = pull.reduce_sum() * scale;
        }
        weight
    }
}

/// Adds each point's squared distance from `centre` along the first of `axes`, and returns the other axes.
#[inline(always)]
fn add_squared_gaps<'a, S: Simd, const AXES: usize>(
    simd: S,
    mut axes: &'a [f64],
    centre: &[[f64; AXES]],
    squared: &mut [f64],
) -> &'a [f64] {
    let (width, squared) = (squared.len(), squared.as_chunks_mut::<LANES>().0);
    for centre in centre {
        let own: [_; AXES] =
            std::array::from_fn(|axis| &axes[axis * width..].as_chunks().0[..squared.len()]);
        for (block, squared) in squared.iter_mut().enumerate() {
            let mut sum = f64x8::load_array_ref(simd, squared);
            for (axis, &centre) in own.iter().zip(centre) {
                let gap = f64x8::load_array_ref(simd, &axis[block]) - centre;
                sum = gap.mul_add(gap, sum);
            }
            sum.store_array(squared);
        }
        axes = &axes[AXES * width..];
    }
    axes
}

fn distance(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(x, y)| (x - y).powi(2)).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use ratiomics_core::Matrix;
    use ratiomics_testkit::{assert_all_close, matrices, seeded};

    use super::*;
    use ratiomics_core::simd;

    /// Coordinates with so many ties that the median is often a data point.
    fn points() -> impl Strategy<Value = Matrix> {
        matrices(1..30usize, 1..6usize, prop_oneof![3 => Just(0.0), 1 => Just(1.0), 2 => -3.0..3.0])
    }

    proptest! {
        #![proptest_config(seeded(500))]

        /// The unit vectors towards the points cancel, up to the number of points at the median.
        #[test]
        fn the_median_meets_its_optimality_condition(points in points()) {
            let mut held = Points::new(points.row_count());
            for axis in 0..points.column_count() {
                held.push_axis(points.column(axis));
            }
            for level in [simd::level(), Level::baseline()] {
                let mut search = MedianSearch::new(level);
                search.solve(&held);
                let gaps = Matrix::from_fn(held.size, points.column_count(), |point, axis| {
                    held.axes().nth(axis).unwrap()[point] - search.centre[axis]
                });
                let length = |gap: &[f64]| gap.iter().map(|x| x * x).sum::<f64>().sqrt();
                let lengths = Vec::from_iter(gaps.rows().map(length));
                assert_all_close(&search.distances[..held.size], &lengths, 1e-12);

                let away = || (0..held.size).filter(|&point| lengths[point] > 1e-7);
                let pull = |axis| away().map(|point| gaps[(point, axis)] / lengths[point]).sum();
                let resultant = length(&Vec::from_iter((0..points.column_count()).map(pull)));
                prop_assert!(resultant <= (held.size - away().count()) as f64 + 1e-6, "{resultant}");
            }
        }
    }
}

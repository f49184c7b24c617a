//! Differential compositional variation: five two-sample statistics for every log-ratio.

mod order;
mod scan;
mod screen;

use fearless_simd::{Level, dispatch, prelude::*};
use ratiomics_core::simd::{LANES, Lanes};
use ratiomics_core::{DataError, Partition, pairs, simd};
use ratiomics_transform::Composition;

use self::order::SortedRatios;
use self::scan::{COMPONENTS, Scan};
use self::screen::CutScreen;
use crate::SelectError;
use crate::discretise::Entropy;

/// z-scores need every ratio's components before any can be scored. Up to this many bytes of them
/// are kept meanwhile; the rest are computed twice.
const MOST_KEPT_BYTES: usize = 128 << 20;

/// How one log-ratio differs between two groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Components {
    /// Welch's t, without its sign.
    pub welch_t: f32,
    /// The sum of squares between the groups, over the sum of their variances.
    pub f_ratio: f32,
    /// The Brown–Forsythe F for a difference in dispersion.
    pub brown_forsythe: f32,
    /// The largest gap between the two empirical distribution functions.
    pub kolmogorov_smirnov: f32,
    /// The gain of [`crate::discretise`].
    pub information_gain: f32,
}

/// Scores every pairwise log-ratio of a composition, under any number of groupings.
///
/// A ratio's score is the sum of its five [`Components`], each z-scored over all ratios; with more
/// than two groups, the mean of that over the pairs of groups. A constant ratio scores −∞.
///
/// Scores only rank the ratios, so they are computed in single precision, to about five digits.
/// Variation within groups counts as at least 10⁻⁵ of the whole, which keeps them finite.
#[derive(Clone, Debug)]
pub struct Dcv {
    ratios: SortedRatios,
    entropy: Entropy,
    level: Level,
    most_kept_bytes: usize,
}

/// Working memory for [`Dcv::score_batch`].
#[derive(Debug, Default)]
pub struct DcvScratch {
    screen: CutScreen,
    kept: Vec<[Lanes; COMPONENTS]>,
    scores: Vec<Vec<f32>>,
}

impl Dcv {
    /// Scoring this many groupings takes about as long as scoring one.
    pub const BATCH_SIZE: usize = LANES;

    /// The bytes that a composition takes while every thread of the current pool scores a batch.
    pub fn memory(samples: usize, features: usize, groups: usize) -> f64 {
        let ratios = pairs::count(features) as f64;
        let components = ratios * (pairs::count(groups) * size_of::<[Lanes; COMPONENTS]>()) as f64;
        let scratch = ratios * size_of::<Lanes>() as f64 + components.min(MOST_KEPT_BYTES as f64);
        ratios * (samples * size_of::<order::Place>()) as f64
            + rayon::current_num_threads() as f64 * scratch
    }

    /// Sorts the samples by each ratio, once for all groupings.
    pub fn new(composition: &Composition) -> Result<Self, SelectError> {
        Ok(Self {
            ratios: SortedRatios::new(composition)?,
            entropy: Entropy::new(composition.sample_count()),
            level: simd::level(),
            most_kept_bytes: MOST_KEPT_BYTES,
        })
    }

    /// Whether any ratio differs between samples.
    pub fn has_varying_ratio(&self) -> bool {
        self.ratios.iter().any(|ratio| !ratio.is_constant())
    }

    /// The values of one log-ratio. Panics if there is no such feature.
    pub fn log_ratio(&self, numerator: usize, denominator: usize) -> Vec<f64> {
        self.ratios.values(numerator, denominator).collect()
    }

    /// The components of every ratio for two groups, in [condensed order](pairs).
    pub fn components(&self, groups: &Partition) -> Result<Vec<Components>, SelectError> {
        DataError::check_shape("groups", 2, groups.level_count())?;
        self.check(groups)?;
        let groupings = std::slice::from_ref(groups);
        let mut scan = Scan::new(groupings, &self.entropy, &mut CutScreen::default());
        let components = self.ratios.iter().map(|ratio| {
            let lanes = dispatch!(self.level, simd => scan.components(simd, &ratio)[0]);
            let [welch_t, f_ratio, brown_forsythe, kolmogorov_smirnov, information_gain] =
                lanes.map(|lanes| lanes.0[0]);
            Components { welch_t, f_ratio, brown_forsythe, kolmogorov_smirnov, information_gain }
        });
        Ok(components.collect())
    }

    /// The score of every ratio, in [condensed order](pairs).
    pub fn scores(&self, groups: &Partition) -> Result<Vec<f32>, SelectError> {
        let mut scratch = DcvScratch::default();
        self.score_batch(std::slice::from_ref(groups), &mut scratch)?;
        Ok(scratch.scores.swap_remove(0))
    }

    /// [`Dcv::scores`] for each grouping, with one SIMD lane for each.
    pub fn score_batch<'a>(
        &self,
        groupings: &[Partition],
        scratch: &'a mut DcvScratch,
    ) -> Result<&'a [Vec<f32>], SelectError> {
        groupings.iter().try_for_each(|groups| self.check(groups))?;
        let DcvScratch { screen, kept, scores } = scratch;
        scores.resize(groupings.len(), Vec::new());
        for (groupings, scores) in groupings.chunks(LANES).zip(scores.chunks_mut(LANES)) {
            let mut scan = Scan::new(groupings, &self.entropy, screen);
            dispatch!(self.level, simd => {
                let scales = self.gather_components(simd, &mut scan, kept);
                self.sum_z_scores(simd, &mut scan, kept, &scales, scores);
            });
            for (scores, groups) in scores.iter_mut().zip(groupings) {
                let comparisons = pairs::count(groups.level_count());
                if comparisons > 1 {
                    scores.iter_mut().for_each(|score| *score /= comparisons as f32);
                }
            }
        }
        Ok(scores)
    }

    fn check(&self, groups: &Partition) -> Result<(), DataError> {
        DataError::check_shape("group labels", self.ratios.sample_count(), groups.sample_count())
    }

    /// Computes all components, keeps as many as fit, and returns the scale of each.
    #[inline(always)]
    fn gather_components<S: Simd>(
        &self,
        simd: S,
        scan: &mut Scan,
        kept: &mut Vec<[Lanes; COMPONENTS]>,
    ) -> Vec<ZScale> {
        let room = self.most_kept_bytes / size_of::<[Lanes; COMPONENTS]>();
        let mut moments = vec![LaneMoments::default(); scan.comparison_count() * COMPONENTS];
        kept.clear();
        kept.reserve_exact(room.min(self.ratios.count() * scan.comparison_count()));
        for ratio in self.ratios.iter() {
            let components = scan.components(simd, &ratio);
            for (moments, lanes) in moments.iter_mut().zip(components.as_flattened()) {
                moments.add(lanes);
            }
            if kept.len() + components.len() <= room {
                kept.extend_from_slice(components);
            }
        }
        moments.iter().map(|moments| moments.scale(self.ratios.count())).collect()
    }

    #[inline(always)]
    fn sum_z_scores<S: Simd>(
        &self,
        simd: S,
        scan: &mut Scan,
        kept: &[[Lanes; COMPONENTS]],
        scales: &[ZScale],
        scores: &mut [Vec<f32>],
    ) {
        scores.iter_mut().for_each(|scores| scores.resize(self.ratios.count(), 0.0));
        let mut kept = kept.chunks_exact(scan.comparison_count().max(1));
        for (index, ratio) in self.ratios.iter().enumerate() {
            let components = match kept.next() {
                Some(components) => components,
                None => scan.components(simd, &ratio),
            };
            let start = if ratio.is_constant() { f32::NEG_INFINITY } else { 0.0 };
            let mut sum = Lanes([start; LANES]).load(simd);
            for (lanes, scale) in components.as_flattened().iter().zip(scales) {
                sum += (lanes.load(simd) - scale.mean.load(simd)) * scale.factor.load(simd);
            }
            for (scores, score) in scores.iter_mut().zip(sum.to_array()) {
                scores[index] = score;
            }
        }
    }
}

/// The sums of one component and of its square over the ratios, for each grouping.
#[derive(Clone, Default)]
struct LaneMoments {
    sums: [f64; LANES],
    squares: [f64; LANES],
}

/// What turns one component into a z-score, for each grouping.
struct ZScale {
    mean: Lanes,
    factor: Lanes,
}

impl LaneMoments {
    #[inline(always)]
    fn add(&mut self, lanes: &Lanes) {
        let values = lanes.0.map(f64::from);
        self.sums = std::array::from_fn(|lane| self.sums[lane] + values[lane]);
        self.squares = std::array::from_fn(|lane| self.squares[lane] + values[lane] * values[lane]);
    }

    fn scale(&self, ratios: usize) -> ZScale {
        let ratios = ratios as f64;
        let mean = |lane: usize| self.sums[lane] / ratios;
        let factor = |lane: usize| {
            let variance = (self.squares[lane] - self.sums[lane] * mean(lane)) / (ratios - 1.0);
            // A component that is constant up to rounding counts 0.
            if variance > 1e-10 * mean(lane).powi(2) + 1e-20 {
                variance.sqrt().recip()
            } else {
                0.0
            }
        };
        ZScale {
            mean: Lanes::from_fn(|lane| mean(lane) as f32),
            factor: Lanes::from_fn(|lane| factor(lane) as f32),
        }
    }
}

#[cfg(test)]
mod tests;

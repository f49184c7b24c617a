//! The SIMD kernel for a batch: the best cut of sixteen nodes at once, each of another forest.
//!
//! The nodes share their candidate features, so one pass down each feature's sorted samples serves
//! them all. A sample counts in a lane as often as it was drawn into that lane's node.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use ratiomics_core::simd::{LANES, Lanes};

use crate::node::Node;
use crate::split::Split;
use crate::{Features, Response};

/// Stands for no draws above a cut. Just below 0, it makes that cut's gain negative, and not 0 / 0.
const NO_DRAWS: f32 = -1e-10;

#[derive(Debug, Default)]
pub(crate) struct Sweep {
    /// By sample: its draws in each lane's tree.
    draws: Vec<Lanes>,
    /// For each run of 32 samples: a bit for each that is in each lane's node.
    members: Vec<[u32; LANES]>,
    /// Sample by sample, each target of each lane's response, as [`Response::to_rough`] gives it.
    targets: Vec<Lanes>,
    /// Sample by sample: its draws in each lane's node, and those times each centred target.
    terms: Vec<Lanes>,
    /// Just below each node's size, which makes the gain negative where a cut leaves nothing below.
    sizes: Lanes,
    /// By target: each node's mean.
    means: Vec<Lanes>,
    /// By target: the centred sums above the present cut.
    sums: Vec<Lanes>,
    best: Best,
}

/// Each lane's best cut.
#[derive(Debug, Default)]
struct Best {
    /// The bits of its gain. Compared as integers, those of −0 are less than those of 0.
    gains: [i32; LANES],
    features: [u32; LANES],
    /// The last entry above it, in the feature's list.
    places: [u32; LANES],
}

impl Sweep {
    /// Roughly one lane's proportion of the cycles that [`Sweep::run`] takes for each candidate.
    pub fn cost(features: &Features) -> usize {
        8 * features.mean_list_length() / LANES
    }

    /// Takes the response of each lane in use. Where one has fewer targets, the rest are 0.
    pub fn prepare(&mut self, responses: &[&Response]) {
        let samples = responses[0].sample_count();
        let width = responses.iter().map(|response| response.width()).max().unwrap_or(1);
        let zeros = |count| vec![Lanes::default(); count];
        *self = Self {
            draws: zeros(samples),
            members: vec![[0; LANES]; 2 * samples.div_ceil(64)],
            targets: zeros(samples * width),
            terms: zeros(samples * (1 + width)),
            means: zeros(width),
            sums: zeros(width),
            ..Self::default()
        };
        for (lane, response) in responses.iter().enumerate() {
            for (target, values) in response.targets.rows().enumerate() {
                for (lanes, &value) in self.targets[target..].iter_mut().step_by(width).zip(values)
                {
                    lanes.0[lane] = response.to_rough(value);
                }
            }
        }
    }

    /// Gives a lane the bootstrap sample of its next tree.
    #[inline(always)]
    pub fn set_tree(&mut self, lane: usize, draws: &[u32]) {
        self.draws.iter_mut().zip(draws).for_each(|(lanes, &draws)| lanes.0[lane] = draws as f32);
    }

    /// Gives a lane the next node of its tree.
    #[inline(always)]
    pub fn set_node(&mut self, lane: usize, node: &Node, response: &Response) {
        for ([low, high], word) in self.members.as_chunks_mut().0.iter_mut().zip(node.set) {
            (low[lane], high[lane]) = (*word as u32, (word >> 32) as u32);
        }
        self.sizes.0[lane] = (node.size as f32).next_down();
        for (lanes, &mean) in self.means.iter_mut().zip(node.means) {
            lanes.0[lane] = response.to_rough(mean);
        }
    }

    /// Finds every lane's best cut among the `candidates`.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, features: &Features, candidates: &[u32]) {
        features.preload(candidates);
        self.weigh(simd);
        let (mut gains, mut chosen) = (i32x16::splat(simd, -1), u32x16::splat(simd, 0));
        let (mut places, sizes) = (chosen, self.sizes.load(simd));
        for &feature in candidates {
            let (list, before) = (features.list(feature as usize), gains);
            // With a single target, as is usual, its sum can stay in registers.
            (gains, places) = match &mut self.sums[..] {
                [_] => descend(
                    simd,
                    list,
                    &self.terms,
                    sizes,
                    &mut [Lanes::default()],
                    (gains, places),
                ),
                sums => descend(simd, list, &self.terms, sizes, sums, (gains, places)),
            };
            chosen = gains.simd_gt(before).select(u32x16::splat(simd, feature), chosen);
        }
        self.best = Best {
            gains: gains.to_array(),
            features: chosen.to_array(),
            places: places.to_array(),
        };
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S) {
        let (width, mut bits) = (self.means.len(), u32x16::splat(simd, 0));
        let rows = self.terms.chunks_exact_mut(1 + width).zip(self.targets.chunks_exact(width));
        for (sample, ((terms, targets), draws)) in rows.zip(&self.draws).enumerate() {
            bits = if sample % 32 == 0 {
                u32x16::load_array_ref(simd, &self.members[sample / 32])
            } else {
                bits >> 1
            };
            let weights = (bits & 1).simd_eq(1).select(draws.load(simd), f32x16::splat(simd, 0.0));
            terms[0] = Lanes::of(weights);
            for ((term, target), mean) in terms[1..].iter_mut().zip(targets).zip(&self.means) {
                *term = Lanes::of(weights * (target.load(simd) - mean.load(simd)));
            }
        }
    }

    /// The best cut that [`Sweep::run`] found in a lane, unless no candidate varies in its node.
    #[inline(always)]
    pub fn split(&self, lane: usize, features: &Features, response: &Response) -> Option<Split> {
        let gain = f32::from_bits(u32::try_from(self.best.gains[lane]).ok()?);
        let feature = self.best.features[lane] as usize;
        let (&above, rest) =
            features.list(feature).0[self.best.places[lane] as usize..].split_first()?;
        let is_member = |&&sample: &&u16| {
            self.members[usize::from(sample / 32)][lane] >> (sample % 32) & 1 == 1
        };
        let below = rest.iter().find(is_member).copied().unwrap_or(features.end_mark());
        let [above, below] =
            [above, below].map(|sample| features.ranks(feature)[usize::from(sample)]);
        let gain = f64::from(gain * self.sizes.0[lane]) * response.unit.powi(2);
        Some(Split::between(features, feature, above, below, gain))
    }
}

/// Improves each lane's best gain and its place by the cuts in one list. See [`crate::split`].
#[inline(always)]
fn descend<S: Simd>(
    simd: S,
    (list, ends_tie): (&[u16], &[bool]),
    terms: &[Lanes],
    sizes: f32x16<S>,
    sums: &mut [Lanes],
    (mut best, mut places): (i32x16<S>, u32x16<S>),
) -> (i32x16<S>, u32x16<S>) {
    static AS_NUMBER: [f32; 2] = [0.0, 1.0];
    let (mut above, mut place, row) =
        (f32x16::splat(simd, NO_DRAWS), u32x16::splat(simd, 0), 1 + sums.len());
    sums.fill(Lanes::default());
    for (&sample, &ends_tie) in list.iter().zip(ends_tie) {
        let start = usize::from(sample) * row;
        let terms = &terms[start..start + row];
        above += terms[0].load(simd);
        let mut squares = f32x16::splat(simd, 0.0);
        for (target, (sum, term)) in sums.iter_mut().zip(&terms[1..]).enumerate() {
            let total = sum.load(simd) + term.load(simd);
            *sum = Lanes::of(total);
            squares = if target == 0 { total * total } else { total.mul_add(total, squares) };
        }
        // Within a tie the node counts as empty, which makes the gain negative without a branch.
        let below = sizes.mul_sub(AS_NUMBER[usize::from(ends_tie)], above);
        let gains: i32x16<S> = (squares / (above * below)).bitcast();
        places = gains.simd_gt(best).select(place, places);
        (best, place) = (best.max(gains), place + 1);
    }
    (best, places)
}

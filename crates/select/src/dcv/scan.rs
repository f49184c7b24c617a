//! The SIMD kernel: all five components of one ratio, with one lane for each grouping.
//!
//! In sorted order every component follows from running counts and sums. Means and variances need
//! the totals; a median is where the count passes half; and the deviations from it add up to the
//! upper half's sum less the lower half's.

use fearless_simd::{f32x16, prelude::*};
use ratiomics_core::simd::Lanes;
use ratiomics_core::{Partition, pairs};

use super::order::{Place, SortedRatio};
use super::screen::CutScreen;
use crate::discretise::Entropy;

/// The number of statistics that make up a score.
pub(super) const COMPONENTS: usize = 5;

/// Variation within groups below this fraction of the raw sum of squares is rounding.
const RESOLUTION: f32 = 1e-5;

/// One batch of groupings, ready to be run over any ratio.
pub(super) struct Scan<'a> {
    entropy: &'a Entropy,
    groupings: usize,
    groups: Vec<Group>,
    comparisons: Vec<Comparison>,
    /// The present ratio, less its median, by sample.
    values: Vec<f32>,
    /// The running sum of the present group, before each place and after the last.
    sums: Vec<Lanes>,
    /// The running counts of one lane at each possible cut.
    cut_counts: Vec<[u32; 2]>,
    components: Vec<[Lanes; COMPONENTS]>,
}

struct Group {
    /// By sample: 1 in the lanes where it belongs to this group, else 0.
    members: Vec<Lanes>,
    size: Lanes,
    /// The running count in the present ratio, before each place and after the last.
    counts: Vec<Lanes>,
    summary: Summary,
}

/// The present ratio in one group.
#[derive(Default)]
struct Summary {
    /// The sum of the squared values, which sets the scale of the rounding errors.
    magnitude: Lanes,
    mean: Lanes,
    sum_of_squares: Lanes,
    /// The mean and the sum of squares of the absolute deviations from the median.
    deviation_mean: Lanes,
    deviation_squares: Lanes,
}

struct Comparison {
    groups: [usize; 2],
    least_imbalance: Lanes,
}

impl<'a> Scan<'a> {
    /// Takes one to sixteen groupings. Spare lanes repeat the last.
    pub fn new(groupings: &[Partition], entropy: &'a Entropy, screen: &mut CutScreen) -> Self {
        let grouping = |lane: usize| &groupings[lane.min(groupings.len() - 1)];
        let size = |group: usize, lane| grouping(lane).sizes().get(group).map_or(0, |&n| n as u32);
        let samples = grouping(0).sample_count();
        let group_count = groupings.iter().map(Partition::level_count).max().unwrap_or(0);

        let group = |group: usize| {
            let belongs = |sample, lane| grouping(lane).codes()[sample] == group as u32;
            Group {
                members: (0..samples)
                    .map(|i| Lanes::from_fn(|lane| belongs(i, lane).into()))
                    .collect(),
                size: Lanes::from_fn(|lane| size(group, lane) as f32),
                counts: vec![Lanes::default(); samples + 1],
                summary: Summary::default(),
            }
        };
        let comparison = |(one, other)| Comparison {
            groups: [one, other],
            least_imbalance: Lanes::from_fn(|lane| {
                screen.least_imbalance(entropy, [size(one, lane), size(other, lane)])
            }),
        };
        Self {
            entropy,
            groupings: groupings.len(),
            groups: (0..group_count).map(group).collect(),
            comparisons: pairs::all(group_count).map(comparison).collect(),
            values: vec![0.0; samples],
            sums: vec![Lanes::default(); samples + 1],
            cut_counts: Vec::new(),
            components: vec![Default::default(); pairs::count(group_count)],
        }
    }

    /// The number of pairs of groups.
    pub fn comparison_count(&self) -> usize {
        self.comparisons.len()
    }

    /// The components of `ratio` for each pair of groups.
    #[inline(always)]
    pub fn components<S: Simd>(&mut self, simd: S, ratio: &SortedRatio) -> &[[Lanes; COMPONENTS]] {
        let SortedRatio { numerator, denominator, places } = *ratio;
        let middle = places[places.len() / 2].sample();
        let centre = numerator[middle] - denominator[middle];
        for ((value, above), below) in self.values.iter_mut().zip(numerator).zip(denominator) {
            *value = (above - below - centre) as f32;
        }

        for group in &mut self.groups {
            group.summarise(simd, places, &self.values, &mut self.sums);
        }
        for (comparison, components) in self.comparisons.iter().zip(&mut self.components) {
            let [one, other] = comparison.groups.map(|group| &self.groups[group]);
            let [welch_t, f_ratio, brown_forsythe] = moment_statistics(simd, one, other);
            let (distance, mut may_cut) = compare_counts(simd, one, other, places, comparison);

            let mut gain = Lanes::default();
            may_cut &= (1 << self.groupings) - 1;
            while may_cut != 0 {
                let lane = may_cut.trailing_zeros() as usize;
                may_cut &= may_cut - 1;
                gather_cut_counts([one, other], lane, places, &mut self.cut_counts);
                gain.0[lane] = self.entropy.gain(&self.cut_counts, |_| ()) as f32;
            }
            *components = [welch_t, f_ratio, brown_forsythe, distance, gain];
        }
        &self.components
    }
}

impl Group {
    #[inline(always)]
    fn summarise<S: Simd>(
        &mut self,
        simd: S,
        places: &[Place],
        values: &[f32],
        sums: &mut [Lanes],
    ) {
        let zero = f32x16::splat(simd, 0.0);
        let (mut count, mut sum, mut squares) = (zero, zero, zero);
        let members = &self.members[..values.len()];
        for ((place, counts), sums) in places.iter().zip(&mut self.counts[1..]).zip(&mut sums[1..])
        {
            let (member, value) = (members[place.sample()].load(simd), values[place.sample()]);
            let own = member * value;
            count += member;
            sum += own;
            squares = own.mul_add(own, squares);
            (*counts, *sums) = (Lanes::of(count), Lanes::of(sum));
        }

        let size = self.size.load(simd);
        let (median, lower_sum) = self.median(simd, places, values, sums);
        // An odd group's median is counted in the lower half, but belongs to neither.
        let odd = (size * 0.5).fract() * 2.0;
        let deviations = sum - lower_sum * 2.0 + odd * median;
        let (mean, deviation_mean) = (sum / size.max(1.0), deviations / size.max(1.0));
        let sum_of_squares = (squares - sum * mean).max(zero);
        let about_median = sum_of_squares + size * (mean - median) * (mean - median);
        self.summary = Summary {
            magnitude: Lanes::of(squares),
            mean: Lanes::of(mean),
            sum_of_squares: Lanes::of(sum_of_squares),
            deviation_mean: Lanes::of(deviation_mean),
            deviation_squares: Lanes::of((about_median - deviations * deviation_mean).max(zero)),
        };
    }

    /// The median, and the sum of the values up to the lower of the two middle ones.
    #[inline(always)]
    fn median<S: Simd>(
        &self,
        simd: S,
        places: &[Place],
        values: &[f32],
        sums: &[Lanes],
    ) -> (f32x16<S>, f32x16<S>) {
        let half = self.size.load(simd) * 0.5;
        let (lower_rank, upper_rank) = (half.ceil(), half.floor() + 1.0);

        // Bisects for the last place before which no lane has reached its middle.
        let (mut first, mut span) = (0, places.len());
        while span > 1 {
            let probe = first + span / 2;
            let short = self.counts[probe].load(simd).simd_lt(lower_rank).all_true();
            first = std::hint::select_unpredictable(short, probe, first);
            span -= span / 2;
        }

        let zero = f32x16::splat(simd, 0.0);
        let (mut lower, mut upper, mut lower_sum) = (zero, zero, zero);
        let rest = places[first..].iter().zip(&self.counts[first..]).zip(&sums[first + 1..]);
        for ((place, before), sum) in rest {
            let (before, value) = (before.load(simd), f32x16::splat(simd, values[place.sample()]));
            let (seeks_lower, seeks_upper) =
                (before.simd_lt(lower_rank), before.simd_lt(upper_rank));
            if seeks_upper.all_false() {
                break;
            }
            lower = seeks_lower.select(value, lower);
            lower_sum = seeks_lower.select(sum.load(simd), lower_sum);
            upper = seeks_upper.select(value, upper);
        }
        ((lower + upper) * 0.5, lower_sum)
    }
}

/// Welch's t, the F ratio and the Brown–Forsythe F. All are 0 in a lane that lacks either group.
#[inline(always)]
fn moment_statistics<S: Simd>(simd: S, one: &Group, other: &Group) -> [Lanes; 3] {
    let (a, b) = (&one.summary, &other.summary);
    let (size_a, size_b) = (one.size.load(simd), other.size.load(simd));
    let size = (size_a + size_b).max(1.0);
    let rounding = (a.magnitude.load(simd) + b.magnitude.load(simd)) * RESOLUTION + 1e-20;
    let contrast_weight = size_a * size_b / size;

    let variance_a = a.sum_of_squares.load(simd) / (size_a - 1.0).max(1.0);
    let variance_b = b.sum_of_squares.load(simd) / (size_b - 1.0).max(1.0);
    let shift = a.mean.load(simd) - b.mean.load(simd);
    let error = (variance_a * size_b + variance_b * size_a).max(rounding);
    let welch_t = shift.abs() * (size_a * size_b / error).sqrt();
    let f_ratio = contrast_weight * shift * shift / (variance_a + variance_b).max(rounding / size);

    let dispersion_shift = a.deviation_mean.load(simd) - b.deviation_mean.load(simd);
    let dispersion_error =
        (a.deviation_squares.load(simd) + b.deviation_squares.load(simd)).max(rounding);
    let brown_forsythe =
        contrast_weight * dispersion_shift * dispersion_shift * (size - 2.0) / dispersion_error;
    [Lanes::of(welch_t), Lanes::of(f_ratio), Lanes::of(brown_forsythe)]
}

/// The Kolmogorov–Smirnov distance, and a bit for each lane in which some cut passes the screen.
#[inline(always)]
fn compare_counts<S: Simd>(
    simd: S,
    one: &Group,
    other: &Group,
    places: &[Place],
    comparison: &Comparison,
) -> (Lanes, u64) {
    let (size_a, size_b) = (one.size.load(simd), other.size.load(simd));
    let (size, least_imbalance) = (size_a + size_b, comparison.least_imbalance.load(simd));
    let zero = f32x16::splat(simd, 0.0);
    let (mut widest, mut excess) = (zero, zero);
    for ((place, a), b) in places.iter().zip(&one.counts[1..]).zip(&other.counts[1..]) {
        if place.allows_cut() {
            let (a, b) = (a.load(simd), b.load(simd));
            let (gap, below) = (a.mul_sub(size_b, b * size_a), a + b);
            let squared = gap * gap;
            widest = widest.max(squared);
            excess = excess.max((below * (below - size)).mul_add(least_imbalance, squared));
        }
    }
    let distance = widest.sqrt() / (size_a * size_b).max(1.0);
    (Lanes::of(distance), excess.simd_gt(zero).to_bitmask())
}

/// Copies one lane's running counts into the form that [`Entropy::gain`] takes.
fn gather_cut_counts(
    groups: [&Group; 2],
    lane: usize,
    places: &[Place],
    running: &mut Vec<[u32; 2]>,
) {
    // Adding 2²³ leaves a whole number in the low bits, without the range checks of a cast.
    let whole = |count: f32| (count + 8_388_608.0).to_bits() & 0xffff;
    let counts = |place: usize| groups.map(|group| whole(group.counts[place].0[lane]));
    // Every place is written, but only a cut is kept, which needs no branch.
    running.resize(places.len() + 1, [0; 2]);
    let mut kept = 1;
    for (next, place) in (1..).zip(places) {
        running[kept] = counts(next);
        kept += usize::from(place.allows_cut());
    }
    running.truncate(kept + 1);
}

//! Distances between the rows of a table.

use fearless_simd::dispatch;
use ratiomics_core::{CountTable, Matrix, pairs, simd, summary};
use ratiomics_phylo::Tree;
use ratiomics_transform::closure;
use rayon::prelude::*;

use crate::{DistanceError, DistanceMatrix};

/// This many rows stay in cache while all later rows pass by.
const STRIP: usize = 8;
const LANES: usize = 16;

/// How UniFrac weighs the branches that two samples share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UniFrac {
    /// By presence alone.
    Unweighted,
    /// By abundance, in the normalised form.
    Weighted,
    /// By abundance to this power α between 0 and 1 (Chen et al. 2012). α = 1 is `Weighted`.
    Generalized(f64),
}

impl DistanceMatrix {
    /// Euclidean distances between rows. On centred log-ratios these are Aitchison distances, and
    /// √D times those are the distances on all pairwise log-ratios of D features.
    pub fn euclidean(points: &Matrix) -> Result<Self, DistanceError> {
        between_rows(
            points,
            #[inline(always)]
            |(_, one), (_, other)| lane_sum(one, other, |x, y| (x - y) * (x - y)).sqrt(),
        )
    }

    /// Bray–Curtis dissimilarities between rows of abundances, taken as they are.
    pub fn bray_curtis(values: &Matrix) -> Result<Self, DistanceError> {
        by_gaps(values, |gap, total| gap / total)
    }

    /// Jaccard distances on presence: the proportion of the features in either sample that only one has.
    pub fn jaccard(values: &Matrix) -> Result<Self, DistanceError> {
        by_gaps(&values.clone().map(|value| f64::from(value > 0.0)), unshared)
    }

    /// UniFrac distances. The tree must be rooted, and hold every feature and branch length.
    pub fn unifrac(table: &CountTable, tree: &Tree, kind: UniFrac) -> Result<Self, DistanceError> {
        let Branches { abundances, lengths } = Branches::new(table, tree)?;
        match kind {
            UniFrac::Unweighted => by_gaps(
                &Branches { abundances: abundances.map(f64::ceil), lengths }.weighted(),
                unshared,
            ),
            UniFrac::Weighted => Self::bray_curtis(&Branches { abundances, lengths }.weighted()),
            UniFrac::Generalized(0.5) => generalized(&abundances, &lengths, f64::sqrt),
            UniFrac::Generalized(alpha @ 0.0..=1.0) => {
                generalized(&abundances, &lengths, |sum| sum.powf(1.0 - alpha))
            }
            UniFrac::Generalized(alpha) => Err(DistanceError::InvalidAlpha(alpha)),
        }
    }
}

/// The branches of a tree that was pruned to a table's features.
#[derive(Clone, Debug, PartialEq)]
pub struct Branches {
    /// For each sample (row), the relative abundance of the clade below each branch.
    pub abundances: Matrix,
    /// The length of each branch. A negative one, as neighbour joining can give, counts as 0.
    pub lengths: Vec<f64>,
}

impl Branches {
    /// Refuses an empty sample, and a tree that lacks a feature or a length, or whose lengths are all 0.
    pub fn new(table: &CountTable, tree: &Tree) -> Result<Self, DistanceError> {
        let tree = tree.pruned(table.features())?;
        let lengths = tree.lengths().ok_or(DistanceError::NoBranchLengths)?;
        if lengths[1..].iter().all(|&length| length <= 0.0) {
            return Err(DistanceError::ZeroBranchLengths);
        }
        let sums = tree.abundances(&table.with_values(closure(table)?)?)?;
        let abundances = sums.map_rows(lengths.len() - 1, |sums, abundances| {
            abundances
                .iter_mut()
                .zip(&sums[1..])
                .for_each(|(proportion, sum)| *proportion = sum.min(1.0))
        });
        Ok(Self {
            abundances,
            lengths: lengths[1..].iter().map(|length| length.max(0.0)).collect(),
        })
    }

    /// The abundances times the lengths.
    pub fn weighted(mut self) -> Matrix {
        for sample in 0..self.abundances.row_count() {
            self.abundances
                .row_mut(sample)
                .iter_mut()
                .zip(&self.lengths)
                .for_each(|(proportion, length)| *proportion *= length);
        }
        self.abundances
    }
}

/// The proportion of the union that only one of two samples has.
fn unshared(gap: f64, total: f64) -> f64 {
    2.0 * gap / (total + gap)
}

/// Distances made of two rows' summed absolute differences and their summed values.
fn by_gaps(
    values: &Matrix,
    distance: impl Fn(f64, f64) -> f64 + Sync,
) -> Result<DistanceMatrix, DistanceError> {
    let totals = Vec::from_iter(values.rows().map(|row| summary::sum_by(row, |x| x)));
    between_rows(
        values,
        #[inline(always)]
        |(i, one), (k, other)| {
            let gap = lane_sum(one, other, |x, y| (x - y).abs());
            if gap == 0.0 { 0.0 } else { distance(gap, totals[i] + totals[k]) }
        },
    )
}

/// `divisor` raises the sum of two abundances to the power 1 − α.
fn generalized(
    abundances: &Matrix,
    lengths: &[f64],
    divisor: impl Fn(f64) -> f64 + Sync,
) -> Result<DistanceMatrix, DistanceError> {
    between_rows(
        abundances,
        #[inline(always)]
        |(_, one), (_, other)| {
            let (mut gaps, mut sums) = ([0.0; LANES], [0.0; LANES]);
            for ((one, other), lengths) in
                one.chunks(LANES).zip(other.chunks(LANES)).zip(lengths.chunks(LANES))
            {
                for ((((gap, sum), x), y), length) in
                    gaps.iter_mut().zip(&mut sums).zip(one).zip(other).zip(lengths)
                {
                    let weight = length / divisor(x + y + 1e-200);
                    (*gap, *sum) = (*gap + weight * (x - y).abs(), *sum + weight * (x + y));
                }
            }
            let gap: f64 = gaps.iter().sum();
            if gap == 0.0 { 0.0 } else { gap / sums.iter().sum::<f64>() }
        },
    )
}

#[inline(always)]
fn lane_sum(one: &[f64], other: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((blocks, rest), (other_blocks, other_rest)) =
        (one.as_chunks::<LANES>(), other.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (one, other) in blocks.iter().zip(other_blocks) {
        for lane in 0..LANES {
            sums[lane] += term(one[lane], other[lane]);
        }
    }
    summary::sum_by(&sums, |sum| sum)
        + rest.iter().zip(other_rest).map(|(&x, &y)| term(x, y)).sum::<f64>()
}

/// Calls `distance` with the position and the values of every two rows.
fn between_rows(
    values: &Matrix,
    distance: impl Fn((usize, &[f64]), (usize, &[f64])) -> f64 + Sync,
) -> Result<DistanceMatrix, DistanceError> {
    let (samples, level) = (values.row_count(), simd::level());
    let mut condensed = vec![0.0; pairs::count(samples)];
    let mut rest = condensed.as_mut_slice();
    let mut rows =
        Vec::from_iter((0..samples).rev().map_while(|later| rest.split_off_mut(..later)));
    rows.par_chunks_mut(STRIP).enumerate().for_each(|(strip, rows)| {
        dispatch!(level, _ => for other in strip * STRIP + 1..samples {
            for (one, row) in (strip * STRIP..other).zip(rows.iter_mut()) {
                row[other - one - 1] = distance((one, values.row(one)), (other, values.row(other)));
            }
        });
    });
    DistanceMatrix::new(samples, condensed)
}

use std::ops::Range;

use fearless_simd::{Level, SimdFloat, dispatch, f32x8, f64x8, prelude::*};
use ratiomics_core::{Objective, Partition, simd, summary};

use crate::Decomposition;

/// Samples are sorted by group into blocks of this size, and their pairs into square tiles.
const BLOCK: usize = 8;
const TILE: usize = BLOCK * BLOCK;

/// A generous bound on the error of the single-precision sums, as a fraction of their total.
const ROUGH_ERROR: f64 = 1e-5;

/// DISCO F with exponent 1, on the Euclidean distances of a growing set of columns. It responds to
/// any difference in distribution, most of all in centre.
///
/// Columns must be finite, and it panics unless they have one value for each sample.
#[derive(Clone, Debug)]
pub struct EnergyObjective {
    level: Level,
    groups: Partition,
    /// The place of each sample among the blocks.
    slots: Vec<usize>,
    /// The blocks of each group. Its last is topped up with fillers.
    blocks: Vec<Range<usize>>,
    exact: Workspace<f64>,
    /// Square roots dominate the cost, and take a quarter of the time in single precision. That is
    /// enough to turn most columns down.
    rough: Workspace<f32>,
}

#[derive(Clone, Debug)]
struct Workspace<T> {
    /// The column on offer, by slot.
    column: Vec<T>,
    /// The squared distances over the columns kept, for the tiles on and above the diagonal. A pair
    /// with a filler holds −∞, which counts as a distance of 0.
    squared: Vec<T>,
}

impl EnergyObjective {
    /// Starts with no columns.
    pub fn new(groups: &Partition) -> Self {
        let (mut slots, mut blocks) = (vec![0; groups.sample_count()], Vec::new());
        let mut block_count = 0;
        for members in groups.members() {
            (block_count * BLOCK..).zip(&members).for_each(|(slot, &sample)| slots[sample] = slot);
            blocks.push(block_count..block_count + members.len().div_ceil(BLOCK));
            block_count += members.len().div_ceil(BLOCK);
        }
        let mut objective = Self {
            level: simd::level(),
            groups: groups.clone(),
            slots,
            blocks,
            exact: Workspace::new(block_count),
            rough: Workspace::new(block_count),
        };
        objective.clear();
        objective
    }

    fn clear(&mut self) {
        let mut fillers = vec![f64::NEG_INFINITY; self.exact.column.len()];
        self.slots.iter().for_each(|&slot| fillers[slot] = 0.0);
        self.update_pairs(&fillers, |_, one, other| one + other);
    }

    fn load(&mut self, column: &[f64]) {
        assert_eq!(column.len(), self.slots.len(), "one value for each sample");
        let mean = summary::mean(column);
        for (&slot, value) in self.slots.iter().zip(column) {
            self.exact.column[slot] = value - mean;
            self.rough.column[slot] = (value - mean) as f32;
        }
    }

    /// Adds the loaded column to the squared distances, and unloads it.
    fn keep(&mut self) {
        let mut column = std::mem::take(&mut self.exact.column);
        self.update_pairs(&column, |squared, one, other| squared + (one - other).powi(2));
        column.fill(0.0);
        self.exact.column = column;
    }

    /// Replaces each pair's squared distance by `update` of it and the pair's two `values`.
    fn update_pairs(&mut self, values: &[f64], update: impl Fn(f64, f64, f64) -> f64) {
        let (blocks, _) = values.as_chunks::<BLOCK>();
        let (exact, rough) = (&mut self.exact.squared, &mut self.rough.squared);
        dispatch!(self.level, _ => {
            let mut tiles = exact.as_chunks_mut::<TILE>().0.iter_mut();
            for (first, rows) in blocks.iter().enumerate() {
                for (columns, tile) in blocks[first..].iter().zip(&mut tiles) {
                    let (rows, columns) = (*rows, *columns);
                    for (line, one) in tile.as_chunks_mut::<BLOCK>().0.iter_mut().zip(rows) {
                        *line = std::array::from_fn(|lane| update(line[lane], one, columns[lane]));
                    }
                }
            }
            rough.iter_mut().zip(exact.iter()).for_each(|(rough, &exact)| *rough = exact as f32);
        });
    }

    /// The score with the loaded column.
    fn score(&self) -> f64 {
        let (total, within) =
            dispatch!(self.level, simd => self.sums::<_, f64x8<_>>(simd, &self.exact));
        Decomposition::new(total, within, &self.groups).f_ratio()
    }

    /// Whether the score with the loaded column may exceed `bar`.
    fn may_exceed(&self, bar: f64) -> bool {
        let (total, within) =
            dispatch!(self.level, simd => self.sums::<_, f32x8<_>>(simd, &self.rough));
        // Single precision overflows or underflows on columns of extreme scale.
        !(1e-10..1e10).contains(&total)
            || Decomposition::new(total, within - ROUGH_ERROR * total, &self.groups).f_ratio()
                >= bar
    }

    /// DISCO's total and its part within groups, over the columns kept and the loaded one.
    #[inline(always)]
    fn sums<S: Simd, V>(&self, simd: S, workspace: &Workspace<V::Element>) -> (f64, f64)
    where
        V: SimdFloat<S, Element: Into<f64> + From<u8>>,
    {
        let (blocks, _) = workspace.column.as_chunks::<BLOCK>();
        let mut tiles = workspace.squared.as_chunks::<TILE>().0.iter();
        let (mut total, mut within) = (0.0, 0.0);
        for (group, &size) in self.blocks.iter().zip(self.groups.sizes()) {
            let mut inside = 0.0;
            for block in group.clone() {
                let rows = &blocks[block];
                // The diagonal tile holds each of its pairs twice.
                inside += 0.5 * strip_sum::<S, V>(simd, rows, &blocks[block..=block], &mut tiles);
                inside += strip_sum::<S, V>(simd, rows, &blocks[block + 1..group.end], &mut tiles);
                total += strip_sum::<S, V>(simd, rows, &blocks[group.end..], &mut tiles);
            }
            total += inside;
            within += inside / size as f64;
        }
        (total / self.slots.len() as f64, within)
    }
}

/// The summed distances between one block and some others, whose tiles come next.
#[inline(always)]
fn strip_sum<S: Simd, V: SimdFloat<S, Element: Into<f64> + From<u8>>>(
    simd: S,
    rows: &[V::Element; BLOCK],
    others: &[[V::Element; BLOCK]],
    tiles: &mut std::slice::Iter<[V::Element; TILE]>,
) -> f64 {
    let zero = V::splat(simd, 0_u8.into());
    let mut sum = zero;
    for (columns, tile) in others.iter().zip(tiles) {
        let (columns, mut tile_sum) = (V::from_slice(simd, columns), zero);
        for (&row, squared) in rows.iter().zip(tile.as_chunks::<BLOCK>().0) {
            let gap = columns - row;
            tile_sum += gap.mul_add(gap, V::from_slice(simd, squared)).max(zero).sqrt();
        }
        sum += tile_sum;
    }
    sum.reduce_sum().into()
}

impl<T: Clone + Default> Workspace<T> {
    fn new(blocks: usize) -> Self {
        Self {
            column: vec![T::default(); blocks * BLOCK],
            squared: vec![T::default(); blocks * (blocks + 1) / 2 * TILE],
        }
    }
}

impl Objective for EnergyObjective {
    fn start(&mut self, columns: &[&[f64]]) -> f64 {
        self.clear();
        self.exact.column.fill(0.0);
        for column in columns {
            self.load(column);
            self.keep();
        }
        self.score()
    }

    fn offer(&mut self, column: &[f64], bar: f64) -> Option<f64> {
        self.load(column);
        let score = self.may_exceed(bar).then(|| self.score()).filter(|&score| score > bar)?;
        self.keep();
        Some(score)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use ratiomics_testkit::{assert_close, matrices, partitions, seeded};

    use super::*;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn instruction_sets_agree_and_rough_sums_keep_their_bound(
            columns in matrices(Just(2), Just(150), -3.0..3.0),
            groups in partitions(150, 3, 1),
        ) {
            let scores = [simd::level(), Level::baseline()].map(|level| {
                let mut objective = EnergyObjective { level, ..EnergyObjective::new(&groups) };
                objective.start(&[columns.row(0)]);
                objective.load(columns.row(1));
                let score = objective.score();
                assert!(objective.may_exceed(score + 3e-4) && !objective.may_exceed(score + 2e-3));
                score
            });
            assert_close(scores[0], scores[1], 1e-12);
        }
    }
}

//! A triangle times vectors that take only two values, as those of groups do.
//!
//! Such a vector picks a subset of the columns. Six columns have only 64 subsets, so their sums are
//! tabulated once for the whole batch, and one look-up then does the work of six multiplications.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use ratiomics_core::{Matrix, pairs};

/// The rows of the triangle that are handled at once.
const ROWS: usize = 8;
const BITS: usize = 6;
/// This many tables fit in the first cache beside the sums.
const TABLES: usize = 4;
const COLUMNS: usize = BITS * TABLES;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Sums([f64; ROWS]);

/// Vectors as subsets, followed by the subset of all columns.
pub(crate) struct Subsets {
    /// Each vector's value outside its subset, and how much more it is inside.
    levels: Vec<(f64, f64)>,
    /// For each run of columns and each subset, its entry in each table.
    entries: Vec<[u8; TABLES]>,
}

impl Subsets {
    /// None if a vector has more than two values.
    pub fn new(vectors: &Matrix) -> Option<Self> {
        let count = vectors.row_count() + 1;
        let mut entries = vec![[u8::MAX; TABLES]; vectors.column_count().div_ceil(COLUMNS) * count];
        let mut levels = Vec::new();
        for (subset, vector) in vectors.rows().enumerate() {
            let outside = *vector.first()?;
            let inside = vector.iter().copied().find(|&value| value != outside).unwrap_or(outside);
            if vector
                .iter()
                .fold(false, |other, &value| other | (value != outside) & (value != inside))
            {
                return None;
            }
            levels.push((outside, inside - outside));
            for (run, values) in vector.chunks(COLUMNS).enumerate() {
                let bits = values
                    .iter()
                    .rev()
                    .fold(0_u32, |bits, &value| bits << 1 | u32::from(value != outside));
                entries[run * count + subset] =
                    std::array::from_fn(|table| (bits >> (BITS * table)) as u8);
            }
        }
        Some(Self { levels, entries })
    }

    /// The product of an upper triangle, in condensed order, with each of the vectors.
    pub fn multiply(&self, samples: usize, triangle: &[f64], level: Level) -> Matrix {
        let count = self.levels.len() + 1;
        let (mut products, mut sums) =
            (Matrix::zeros(count - 1, samples), vec![Sums::default(); count]);
        let mut panel = vec![Sums::default(); samples.next_multiple_of(COLUMNS)];
        let mut tables = [[Sums::default(); 1 << BITS]; TABLES];
        for first in (0..samples).step_by(ROWS) {
            let first_run = first / COLUMNS;
            panel[first_run * COLUMNS..samples.min(first + ROWS)].fill(Sums::default());
            for row in first..(samples - 1).min(first + ROWS) {
                let values = &triangle[pairs::index(samples, row, row + 1)..];
                panel[row + 1..samples]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(column, &value)| column.0[(row - first) % ROWS] = value);
            }

            sums.fill(Sums::default());
            for (columns, entries) in
                panel.as_chunks().0.iter().zip(self.entries.chunks_exact(count)).skip(first_run)
            {
                dispatch!(level, simd => add_run(simd, columns, entries, &mut tables, &mut sums));
            }
            for (subset, (&(outside, step), inside)) in self.levels.iter().zip(&sums).enumerate() {
                let values: [f64; ROWS] = std::array::from_fn(|row| {
                    outside * sums[count - 1].0[row] + step * inside.0[row]
                });
                products.row_mut(subset)[first..]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(product, value)| *product = value);
            }
        }
        products
    }
}

/// Adds to each subset's sums those of its columns in one run.
#[inline(always)]
fn add_run<S: Simd>(
    simd: S,
    columns: &[Sums; COLUMNS],
    entries: &[[u8; TABLES]],
    tables: &mut [[Sums; 1 << BITS]; TABLES],
    sums: &mut [Sums],
) {
    for (table, columns) in tables.iter_mut().zip(columns.as_chunks::<BITS>().0) {
        for (bit, column) in columns.iter().enumerate() {
            let (column, (without, with)) =
                (f64x8::load_array_ref(simd, &column.0), table.split_at_mut(1 << bit));
            for (without, with) in without.iter().zip(with) {
                (f64x8::load_array_ref(simd, &without.0) + column).store_array(&mut with.0);
            }
        }
    }
    for (entries, sums) in entries.iter().zip(sums) {
        let mut sum = f64x8::load_array_ref(simd, &sums.0);
        for (table, &entry) in tables.iter().zip(entries) {
            sum += f64x8::load_array_ref(simd, &table[usize::from(entry) % (1 << BITS)].0);
        }
        sum.store_array(&mut sums.0);
    }
}

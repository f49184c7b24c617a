use std::ops::Range;

use ratiomics_core::Matrix;
use rayon::prelude::*;

use crate::ForestError;
use crate::set::TABLE_BITS;

/// The predictors of a forest, ranked once for any number of responses.
///
/// A value's *rank* counts the distinct values above it. Each feature lists its samples by rank,
/// leaving out those at its lowest value, which in count data are most. One *end mark* stands for
/// them all: an entry whose sample is the number of samples.
#[derive(Clone, Debug)]
pub struct Features {
    samples: usize,
    /// Feature by feature, the rank of each sample and of the end mark.
    ranks: Vec<u16>,
    /// Feature by feature, the value of each rank.
    values: Vec<f64>,
    first_values: Vec<usize>,
    /// Feature by feature, the list of samples.
    pub(crate) lists: Vec<u16>,
    /// For each entry, whether a smaller value follows, so that the list can be cut after it.
    ends_tie: Vec<bool>,
    first_entries: Vec<u32>,
}

impl Features {
    /// Takes one row for each sample and one column for each feature, all finite.
    pub fn new(values: &Matrix) -> Result<Self, ForestError> {
        let samples = values.row_count();
        ForestError::check_range("the number of samples", u16::MAX.into(), samples)?;
        ForestError::check_range(
            "the number of features",
            u32::MAX as usize / (samples + 1),
            values.column_count(),
        )?;
        values.check_finite()?;

        let columns = values.transposed();
        let mut features = Self {
            samples,
            ranks: Vec::with_capacity(values.values().len()),
            values: Vec::new(),
            first_values: vec![0],
            lists: Vec::new(),
            ends_tie: Vec::new(),
            first_entries: vec![0],
        };
        let orders: Vec<_> = columns.values().par_chunks(samples).map(argsort_descending).collect();
        columns.rows().zip(orders).for_each(|(column, order)| features.push(column, &order));
        // Whole vectors are read from both, up to this far past their ends.
        features.ranks.extend([0; TABLE_BITS]);
        features.lists.extend([0; TABLE_BITS]);
        Ok(features)
    }

    fn push(&mut self, column: &[f64], order: &[u16]) {
        let ties = || order.chunk_by(|&one, &other| column[one as usize] == column[other as usize]);
        let start = self.ranks.len();
        self.ranks.resize(start + self.samples + 1, ties().count() as u16);
        for (rank, tied) in (0..).zip(ties()) {
            self.values.push(column[tied[0] as usize]);
            tied.iter().for_each(|&sample| self.ranks[start + sample as usize] = rank);
            self.ends_tie.extend((1..=tied.len()).map(|place| place == tied.len()));
        }
        self.values.push(lowest(column));
        self.first_values.push(self.values.len());

        self.lists.extend(order);
        self.lists.push(self.end_mark());
        self.ends_tie.push(false);
        self.first_entries.push(self.lists.len() as u32);
    }

    /// The number of samples.
    #[inline]
    pub fn sample_count(&self) -> usize {
        self.samples
    }

    /// The number of features.
    #[inline]
    pub fn feature_count(&self) -> usize {
        self.first_entries.len() - 1
    }

    #[inline]
    pub(crate) fn end_mark(&self) -> u16 {
        self.samples as u16
    }

    /// The rank of each sample and the end mark, followed by enough other numbers to read whole vectors.
    #[inline]
    pub(crate) fn ranks(&self, feature: usize) -> &[u16] {
        &self.ranks[feature * (self.samples + 1)..][..self.samples + TABLE_BITS]
    }

    /// The value of each rank, so in falling order.
    #[inline]
    pub(crate) fn values(&self, feature: usize) -> &[f64] {
        &self.values[self.first_values[feature]..self.first_values[feature + 1]]
    }

    pub(crate) fn mean_list_length(&self) -> usize {
        self.ends_tie.len() / self.feature_count()
    }

    /// A feature's list without its end mark, and whether each entry ends a tie.
    #[inline]
    pub(crate) fn list(&self, feature: usize) -> (&[u16], &[bool]) {
        let span =
            self.first_entries[feature] as usize..self.first_entries[feature + 1] as usize - 1;
        (&self.lists[span.clone()], &self.ends_tie[span])
    }

    /// Reads the first cache lines of some lists. Here the loads overlap, whereas a pass down each
    /// list would wait for them one at a time: a third of the time of a large forest.
    #[inline]
    pub(crate) fn preload(&self, features: &[u32]) {
        let mut touched = 0;
        for span in features.iter().map(|&feature| self.span(feature as usize)) {
            for entry in [0, 64].map(|place| (span.start + place).min(span.end - 1) as usize) {
                touched ^=
                    self.lists[entry] ^ self.lists[entry + 32] ^ u16::from(self.ends_tie[entry]);
            }
        }
        std::hint::black_box(touched);
    }

    /// Where a feature's list lies in `lists`.
    #[inline]
    pub(crate) fn span(&self, feature: usize) -> Range<u32> {
        self.first_entries[feature]..self.first_entries[feature + 1]
    }
}

fn lowest(column: &[f64]) -> f64 {
    column.iter().copied().fold(f64::INFINITY, f64::min)
}

/// The samples above the lowest value, highest first.
fn argsort_descending(column: &[f64]) -> Vec<u16> {
    let lowest = lowest(column);
    let mut order =
        Vec::from_iter((0..column.len() as u16).filter(|&sample| column[sample as usize] > lowest));
    order.sort_by(|&one, &other| column[other as usize].total_cmp(&column[one as usize]));
    order
}

//! Matching a table with its metadata, by ID and never by position.

use std::collections::{HashMap, HashSet};
use std::fmt;

use crate::raw::RawTable;
use crate::{Axis, Metadata, Problem, ReadError, excerpt};

/// A sample that is not part of the [`crate::Dataset`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DroppedSample {
    /// Its ID.
    pub sample: String,
    /// Why.
    pub reason: DropReason,
}

/// Why a sample was dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DropReason {
    /// It is only in the table.
    NotInMetadata,
    /// It is only in the metadata.
    NotInTable,
    /// It has no value in this column.
    Missing(String),
    /// Its total is zero.
    Empty,
}

impl fmt::Display for DropReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotInMetadata => write!(formatter, "is not in the metadata"),
            Self::NotInTable => write!(formatter, "is not in the table"),
            Self::Missing(column) => write!(formatter, "has no value for {column:?}"),
            Self::Empty => write!(formatter, "holds only zeros"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Matches {
    /// Whether each of the table's samples remains.
    pub is_kept: Vec<bool>,
    /// The rows in the metadata of those that do.
    pub rows: Vec<usize>,
    pub dropped: Vec<DroppedSample>,
}

pub(crate) fn match_samples(
    samples: &[String],
    depths: &[f64],
    metadata: Option<&Metadata>,
    needed: &[&str],
) -> Result<Matches, ReadError> {
    let mut row_of: HashMap<&str, usize> =
        metadata.iter().flat_map(|data| data.samples().zip(0..)).collect();
    let columns = metadata.iter().flat_map(|data| needed.iter().map(|name| data.column(name)));
    let columns: Vec<usize> = columns.collect::<Result<_, _>>()?;

    let mut matches = Matches::default();
    for (id, &depth) in samples.iter().zip(depths) {
        let row = row_of.remove(id.as_str());
        let unfit = metadata.and_then(|metadata| {
            let Some(row) = row else { return Some(DropReason::NotInMetadata) };
            let gap = columns.iter().find(|&&column| metadata.is_missing(row, column))?;
            Some(DropReason::Missing(metadata.columns()[*gap].clone()))
        });
        let unfit = unfit.or((depth == 0.0).then_some(DropReason::Empty));
        matches.is_kept.push(unfit.is_none());
        match unfit {
            Some(reason) => matches.dropped.push(DroppedSample { sample: id.clone(), reason }),
            None => matches.rows.extend(row),
        }
    }
    let unmatched =
        metadata.iter().flat_map(|data| data.samples()).filter(|id| row_of.contains_key(id));
    matches.dropped.extend(
        unmatched.map(|id| DroppedSample { sample: id.into(), reason: DropReason::NotInTable }),
    );
    Ok(matches)
}

/// The share of all the IDs on either side that are on both.
fn overlap<'a>(ids: impl Iterator<Item = &'a str>, axis: &[String]) -> f64 {
    let ids: HashSet<&str> = ids.collect();
    let shared = axis.iter().filter(|id| ids.contains(id.as_str())).count();
    shared as f64 / (ids.len() + axis.len() - shared).max(1) as f64
}

/// The first column, unless it matches nothing or only numbers the rows, as R and pandas do, and
/// another holds the table's IDs.
pub(crate) fn find_id_column(metadata: &Metadata, table: &RawTable) -> usize {
    let fit = |column| {
        overlap(metadata.cells(column), &table.rows)
            .max(overlap(metadata.cells(column), &table.columns))
    };
    let counts_from =
        |first: usize| metadata.cells(0).zip(first..).all(|(id, number)| id == number.to_string());
    let numbers_rows = metadata.columns()[0].is_empty() && (counts_from(0) || counts_from(1));
    if fit(0) > 0.0 && !numbers_rows {
        return 0;
    }
    let is_unique =
        |column| metadata.cells(column).collect::<HashSet<_>>().len() == metadata.samples().len();
    (1..metadata.columns().len())
        .find(|&column| fit(column) >= 0.5 && is_unique(column))
        .unwrap_or(0)
}

/// The axis of the table that holds the metadata's samples.
pub(crate) fn find_samples(
    metadata: &Metadata,
    table: &RawTable,
    given: Option<Axis>,
) -> Result<Axis, Problem> {
    let fit = |axis| overlap(metadata.samples(), table.ids(axis));
    let (rows, columns) = (fit(Axis::Rows), fit(Axis::Columns));
    match given {
        _ if rows + columns == 0.0 => Err(Problem::NoSharedIds {
            metadata: excerpt(metadata.samples(), 3),
            columns: excerpt(&table.columns, 3),
            rows: excerpt(&table.rows, 3),
        }),
        Some(axis) if fit(axis) == 0.0 => Err(Problem::WrongOrientation),
        Some(axis) => Ok(axis),
        // Numbered samples and numbered features can overlap by chance.
        None if rows > 2.0 * columns => Ok(Axis::Rows),
        None if columns > 2.0 * rows => Ok(Axis::Columns),
        None => table.samples_in.ok_or(Problem::AmbiguousOrientation),
    }
}

//! Matching a table with its metadata, by ID and never by position.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;

use ratiomics_core::CountTable;
use ratiomics_phylo::Tree;

use crate::table::RawTable;
use crate::tree::read_tree;
use crate::{Axis, Metadata, Problem, ReadError, ReadOptions, excerpt};

/// The files of a study.
#[derive(Clone, Copy, Debug)]
pub struct Sources<'a> {
    /// The count table.
    pub table: &'a Path,
    /// The sample metadata.
    pub metadata: Option<&'a Path>,
    /// A Newick tree that holds every feature.
    pub tree: Option<&'a Path>,
    /// The metadata columns that the analysis needs. Samples that lack a value in one are dropped.
    pub columns: &'a [&'a str],
}

impl<'a> Sources<'a> {
    /// A table by itself.
    pub fn new(table: &'a Path) -> Self {
        Self { table, metadata: None, tree: None, columns: &[] }
    }
}

/// A study as it was read and joined.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The samples that remain, in the order of the file, with every feature.
    pub table: CountTable,
    /// One row for each of those samples, in the same order.
    pub metadata: Option<Metadata>,
    /// The tree, rooted and pruned to the features.
    pub tree: Option<Tree>,
    /// The samples that were dropped.
    pub dropped: Vec<Dropped>,
    /// What else a reader of the results should know of how the files were read.
    pub notes: Vec<String>,
}

/// A sample that is not part of the [`Dataset`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dropped {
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

/// Reads and joins the files of a study.
pub fn load(sources: &Sources, options: &ReadOptions) -> Result<Dataset, ReadError> {
    let in_table = |problem: Problem| ReadError::new(sources.table, problem);
    let mut notes = Vec::new();
    let raw = RawTable::read(sources.table, options, &mut notes)?;
    let mut metadata = sources.metadata.map(|path| Metadata::read(path, options)).transpose()?;

    let mut samples_in = options.samples_in.unwrap_or(Axis::Columns);
    if let Some(metadata) = &mut metadata {
        let id_column = find_id_column(metadata, &raw);
        if id_column > 0 {
            notes.push(format!(
                "took the sample IDs from metadata column {:?}",
                metadata.columns()[id_column]
            ));
        }
        metadata.identify_by(id_column)?;
        samples_in = find_samples(metadata, &raw, options.samples_in).map_err(in_table)?;
    }
    let table = raw.oriented(samples_in).map_err(|error| in_table(error.into()))?;

    let Matches { samples, rows, dropped } =
        match_samples(&table, metadata.as_ref(), sources.columns)?;
    if samples.is_empty() {
        let shared = dropped.iter().find(|dropped| dropped.reason != DropReason::NotInMetadata);
        let Dropped { sample, reason } = shared.unwrap_or(&dropped[0]).clone();
        return Err(in_table(Problem::NoSampleLeft { sample, reason }));
    }
    let table = if samples.len() == table.samples().len() {
        table
    } else {
        table.select_samples(&samples).map_err(|error| in_table(error.into()))?
    };
    let tree = sources
        .tree
        .map(|path| read_tree(path, table.features(), options, &mut notes))
        .transpose()?;
    Ok(Dataset {
        table,
        tree,
        metadata: metadata.map(|metadata| metadata.select(&rows)),
        dropped,
        notes,
    })
}

#[derive(Default)]
struct Matches {
    /// The table's samples that remain.
    samples: Vec<usize>,
    /// Their rows in the metadata.
    rows: Vec<usize>,
    dropped: Vec<Dropped>,
}

fn match_samples(
    table: &CountTable,
    metadata: Option<&Metadata>,
    needed: &[&str],
) -> Result<Matches, ReadError> {
    let mut row_of: HashMap<&str, usize> =
        metadata.iter().flat_map(|data| data.samples().zip(0..)).collect();
    let columns = metadata.iter().flat_map(|data| needed.iter().map(|name| data.column(name)));
    let columns: Vec<usize> = columns.collect::<Result<_, _>>()?;

    let mut matches = Matches::default();
    for (sample, (id, depth)) in table.samples().iter().zip(table.depths()).enumerate() {
        let row = row_of.remove(id.as_str());
        let unfit = metadata.and_then(|metadata| {
            let Some(row) = row else { return Some(DropReason::NotInMetadata) };
            let gap = columns.iter().find(|&&column| metadata.is_missing(row, column))?;
            Some(DropReason::Missing(metadata.columns()[*gap].clone()))
        });
        match unfit.or((depth == 0.0).then_some(DropReason::Empty)) {
            Some(reason) => matches.dropped.push(Dropped { sample: id.clone(), reason }),
            None => {
                matches.samples.push(sample);
                matches.rows.extend(row);
            }
        }
    }
    let unmatched =
        metadata.iter().flat_map(|data| data.samples()).filter(|id| row_of.contains_key(id));
    matches
        .dropped
        .extend(unmatched.map(|id| Dropped { sample: id.into(), reason: DropReason::NotInTable }));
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
fn find_id_column(metadata: &Metadata, table: &RawTable) -> usize {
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
fn find_samples(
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
        None => Err(Problem::AmbiguousOrientation),
    }
}

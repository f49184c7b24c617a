//! Finding which column of the metadata and which axis of the table hold the same samples.

use std::collections::HashSet;

use crate::ids::{may_name_ids, names_ids, only_count};
use crate::number::is_number;
use crate::raw::RawTable;
use crate::{Axis, DataProblem, DatasetError, Metadata, excerpt};

/// How well a column of the metadata matches one axis of the table.
#[derive(Clone, Copy)]
struct Fit {
    /// The IDs on both sides, as a proportion of those on either.
    overlap: f64,
    /// The same, as a proportion of those on the side that has fewer.
    coverage: f64,
}

/// The IDs along both axes of a table.
pub(crate) struct Axes<'a> {
    table: &'a RawTable,
    rows: HashSet<&'a str>,
    columns: HashSet<&'a str>,
    /// Where the caller says that the samples are.
    given: Option<Axis>,
}

impl<'a> Axes<'a> {
    pub fn new(table: &'a RawTable, given: Option<Axis>) -> Self {
        let [rows, columns] =
            [&table.rows, &table.columns].map(|ids| ids.iter().map(String::as_str).collect());
        Self { table, rows, columns, given }
    }

    /// Whether either axis has this ID.
    pub fn has(&self, id: &str) -> bool {
        self.rows.contains(id) || self.columns.contains(id)
    }

    fn fit(&self, ids: &HashSet<&str>, axis: Axis) -> Fit {
        let own = if axis == Axis::Rows { &self.rows } else { &self.columns };
        let shared = ids.iter().filter(|id| own.contains(*id)).count();
        let of = |count: usize| shared as f64 / count.max(1) as f64;
        Fit { overlap: of(ids.len() + own.len() - shared), coverage: of(ids.len().min(own.len())) }
    }

    fn best_fit(&self, ids: &HashSet<&str>) -> Fit {
        let [rows, columns] =
            [Axis::Rows, Axis::Columns].map(|axis| self.fit(ids, self.given.unwrap_or(axis)));
        if rows.overlap > columns.overlap { rows } else { columns }
    }

    /// Settles the column of the metadata that holds the sample IDs, unless the caller has `chosen` it.
    pub fn identify(
        &self,
        metadata: &mut Metadata,
        chosen: Option<&str>,
        notes: &mut Vec<String>,
    ) -> Result<usize, DatasetError> {
        let column = match chosen {
            Some(name) => metadata.column(name)?,
            None if metadata.has_known_ids => metadata.id_column,
            None => {
                let column =
                    self.find_id_column(metadata).map_err(|problem| metadata.error(0, problem))?;
                if column > 0 {
                    let name = &metadata.columns()[column];
                    notes.push(format!("took the sample IDs from metadata column {name:?}"));
                }
                column
            }
        };
        metadata.identify_by(column)?;
        Ok(column)
    }

    /// The column of the metadata that holds the table's IDs; the first if none does.
    fn find_id_column(&self, metadata: &Metadata) -> Result<usize, DataProblem> {
        let mut candidates = Vec::<Candidate>::new();
        for (column, name) in metadata.columns().iter().enumerate() {
            let ids = HashSet::from_iter(metadata.cells(column));
            let fit = self.best_fit(&ids);
            let is_text = fit.overlap > 0.0 && !ids.iter().all(|id| is_number(id));
            let could_be = match column {
                0 => fit.overlap > 0.0,
                _ if ids.len() < metadata.samples().len() => false,
                _ if is_text || may_name_ids(name) => fit.coverage >= 0.5,
                _ => fit.overlap >= 0.5,
            };
            if !could_be {
                continue;
            }
            let is_named = names_ids(name);
            match candidates
                .iter_mut()
                .find(|other| metadata.cells(other.column).eq(metadata.cells(column)))
            {
                Some(same) => same.is_named |= is_named,
                None => {
                    candidates.push(Candidate { column, overlap: fit.overlap, is_text, is_named })
                }
            }
        }

        let standing = Vec::from_iter(
            candidates.iter().filter(|one| !candidates.iter().any(|other| other.outweighs(one))),
        );
        let name = |column: usize| match &*metadata.columns()[column] {
            "" => format!("column {}", column + 1),
            name => excerpt([name], 1),
        };
        match standing[..] {
            [] if candidates.is_empty() => Ok(0),
            [one]
                if one.column == 0
                    || one.is_text
                    || may_name_ids(&metadata.columns()[one.column]) =>
            {
                Ok(one.column)
            }
            [one] => Err(DataProblem::AmbiguousIdColumn(format!(
                "the numbers in {} match the table best, but may do so by chance",
                name(one.column)
            ))),
            _ => {
                let names = Vec::from_iter(candidates.iter().take(5).map(|one| name(one.column)));
                Err(DataProblem::AmbiguousIdColumn(format!(
                    "{} each match the table",
                    names.join(" and ")
                )))
            }
        }
    }

    /// The axis of the table that holds the samples of the metadata's `column`, which the caller may have chosen.
    pub fn find_samples(
        &self,
        metadata: &Metadata,
        column: usize,
        is_chosen: bool,
    ) -> Result<Axis, DataProblem> {
        let ids = HashSet::from_iter(metadata.cells(column));
        let overlap = |axis| self.fit(&ids, axis).overlap;
        let (rows, columns) = (overlap(Axis::Rows), overlap(Axis::Columns));
        // Numbered rows of the metadata match some of any numbered features.
        let only_numbers_rows =
            only_count(metadata.cells(column)) && !names_ids(&metadata.columns()[column]);
        let is_chance = only_numbers_rows
            && rows < 1.0
            && !is_chosen
            && self.table.samples_in != Some(Axis::Rows);
        match self.given {
            _ if rows + columns == 0.0 => Err(DataProblem::NoSharedIds {
                metadata: excerpt(metadata.cells(column), 3),
                columns: excerpt(&self.table.columns, 3),
                rows: excerpt(&self.table.rows, 3),
            }),
            Some(axis) if overlap(axis) == 0.0 => Err(DataProblem::WrongOrientation),
            Some(axis) => Ok(axis),
            None if rows > 2.0 * columns && is_chance => Err(DataProblem::AmbiguousIdColumn(
                "the first only numbers the rows, and matches some of the table's rows".into(),
            )),
            None if rows > 2.0 * columns => Ok(Axis::Rows),
            None if columns > 2.0 * rows => Ok(Axis::Columns),
            None => self.table.samples_in.ok_or(DataProblem::AmbiguousOrientation),
        }
    }

    /// Whether the metadata shows that a header of numbers, which starts with `corner`, is no row of counts.
    pub fn confirms_header(&self, metadata: &Metadata, corner: &str) -> bool {
        let ids = HashSet::from_iter(metadata.samples());
        !ids.contains(corner) && self.best_fit(&ids).coverage > 0.5
    }
}

/// A column that could hold the sample IDs.
struct Candidate {
    column: usize,
    overlap: f64,
    /// Text does not match by chance, as numbers do.
    is_text: bool,
    /// Whether its name says that it holds IDs.
    is_named: bool,
}

impl Candidate {
    fn outweighs(&self, other: &Self) -> bool {
        let is_surer = self.is_text && !other.is_text
            || self.is_named && !other.is_named && self.is_text == other.is_text;
        self.overlap > 2.0 * other.overlap && (self.is_text || !other.is_text)
            || is_surer
                && (self.overlap >= other.overlap
                    || self.is_text && !other.is_text && !other.is_named)
    }
}

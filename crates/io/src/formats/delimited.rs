//! A table in delimited text or in a workbook.

use ratiomics_core::Matrix;

use super::layout::Layout;
use crate::limits::check_cells;
use crate::number::Numbers;
use crate::raw::{RawTable, bad_count, check_rows};
use crate::sheet::Sheet;
use crate::text::Row;
use crate::values::Values;
use crate::{Part, Problem, ReadError, ReadOptions, Taxonomy};

/// The cells in a batch of rows: enough to be worth another thread, and few enough to stay in cache.
const BATCH_CELLS: usize = 1 << 16;

pub fn read(
    mut sheet: Sheet,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, ReadError> {
    let (path, mut first) = (sheet.rows.path.clone(), Row::default());
    let at = |(line, problem)| ReadError::at(&path, line, problem);
    // MetaPhlAn 2 has a second header.
    while sheet.read(&mut first)? && first.first() == "#SampleID" {}
    if first.extent() == 0 {
        return Err(at((0, Problem::NoTable)));
    }
    let stem = path.file_prefix().unwrap_or_default().to_string_lossy();
    let layout = Layout::new(&sheet.header, &first, &stem, notes)
        .map_err(|problem| at((sheet.header_line, problem)))?;
    sheet.rows_may_be_short = layout.label.is_some();
    let numbers = Numbers::new(options.decimal_mark, sheet.rows.separator);
    let mut body = Body {
        layout,
        options,
        numbers,
        ids: vec![],
        lines: vec![],
        labels: vec![],
        taxonomy: Taxonomy::default(),
    };

    // One batch is split into cells while the one before is turned into numbers.
    let (mut batch, mut next, size) =
        (vec![first], Vec::new(), BATCH_CELLS.div_ceil(sheet.header.len()));
    while !batch.is_empty() {
        let mut added = Ok(());
        let split = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                added = batch
                    .iter()
                    .try_for_each(|row| body.add(row).map_err(|problem| (row.line, problem)))
            });
            sheet.read_batch(&mut next, size)
        });
        added.map_err(at).and(split)?;
        std::mem::swap(&mut batch, &mut next);
    }
    body.finish(notes).map_err(at)
}

/// The rows so far.
struct Body<'a> {
    layout: Layout,
    options: &'a ReadOptions,
    numbers: Numbers,
    ids: Vec<String>,
    lines: Vec<u64>,
    labels: Vec<String>,
    taxonomy: Taxonomy,
}

impl Body<'_> {
    fn add(&mut self, row: &Row) -> Result<(), Problem> {
        let (id, mut columns) = (row.cell(self.layout.id), self.layout.values.as_slice());
        if let Some(label) = self.layout.label.map(|column| row.cell(column)) {
            if self.labels.last().is_none_or(|last| last != label) {
                self.labels.push(label.into());
            }
            if label != self.options.label.as_ref().unwrap_or(&self.labels[0]) {
                return Ok(());
            }
            // Each of mothur's labels has its own number of OTUs, which the third column gives.
            if self.ids.is_empty()
                && self.labels.len() > 1
                && let Ok(count) = row.cell(2).parse()
            {
                self.layout.values.truncate(count);
            }
            columns = &self.layout.values;
        }
        let rows = self.ids.len() + 1;
        check_cells(rows, columns.len())?;
        self.numbers
            .reserve(columns.len())
            .ok_or(Problem::TooLarge { rows, columns: columns.len() })?;
        for (place, column) in columns {
            if !self.numbers.push_digits(row.bytes(*place)) {
                let value = self.numbers.push(row.cell(*place), row.line);
                if !value.is_some_and(|value| value >= 0.0) {
                    return Err(bad_count(id, column, row.cell(*place), value));
                }
            }
        }
        self.taxonomy.add_row(id, row, &self.layout.taxa);
        self.ids.push(id.to_owned());
        self.lines.push(row.line);
        Ok(())
    }

    /// A problem comes with its line, or with 0.
    fn finish(self, notes: &mut Vec<String>) -> Result<RawTable, (u64, Problem)> {
        let Self { layout, options, numbers, ids, lines, labels, taxonomy } = self;
        match &options.label {
            Some(label) => drop(Part::Label.find(label, &labels).map_err(|problem| (0, problem))?),
            None if labels.len() > 1 => {
                return Err((
                    0,
                    Part::Label.choose("the file holds several tables".into(), &labels),
                ));
            }
            None => {}
        }
        let values = Matrix::new(ids.len(), layout.values.len(), numbers.finish()?)
            .map_err(|error| (0, error.into()))?;
        let columns = layout.values.into_iter().map(|(_, id)| id).collect();
        let table = RawTable::new(ids, columns, Values::Dense(values), layout.samples_in)
            .map_err(|problem| (0, problem))?;
        let mut table = RawTable { taxonomy, ..table };
        table.drop_totals(notes);
        check_rows(table.rows.iter().map(String::as_str).zip(lines))?;
        Ok(table)
    }
}

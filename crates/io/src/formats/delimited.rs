//! A table in delimited text or in a workbook.

use ratiomics_core::Matrix;
use ratiomics_dataset::text::{Numbers, bad_count, check_cells, check_rows, is_number, shorten};
use ratiomics_dataset::{DataProblem, RawTable, Taxonomy, Values, excerpt};

use super::layout::Layout;
use crate::row::Row;
use crate::sheet::Sheet;
use crate::{Problem, ReadError, ReadOptions, Selection};

/// `variables` are the columns of the metadata, whose labels the table may repeat in a row.
pub fn read(
    mut sheet: Sheet,
    layout: Layout,
    variables: &[String],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, ReadError> {
    let path = sheet.rows.path.clone();
    let at = |(line, problem)| ReadError::at(&path, line, problem);
    let doubtful_header =
        layout.is_doubtful.then(|| (sheet.header_line, shorten(&sheet.header[0])));
    // Counts repeat, as IDs do not.
    layout.check().map_err(|problem| match doubtful_header.clone() {
        Some((line, corner)) => at((line, DataProblem::NoHeader(corner).into())),
        None => at((sheet.header_line, problem)),
    })?;
    sheet.rows_may_be_short = layout.rows_may_be_short;
    let numbers = Numbers::new(options.dataset.decimal_mark, sheet.rows.separator);
    let mut body = Body {
        layout,
        variables,
        options,
        numbers,
        left_out: vec![],
        ids: vec![],
        lines: vec![],
        labels: vec![],
        taxonomy: Taxonomy::default(),
    };

    // One batch is split into cells while the one before is turned into numbers.
    let (mut batch, mut next) = (Vec::new(), Vec::new());
    sheet.read_batch(&mut batch)?;
    while !batch.is_empty() {
        let mut added = Ok(());
        let split = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                added = batch
                    .iter()
                    .try_for_each(|row| body.add(row).map_err(|problem| (row.line, problem)))
            });
            sheet.read_batch(&mut next)
        });
        added.map_err(at).and(split)?;
        std::mem::swap(&mut batch, &mut next);
    }
    Ok(RawTable { doubtful_header, ..body.finish(notes).map_err(at)? })
}

/// The rows so far.
struct Body<'a> {
    layout: Layout,
    variables: &'a [String],
    options: &'a ReadOptions,
    numbers: Numbers,
    /// The IDs of the rows that describe the samples.
    left_out: Vec<String>,
    ids: Vec<String>,
    lines: Vec<u64>,
    labels: Vec<String>,
    taxonomy: Taxonomy,
}

impl Body<'_> {
    fn add(&mut self, row: &Row) -> Result<(), Problem> {
        let (id, mut columns) = (self.layout.ids.of(row), self.layout.values.as_slice());
        if self.describes_samples(&id, row) {
            self.left_out.push(id.into());
            return Ok(());
        }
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
            .ok_or(DataProblem::TooLarge { rows, columns: columns.len() })?;
        for (place, column) in columns {
            if !self.numbers.push_digits(row.bytes(*place)) {
                let cell = row.cell(*place);
                let cell = if cell.is_empty() && self.layout.empty_is_zero { "0" } else { cell };
                let value = self.numbers.push(cell, row.line);
                if !value.is_some_and(|value| value >= 0.0) {
                    return Err(bad_count(&id, column, cell, value).into());
                }
            }
        }
        self.taxonomy.add_row(&id, |column| row.cell(column), &self.layout.taxa);
        self.ids.push(id.into());
        self.lines.push(row.line);
        Ok(())
    }

    /// MetaPhlAn 2 has a second header, MicrobiomeAnalyst rows of classes, and LEfSe rows of labels.
    fn describes_samples(&self, id: &str, row: &Row) -> bool {
        id == "#SampleID"
            || id.starts_with("#CLASS")
            || !id.is_empty()
                && self.variables.iter().any(|name| name.eq_ignore_ascii_case(id))
                && !self.layout.values.iter().any(|&(place, _)| is_number(row.cell(place)))
    }

    /// A problem comes with its line, or with 0.
    fn finish(self, notes: &mut Vec<String>) -> Result<RawTable, (u64, Problem)> {
        let Self { layout, options, numbers, left_out, ids, lines, labels, taxonomy, .. } = self;
        if !left_out.is_empty() {
            notes.push(format!(
                "left out the rows that describe the samples: {}",
                excerpt(left_out, 5)
            ));
        }
        match &options.label {
            Some(label) => {
                Selection::Label.find(label, &labels).map_err(|problem| (0, problem))?;
            }
            None if labels.len() > 1 => {
                return Err((
                    0,
                    Selection::Label.choose("the file holds several tables".into(), &labels),
                ));
            }
            None => {}
        }
        if ids.is_empty() {
            return Err((0, Problem::NoTable));
        }
        let in_data = |(line, problem): (u64, DataProblem)| (line, Problem::from(problem));
        check_rows(ids.iter().map(String::as_str).zip(lines)).map_err(in_data)?;
        let values =
            Matrix::new(ids.len(), layout.values.len(), numbers.finish().map_err(in_data)?)
                .map_err(|error| (0, error.into()))?;
        let columns = layout.values.into_iter().map(|(_, id)| id).collect();
        let table = RawTable::new(ids, columns, Values::Dense(values), layout.samples_in)
            .map_err(|problem| (0, problem.into()))?;
        Ok(RawTable { taxonomy, is_metaphlan: layout.is_metaphlan, ..table })
    }
}

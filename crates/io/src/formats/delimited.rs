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

pub fn read(
    mut sheet: Sheet,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, ReadError> {
    let (path, mut row) = (sheet.rows.path.clone(), Row::default());
    let fail = |problem: Problem| ReadError::new(&path, problem);
    // MetaPhlAn 2 has a second header.
    while sheet.read(&mut row)? && row.first() == "#SampleID" {}
    if row.extent() == 0 {
        return Err(fail(Problem::NoTable));
    }
    let stem = path.file_prefix().unwrap_or_default().to_string_lossy();
    let layout = Layout::new(&sheet.header, &row, &stem, notes)
        .map_err(|problem| sheet.error(sheet.header_line, problem))?;

    let mut numbers = Numbers::new(options.decimal_mark, sheet.rows.separator);
    let (mut ids, mut lines, mut labels, mut taxonomy) =
        (Vec::new(), Vec::new(), Vec::<String>::new(), Taxonomy::default());
    loop {
        let label = layout.label.map(|column| row.cell(column));
        labels.extend(
            label.filter(|label| !labels.iter().any(|seen| seen == label)).map(String::from),
        );
        if label.is_none_or(|label| label == options.label.as_ref().unwrap_or(&labels[0])) {
            let (id, (rows, columns)) = (row.cell(layout.id), (ids.len() + 1, layout.values.len()));
            check_cells(rows, columns)
                .and(numbers.reserve(columns).ok_or(Problem::TooLarge { rows, columns }))
                .map_err(fail)?;
            for (place, column) in &layout.values {
                let value = numbers.push(row.cell(*place), row.line);
                if !value.is_some_and(|value| value >= 0.0) {
                    return Err(
                        sheet.error(row.line, bad_count(id, column, row.cell(*place), value))
                    );
                }
            }
            taxonomy.add_row(id, &row, &layout.taxa);
            ids.push(id.to_owned());
            lines.push(row.line);
        }
        if !sheet.read(&mut row)? {
            break;
        }
    }
    match &options.label {
        Some(label) => drop(Part::Label.find(label, &labels).map_err(fail)?),
        None if labels.len() > 1 => {
            return Err(fail(Part::Label.choose("the file holds several tables".into(), &labels)));
        }
        None => {}
    }

    let values = numbers.finish().map_err(|(line, problem)| sheet.error(line, problem))?;
    let values =
        Matrix::new(ids.len(), layout.values.len(), values).map_err(|error| fail(error.into()))?;
    let columns = layout.values.into_iter().map(|(_, id)| id).collect();
    let mut table = RawTable {
        taxonomy,
        ..RawTable::new(ids, columns, Values::Dense(values), layout.samples_in).map_err(fail)?
    };
    table.drop_totals(notes);
    check_rows(table.rows.iter().map(String::as_str).zip(lines))
        .map_err(|(line, problem)| sheet.error(line, problem))?;
    Ok(table)
}

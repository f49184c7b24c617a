//! A file of lineages or gene symbols.

use std::collections::HashSet;

use ratiomics_dataset::text::{Record, TaxonColumns, is_lineage};
use ratiomics_dataset::{RawTable, TaxonomyTable, excerpt};

use crate::error::origin;
use crate::row::Row;
use crate::sheet::Sheet;
use crate::text::Rows;
use crate::{Problem, ReadError};

/// The first rows stay in any case, to show in an error what the IDs look like.
const EXAMPLES: usize = 3;

/// A reference database is large, so only the rows whose IDs are in `table` are kept.
pub(crate) fn read(
    rows: Rows,
    table: &RawTable,
    notes: &mut Vec<String>,
) -> Result<TaxonomyTable, ReadError> {
    let mut sheet = Sheet::new(rows, notes)?;
    let (id_column, columns) = find_columns(&mut sheet)?;
    let wanted =
        HashSet::<_>::from_iter(table.rows.iter().chain(&table.columns).map(String::as_str));
    let (mut row, mut rows) = (Row::default(), Vec::new());
    while sheet.read(&mut row)? {
        if rows.len() < EXAMPLES || wanted.contains(row.cell(id_column)) {
            rows.push(Record::new(row.line, row.cells()));
        }
    }
    Ok(TaxonomyTable { origin: origin(&sheet.rows.path), rows, id_column, columns })
}

/// The column of the IDs, and those that describe them.
fn find_columns(sheet: &mut Sheet) -> Result<(usize, TaxonColumns), ReadError> {
    let mut columns = TaxonColumns::default();
    let later = sheet.header.iter().enumerate().skip(1);
    if later.filter(|(column, name)| columns.offer(*column, name)).count() > 0 {
        return Ok((0, columns));
    }
    if sheet.header.len() > 1 && columns.offer(0, &sheet.header[0]) {
        return Ok((1, columns));
    }
    // Reference databases have no header. Nor has SINTAX, whose last lineage is the one cut at its threshold.
    let lineage = sheet.header.iter().rposition(|cell| is_lineage(cell));
    columns.lineage = lineage.filter(|&column| column > 0);
    if columns.lineage.is_none() {
        let problem = Problem::NoTaxonColumn(excerpt(&sheet.header, 10));
        return Err(sheet.error(sheet.header_line, problem));
    }
    sheet.header_is_a_row();
    Ok((0, columns))
}

//! A file of lineages or gene symbols.

use std::collections::HashSet;

use crate::ids::check_rows;
use crate::lineage::is_lineage;
use crate::row::Row;
use crate::sheet::Sheet;
use crate::taxonomy::TaxonColumns;
use crate::text::Rows;
use crate::{Problem, ReadError, Taxonomy, excerpt};

/// Reads one row for each ID, and keeps what it says of `features`.
pub(crate) fn read(
    rows: Rows,
    features: &[String],
    notes: &mut Vec<String>,
) -> Result<Taxonomy, ReadError> {
    let mut sheet = Sheet::new(rows, notes)?;
    let (id_column, columns) = find_columns(&mut sheet)?;
    let (mut taxonomy, mut ids) = (Taxonomy::default(), Vec::new());
    let (wanted, mut row) =
        (HashSet::<_>::from_iter(features.iter().map(String::as_str)), Row::default());
    while sheet.read(&mut row)? {
        let id = row.cell(id_column);
        if wanted.contains(id) {
            taxonomy.add_row(id, &row, &columns);
        }
        ids.push((id.to_owned(), row.line));
    }
    let found = Vec::from_iter(
        ids.iter().map(|(id, line)| (id.as_str(), *line)).filter(|(id, _)| wanted.contains(id)),
    );
    check_rows(found.iter().copied()).map_err(|(line, problem)| sheet.error(line, problem))?;
    if found.is_empty() {
        let (own, table) = (excerpt(ids.iter().map(|(id, _)| id), 3), excerpt(features, 3));
        return Err(sheet.error(0, Problem::NoSharedFeatures { own, table }));
    }
    if found.len() < features.len() {
        notes.push(format!(
            "the taxonomy has only {} of the {} features; the rest count as unclassified",
            found.len(),
            features.len()
        ));
    }
    Ok(taxonomy)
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

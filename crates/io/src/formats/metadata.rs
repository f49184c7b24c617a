//! A file of sample metadata, plain or in QIIME 2's format.

use ratiomics_dataset::text::Record;
use ratiomics_dataset::{Metadata, VariableKind};

use crate::error::origin;
use crate::header::Corner;
use crate::limits::MOST_METADATA_CELLS;
use crate::row::Row;
use crate::sheet::Sheet;
use crate::text::Rows;
use crate::{Problem, ReadError, ReadOptions};

/// The names that QIIME 2 allows above sample IDs, in lower case.
const QIIME_IDS: [&str; 7] =
    ["id", "sampleid", "sample id", "sample-id", "#sampleid", "#sample id", "sample_name"];

pub(crate) fn read(
    rows: Rows,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Metadata, ReadError> {
    let mut sheet = Sheet::new(rows, notes)?;
    if sheet.corner == Corner::Unclear && options.dataset.id_column.is_none() {
        return Err(sheet.error(sheet.header_line, Problem::ShortHeader(sheet.header[0].clone())));
    }
    // QIIME 2 pads short rows.
    sheet.rows_may_be_short =
        sheet.rows.separator == b'\t' && QIIME_IDS.contains(&&*sheet.header[0].to_lowercase());

    let (mut row, mut rows) = (Row::default(), Vec::new());
    while sheet.read(&mut row)? {
        rows.push(Record::new(row.line, row.cells().take(sheet.header.len())));
        if rows.len().saturating_mul(sheet.header.len()) > MOST_METADATA_CELLS {
            let (most, remedy) = (MOST_METADATA_CELLS as u64, "check that this is the right file");
            return Err(sheet.error(
                0,
                Problem::OverLimit { what: "the metadata", most, unit: "cells", remedy },
            ));
        }
    }
    let mut metadata =
        Metadata::of_records(&origin(&sheet.rows.path), sheet.header, rows, sheet.rows.separator);
    sheet.directives.iter().for_each(|directive| obey(directive, &mut metadata));
    Ok(metadata)
}

/// QIIME 2 calls every column of numbers numeric by itself, so that says nothing and is passed over.
fn obey(directive: &Row, metadata: &mut Metadata) {
    let name = directive.first().split_whitespace().next().unwrap_or_default();
    for column in 1..metadata.columns().len() {
        match (name, &*directive.cell(column).to_lowercase()) {
            ("#q2:types", "categorical") => metadata.declare(column, VariableKind::Categorical),
            ("#q2:missing", "blank" | "no-missing") => metadata.declare_no_missing_codes(column),
            _ => {}
        }
    }
}

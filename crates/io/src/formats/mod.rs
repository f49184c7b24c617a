//! The formats of count tables, told apart by their content.

mod biom;
mod delimited;
#[cfg(feature = "hdf5")]
mod hdf5;
mod layout;
mod matrix_market;

use std::path::Path;

use crate::raw::RawTable;
use crate::sheet::Sheet;
use crate::source::{Content, open};
use crate::text::Rows;
use crate::{Part, Problem, ReadError, ReadOptions};

/// What a QIIME 2 artifact calls a table, or a matrix of distances.
const IN_ARTIFACT: [&str; 2] = ["feature-table.biom", "distance-matrix.tsv"];

const NO_LAYERS: Problem = Problem::Foreign("not an AnnData file, so it has no layers; name none");

/// Reads a table, and adds to `notes` what of the file it leaves out.
pub(crate) fn read_table(
    path: &Path,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, ReadError> {
    if path.is_dir() {
        return read_table(&matrix_market::find_in(path)?, options, notes);
    }
    let fail = |problem: Problem| ReadError::new(path, problem);
    let content = match open(path, &IN_ARTIFACT, options).map_err(fail)? {
        Content::Text(_) | Content::Workbook(_) if options.layer.is_some() => {
            return Err(fail(NO_LAYERS));
        }
        Content::Text(mut text) => {
            let start = text.fill_buf().map_err(|error| fail(error.into()))?.trim_ascii_start();
            if start.starts_with(b"{") {
                return biom::read(text, path).map_err(fail);
            }
            if start.starts_with(b"%%") {
                return matrix_market::read(text, path, options, notes);
            }
            Content::Text(text)
        }
        #[cfg(feature = "hdf5")]
        Content::Hdf5(file) => return hdf5::read(file.path(), path, options, notes).map_err(fail),
        other => other,
    };
    let rows = Rows::of(content, path, (options.sheet.as_deref(), Part::Sheet))?;
    let sheets = rows.sheets().to_vec();
    let table = Sheet::new(rows).and_then(|sheet| delimited::read(sheet, options, notes));
    table.map_err(|error| {
        if options.sheet.is_none() { error.among_sheets(Part::Sheet, &sheets) } else { error }
    })
}

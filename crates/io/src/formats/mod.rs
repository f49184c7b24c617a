//! The formats of a study's files, told apart by their content.

mod biom;
mod delimited;
#[cfg(feature = "hdf5")]
mod hdf5;
mod layout;
mod matrix_market;
mod metadata;
mod mothur;
mod newick;
mod phylip;
mod plain;
mod taxonomy;
mod tools;

use std::io::{BufRead, Cursor, Read};
use std::path::Path;

use ratiomics_dataset::{Metadata, RawTable, RawTree, TaxonomyTable};

use self::layout::{Header, Layout};
use crate::error::origin;
use crate::sheet::Sheet;
use crate::source::{Content, open, read_text, whole_text};
use crate::text::Rows;
use crate::{Input, Problem, ReadError, ReadOptions, Selection};

/// What a QIIME 2 artifact calls a table, and a matrix of distances.
const TABLE: &str = "feature-table.biom";
const DISTANCES: &str = "distance-matrix.tsv";

/// Reads a table, and adds to `notes` what of the file it leaves out. `variables` are the columns of
/// the metadata, which the table may repeat.
pub(crate) fn read_table(
    input: Input,
    variables: &[String],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, ReadError> {
    let path = &input.path.clone();
    if input.stream.is_none() && path.is_dir() {
        return read_table(matrix_market::find_in(path)?.into(), variables, options, notes);
    }
    let fail = |problem: Problem| ReadError::new(path, problem);
    // Distances are read too, so that the refusal can say what they are.
    let content = match open(input, &[TABLE, DISTANCES], options).map_err(fail)? {
        Content::Text(_) | Content::Workbook(_) if options.layer.is_some() => {
            return Err(fail(Problem::NO_LAYERS));
        }
        Content::Text(text) => match peek(text).map_err(fail)? {
            (start, text) if start.starts_with(b"{") => {
                return biom::read(text, path).map_err(fail);
            }
            (start, text) if start.starts_with(b"%%") => {
                return matrix_market::read(text, path, options, notes);
            }
            (_, text) => Content::Text(text),
        },
        #[cfg(feature = "hdf5")]
        Content::Hdf5(file) => return hdf5::read(file.path(), path, options, notes).map_err(fail),
        other => other,
    };
    read_sheet(content, path, (options.sheet.as_deref(), Selection::Sheet), |rows| {
        let sheet = Sheet::new(rows, notes)?;
        if mothur::is_compressed(&sheet) {
            return mothur::read_compressed(sheet);
        }
        let header = Header::new(&sheet, variables);
        let layout = tools::layout(&header, notes).unwrap_or_else(|| plain::layout(&header, notes));
        let layout = layout.map_err(|problem| sheet.error(sheet.header_line, problem))?;
        delimited::read(sheet, layout, variables, options, notes)
    })
}

/// Reads a labelled square of distances, or PHYLIP's format.
pub(crate) fn read_distances(
    input: Input,
    _variables: &[String],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, ReadError> {
    let path = &input.path.clone();
    let fail = |problem: Problem| ReadError::new(path, problem);
    let content = match open(input, &[DISTANCES], options).map_err(fail)? {
        Content::Text(text) => match peek(text).map_err(fail)? {
            (start, text) if phylip::starts(&start) => {
                return whole_text(text).and_then(|text| phylip::read(&text)).map_err(fail);
            }
            (_, text) => Content::Text(text),
        },
        other => other,
    };
    read_sheet(content, path, (options.sheet.as_deref(), Selection::Sheet), |rows| {
        let sheet = Sheet::new(rows, notes)?;
        let layout = Layout::new(0, Header::new(&sheet, &[]).columns_from(1));
        delimited::read(sheet, layout, &[], options, notes)
    })
}

pub(crate) fn read_metadata(
    input: Input,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Metadata, ReadError> {
    let path = &input.path.clone();
    let content =
        open(input, &["metadata.tsv"], options).map_err(|problem| ReadError::new(path, problem))?;
    let sheet = (options.metadata_sheet.as_deref(), Selection::MetadataSheet);
    read_sheet(content, path, sheet, |rows| metadata::read(rows, options, notes))
}

pub(crate) fn read_tree(input: Input, options: &ReadOptions) -> Result<RawTree, ReadError> {
    let path = &input.path.clone();
    read_text(input, &["tree.nwk"], options)
        .and_then(|text| newick::read(&text, origin(path)))
        .map_err(|problem| ReadError::new(path, problem))
}

/// Reads what a file of lineages or gene symbols may say of the features of `table`.
pub(crate) fn read_taxonomy(
    input: Input,
    table: &RawTable,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<TaxonomyTable, ReadError> {
    let path = &input.path.clone();
    let content =
        open(input, &["taxonomy.tsv"], options).map_err(|problem| ReadError::new(path, problem))?;
    taxonomy::read(Rows::new(content, path, (None, Selection::Sheet))?, table, notes)
}

/// Reads text, or the `wanted` sheet of a workbook. If none was named, an error lists the others.
fn read_sheet<T>(
    content: Content,
    path: &Path,
    (wanted, selection): (Option<&str>, Selection),
    read: impl FnOnce(Rows) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    let rows = Rows::new(content, path, (wanted, selection))?;
    let sheets = if wanted.is_none() { rows.sheets().to_vec() } else { Vec::new() };
    read(rows).map_err(|error| error.among_sheets(selection, &sheets))
}

/// The first bytes after any white space, and the whole text again.
fn peek(mut text: Box<dyn BufRead>) -> Result<(Vec<u8>, Box<dyn BufRead>), Problem> {
    let mut start = Vec::new();
    text.by_ref().take(1024).read_to_end(&mut start)?;
    Ok((start.trim_ascii_start().to_vec(), Box::new(Cursor::new(start).chain(text))))
}

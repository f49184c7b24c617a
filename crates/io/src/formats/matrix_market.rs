//! A MatrixMarket file with the lists of features and barcodes that 10x puts beside it.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use ratiomics_dataset::{Axis, RawTable, Values};

use crate::limits::MOST_ROW_BYTES;
use crate::source::read_text;
use crate::{Problem, ReadError, ReadOptions};

const MATRIX: &str = "matrix.mtx";

/// The first of `names` that is in `folder`, gzipped or not.
fn find(folder: &Path, prefix: &str, names: &[&str]) -> Result<PathBuf, ReadError> {
    let mut paths = names
        .iter()
        .flat_map(|name| [".gz", ""].map(|end| folder.join(format!("{prefix}{name}{end}"))));
    paths.find(|path| path.is_file()).ok_or_else(|| {
        ReadError::new(folder, Problem::MissingFile(format!("{prefix}{}", names[0])))
    })
}

pub fn find_in(folder: &Path) -> Result<PathBuf, ReadError> {
    find(folder, "", &[MATRIX])
}

pub fn read(
    text: impl BufRead,
    path: &Path,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, ReadError> {
    // GEO puts the name of the sample before that of each file.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (folder, prefix) =
        (path.parent().unwrap_or(path), name.split_once(MATRIX).map_or("", |(prefix, _)| prefix));
    let list = |names| {
        let path = find(folder, prefix, names)?;
        let text = read_text((&path).into(), &[], options)
            .map_err(|problem| ReadError::new(&path, problem))?;
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        Ok::<_, ReadError>(Vec::from_iter(
            lines.map(|line| Vec::from_iter(line.split('\t').map(|cell| cell.trim().to_owned()))),
        ))
    };
    let (features, barcodes) = (list(&["features.tsv", "genes.tsv"])?, list(&["barcodes.tsv"])?);
    let column = |rows: &[Vec<String>], place: usize| {
        Vec::from_iter(rows.iter().filter_map(|row| row.get(place).cloned()))
    };

    let values = entries(text, (features.len(), barcodes.len()))
        .map_err(|(line, problem)| ReadError::at(path, line, problem))?;
    let table =
        RawTable::checked(column(&features, 0), column(&barcodes, 0), values, Axis::Columns);
    Ok(with_genes_only(
        table.map_err(|problem| ReadError::new(path, problem))?,
        &column(&features, 1),
        &column(&features, 2),
        notes,
    ))
}

/// Names the features of a 10x table. Antibodies and guides come from other libraries, so their
/// counts are not parts of one whole with the genes'.
pub fn with_genes_only(
    mut table: RawTable,
    symbols: &[String],
    kinds: &[String],
    notes: &mut Vec<String>,
) -> RawTable {
    let axis = if table.samples_in == Some(Axis::Rows) { Axis::Columns } else { Axis::Rows };
    if symbols.len() == table.rows.len() {
        table
            .rows
            .iter()
            .zip(symbols)
            .for_each(|(id, symbol)| table.taxonomy.add_symbol(id, symbol));
    }
    let is_gene = |feature: usize| kinds[feature] == "Gene Expression";
    let genes = (0..kinds.len()).filter(|&feature| is_gene(feature)).count();
    if kinds.len() == table.ids(axis).len() && (1..kinds.len()).contains(&genes) {
        notes.push(format!(
            "kept the {genes} genes, and left out {} features of other kinds",
            kinds.len() - genes
        ));
        table.retain(axis, is_gene);
    }
    table
}

/// Whether the first line announces an array, which lists every cell, column by column. Nothing if it
/// announces no matrix of counts.
fn is_array(banner: &str) -> Option<bool> {
    match Vec::from_iter(banner.to_lowercase().split_whitespace().take(6))[..] {
        [
            "%%matrixmarket",
            "matrix",
            format @ ("coordinate" | "array"),
            "integer" | "real" | "unsigned-integer",
            "general",
        ] => Some(format == "array"),
        _ => None,
    }
}

/// The matrix, whose header must agree with the `shape` of the lists. No size in the header is used
/// to set memory aside.
fn entries(mut text: impl BufRead, shape: (usize, usize)) -> Result<Values, (u64, Problem)> {
    let (mut values, mut line, mut number) =
        (Values::Sparse { shape, entries: Vec::new() }, String::new(), 0);
    let (mut is_dense, mut declared, mut found) = (false, None, 0_u64);
    let (height, width) = (shape.0 as u64, shape.1 as u64);
    loop {
        line.clear();
        number += 1;
        let flawed = |cause: &str| (number, Problem::damaged("MatrixMarket", cause));
        let length = text.by_ref().take(MOST_ROW_BYTES).read_line(&mut line);
        match (length.map_err(|error| (number, error.into()))? as u64, declared) {
            (0, Some(count)) if count == found => return Ok(values),
            (0, Some(count)) => {
                return Err(flawed(&format!("it declares {count} entries, but holds {found}")));
            }
            (0, None) => return Err(flawed("it ends before its sizes")),
            (MOST_ROW_BYTES, _) => {
                return Err((number, Problem::long_row(MOST_ROW_BYTES, "bytes")));
            }
            _ => {}
        }
        if number == 1 {
            is_dense = is_array(&line).ok_or_else(|| {
                flawed("only a general matrix of integers or reals can hold counts")
            })?;
        }
        let mut words = line.split_ascii_whitespace();
        let Some(first) = words.next().filter(|word| !word.starts_with('%')) else { continue };
        let whole = |word: &str| word.parse::<u64>().map_err(|_| flawed("expected a whole number"));
        let (row, column, value) =
            match (is_dense, declared, [words.next(), words.next(), words.next()]) {
                (false, Some(_), [Some(column), Some(value), None]) => {
                    (whole(first)?.wrapping_sub(1), whole(column)?.wrapping_sub(1), value)
                }
                (true, Some(_), [None, ..]) => {
                    (found % height.max(1), found / height.max(1), first)
                }
                (_, None, [Some(columns), count, None]) if count.is_none() == is_dense => {
                    let size = (whole(first)?, whole(columns)?);
                    if size != (height, width) {
                        return Err((
                            number,
                            Problem::ListsDisagree { declared: size, listed: shape },
                        ));
                    }
                    declared = Some(count.map_or(Ok(height * width), whole)?);
                    continue;
                }
                _ => return Err(flawed("the line has too few or too many numbers")),
            };
        let value = value.parse().map_err(|_| flawed("the value is not a number"))?;
        values.push(row, column, value).map_err(|problem| (number, problem.into()))?;
        found += 1;
    }
}

//! A MatrixMarket file with the lists of features and barcodes that 10x puts beside it.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use crate::raw::RawTable;
use crate::source::read_text;
use crate::values::Values;
use crate::{Axis, Problem, ReadError, ReadOptions};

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
        let text =
            read_text(&path, &[], options).map_err(|problem| ReadError::new(&path, problem))?;
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        Ok(Vec::from_iter(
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
    if symbols.len() == table.rows.len() {
        table
            .rows
            .iter()
            .zip(symbols)
            .for_each(|(id, symbol)| table.taxonomy.add_symbol(id, symbol));
    }
    let is_gene = |feature: usize| kinds[feature] == "Gene Expression";
    let genes = (0..kinds.len()).filter(|&feature| is_gene(feature)).count();
    if kinds.len() == table.rows.len() && (1..kinds.len()).contains(&genes) {
        notes.push(format!(
            "kept the {genes} genes, and left out {} features of other kinds",
            kinds.len() - genes
        ));
        table.retain(Axis::Rows, is_gene);
    }
    table
}

/// The matrix, whose header must agree with the `shape` of the lists. No size in the header is used
/// to set memory aside.
fn entries(mut text: impl BufRead, shape: (usize, usize)) -> Result<Values, (u64, Problem)> {
    let (mut values, mut line, mut number) =
        (Values::Sparse { shape, entries: Vec::new() }, String::new(), 0);
    let (mut declared, mut found) = (None, 0_u64);
    loop {
        line.clear();
        number += 1;
        let flawed = |cause: &str| (number, Problem::damaged("MatrixMarket", cause));
        if text.read_line(&mut line).map_err(|error| (number, error.into()))? == 0 {
            return match declared {
                Some(count) if count == found => Ok(values),
                Some(count) => {
                    Err(flawed(&format!("it declares {count} entries, but holds {found}")))
                }
                None => Err(flawed("it ends before its sizes")),
            };
        }
        let mut words = line.split_ascii_whitespace();
        if number == 1 {
            let banner = line.to_lowercase();
            if !matches!(
                Vec::from_iter(banner.split_whitespace())[..],
                [
                    "%%matrixmarket",
                    "matrix",
                    "coordinate",
                    "integer" | "real" | "unsigned-integer",
                    "general"
                ]
            ) {
                return Err(flawed(
                    "only a general coordinate matrix of integers or reals can hold counts",
                ));
            }
        }
        let Some(first) = words.next().filter(|word| !word.starts_with('%')) else { continue };
        let (Ok(row), Some(Ok(column)), Some(last), None) =
            (first.parse::<u64>(), words.next().map(str::parse::<u64>), words.next(), words.next())
        else {
            return Err(flawed("expected a row, a column and a number"));
        };
        if declared.is_none() {
            if (row, column) != (shape.0 as u64, shape.1 as u64) {
                return Err((
                    number,
                    Problem::ListsDisagree { declared: (row, column), listed: shape },
                ));
            }
            declared = Some(
                last.parse::<u64>()
                    .map_err(|_| flawed("the number of entries is not a whole number"))?,
            );
            continue;
        }
        let value = last.parse().map_err(|_| flawed("the value is not a number"))?;
        values
            .push(row.wrapping_sub(1), column.wrapping_sub(1), value)
            .map_err(|problem| (number, problem))?;
        found += 1;
    }
}

//! BIOM 1, which is JSON.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use ratiomics_core::DataError;
use ratiomics_dataset::{Axis, Metadata, RawTable, Taxonomy, Values};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Problem;
use crate::error::origin;

#[derive(Deserialize)]
struct Biom {
    rows: Vec<Item>,
    columns: Vec<Item>,
    shape: (usize, usize),
    matrix_type: MatrixType,
    data: Vec<Box<[f64]>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum MatrixType {
    Sparse,
    Dense,
}

#[derive(Deserialize)]
struct Item {
    id: Value,
    #[serde(default)]
    metadata: Value,
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Array(steps) => Vec::from_iter(steps.iter().map(text)).join(";"),
        other => other.to_string(),
    }
}

/// Each field of the items' metadata, with a cell for every item.
fn fields(items: &[Item]) -> Vec<(String, Vec<String>)> {
    let names = items.iter().filter_map(|item| item.metadata.as_object()).flat_map(Map::keys);
    let field = |name: &String| {
        (name.clone(), items.iter().map(|item| text(&item.metadata[name])).collect())
    };
    BTreeSet::from_iter(names).into_iter().map(field).collect()
}

/// Python writes a missing value as a bare `NaN`, which JSON does not have. It becomes an empty text.
fn blank_nans(json: &mut [u8]) {
    let (mut place, mut is_quoted) = (0, false);
    while place < json.len() {
        match json[place] {
            b'"' => is_quoted = !is_quoted,
            b'\\' => place += 1,
            b'N' if !is_quoted && json[place..].starts_with(b"NaN") => {
                json[place..place + 3].copy_from_slice(b" \"\"");
            }
            _ => {}
        }
        place += 1;
    }
}

fn parse(mut source: impl Read) -> Result<Biom, Problem> {
    let mut json = Vec::new();
    source.read_to_end(&mut json)?;
    blank_nans(&mut json);
    serde_json::from_slice(&json).map_err(|error| Problem::damaged("BIOM", error))
}

pub fn read(json: impl Read, path: &Path) -> Result<RawTable, Problem> {
    let biom = parse(json)?;
    let mut values = Values::sparse(biom.shape, [])?;
    if matches!(biom.matrix_type, MatrixType::Dense) {
        DataError::check_shape("rows of data", biom.shape.0, biom.data.len())?;
    }
    for (row, cells) in (0..).zip(&biom.data) {
        match (&biom.matrix_type, &cells[..]) {
            (MatrixType::Dense, _) => {
                DataError::check_shape("values in each row", biom.shape.1, cells.len())?;
                (0..)
                    .zip(cells)
                    .try_for_each(|(column, &value)| values.push(row, column, value))?;
            }
            (_, &[row, column, value])
                if [row, column].iter().all(|&index| index as u64 as f64 == index) =>
            {
                values.push(row as u64, column as u64, value)?;
            }
            _ => {
                return Err(Problem::damaged(
                    "BIOM",
                    format!("entry {} is not a row, a column and a value", row + 1),
                ));
            }
        }
    }

    let ids = |items: &[Item]| items.iter().map(|item| text(&item.id)).collect();
    let mut table = RawTable::checked(ids(&biom.rows), ids(&biom.columns), values, Axis::Columns)?;
    table.taxonomy = Taxonomy::from_fields(&table.rows, &fields(&biom.rows));
    // R's biomformat writes the bare list.
    for (id, item) in table.rows.iter().zip(&biom.rows).filter(|(_, item)| item.metadata.is_array())
    {
        table.taxonomy.add_lineage(id, &text(&item.metadata));
    }
    table.metadata = Metadata::embedded(&origin(path), &table.columns, fields(&biom.columns));
    Ok(table)
}

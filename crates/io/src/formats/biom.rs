//! BIOM 1, which is JSON.

use std::collections::BTreeSet;
use std::io::BufRead;
use std::path::Path;

use ratiomics_core::DataError;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::raw::RawTable;
use crate::values::Values;
use crate::{Axis, Metadata, Problem, Rank};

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

pub fn read(json: impl BufRead, path: &Path) -> Result<RawTable, Problem> {
    let biom: Biom = serde_json::from_reader(json).map_err(|error| match error.is_io() {
        true => std::io::Error::from(error).into(),
        false => Problem::damaged("BIOM", error),
    })?;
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
    for (id, item) in table.rows.iter().zip(&biom.rows) {
        let fields = || item.metadata.as_object().into_iter().flatten();
        let lineage = fields()
            .find(|(key, _)| key.eq_ignore_ascii_case("taxonomy"))
            .map(|(_, value)| text(value));
        let at = |rank| {
            fields().find(|(key, _)| Rank::named(key) == Some(rank)).map(|(_, value)| text(value))
        };
        let ranks = Rank::ALL.map(at);
        let of_ranks = || {
            ranks
                .iter()
                .any(Option::is_some)
                .then(|| ranks.clone().map(Option::unwrap_or_default).join(";"))
        };
        // R's biomformat writes the bare list.
        let lineage = lineage
            .or_else(of_ranks)
            .or_else(|| item.metadata.is_array().then(|| text(&item.metadata)));
        lineage.inspect(|lineage| table.taxonomy.add_lineage(id, lineage));
    }
    let names = BTreeSet::from_iter(
        biom.columns.iter().filter_map(|item| item.metadata.as_object()).flat_map(Map::keys),
    );
    let column = |name: &String| {
        (name.clone(), biom.columns.iter().map(|item| text(&item.metadata[name])).collect())
    };
    table.metadata =
        Metadata::embedded(path, &table.columns, names.into_iter().map(column).collect());
    Ok(table)
}

//! AnnData's .h5ad.

use std::path::Path;

use ratiomics_core::{DataError, Matrix};
use ratiomics_dataset::{Axis, DataProblem, Metadata, RawTable, Taxonomy, Values, VariableKind};

use super::file::File;
use crate::error::origin;
use crate::formats::matrix_market::with_genes_only;
use crate::{Problem, ReadOptions, Selection};

/// HDF5 stores a name with slashes as nested groups, which can also be made to contain themselves.
const MOST_SLASHES: usize = 3;

pub fn read(
    file: &File,
    path: &Path,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, Problem> {
    let exists = |name: &str| file.is_dataset(name) || !file.members(name).is_empty();
    let mut layers = Vec::from_iter(
        [("X", "X"), ("raw", "raw/X")]
            .into_iter()
            .filter(|(_, place)| exists(place))
            .map(|(name, _)| name.to_string()),
    );
    layers.extend(file.members("layers"));
    let (layer, mut table) = match &options.layer {
        Some(wanted) => Selection::Layer
            .find(wanted, &layers)
            .and_then(|layer| Ok((layer.as_str(), read_layer(file, layer)?)))?,
        None => find_counts(file, &layers, notes)?,
    };

    let var = frame(file, var_of(layer));
    table.taxonomy = Taxonomy::from_fields(&table.columns, &var);
    if let Some((_, kinds)) = var.iter().find(|(name, _)| name == "feature_types") {
        table = with_genes_only(table, &[], kinds, notes);
    }
    table.metadata = Metadata::embedded(&origin(path), &table.rows, frame(file, "obs"));
    if let Some(metadata) = &mut table.metadata {
        // Clusters and batches are often numbered.
        let has_categories = |name: &String| {
            [format!("obs/{name}/codes"), format!("obs/__categories/{name}")]
                .iter()
                .any(|place| file.is_dataset(place))
        };
        for column in 0..metadata.columns().len() {
            if has_categories(&metadata.columns()[column]) {
                metadata.declare(column, VariableKind::Categorical);
            }
        }
    }
    Ok(table)
}

/// X is often normalised and logged, with the counts set aside. Taking it for abundances would be
/// silently wrong.
fn find_counts<'a>(
    file: &File,
    layers: &'a [String],
    notes: &mut Vec<String>,
) -> Result<(&'a str, RawTable), Problem> {
    let usual =
        ["X", "counts", "raw_counts", "raw"].map(|name| layers.iter().find(|layer| *layer == name));
    for layer in usual.into_iter().flatten() {
        match read_layer(file, layer) {
            Ok(table) if table.values.totals().holds_counts => {
                notes.extend(
                    (layer != "X").then(|| {
                        format!("X does not hold counts, so they were taken from {layer:?}")
                    }),
                );
                return Ok((layer, table));
            }
            Ok(_)
            | Err(Problem::Data(
                DataProblem::NegativeCount { .. }
                | DataProblem::MissingCount { .. }
                | DataProblem::NotACount { .. },
            )) => {}
            Err(problem) => return Err(problem),
        }
    }
    Err(Selection::Layer.choose(
        "X does not hold counts, and may hold logarithms, which no method takes".into(),
        layers,
    ))
}

fn var_of(layer: &str) -> &'static str {
    if layer == "raw" { "raw/var" } else { "var" }
}

fn read_layer(file: &File, layer: &str) -> Result<RawTable, Problem> {
    let (samples, features) = (index(file, "obs")?, index(file, var_of(layer))?);
    let (rows, columns) = (samples.len(), features.len());
    let name = match layer {
        "X" => "X".into(),
        "raw" => "raw/X".into(),
        _ => format!("layers/{layer}"),
    };
    let values = match file.text_attribute(&name, "encoding-type").as_deref() {
        Some("csr_matrix") => file.compressed_rows(&name, (rows, columns))?,
        Some("csc_matrix") => file.compressed_rows(&name, (columns, rows))?.transposed(),
        _ => {
            DataError::check_shape(
                "rows",
                rows,
                file.shape(&name)?.first().map_or(0, |&rows| rows as usize),
            )?;
            Values::Dense(Matrix::new(rows, columns, file.numbers(&name)?)?)
        }
    };
    Ok(RawTable::checked(samples, features, values, Axis::Rows)?)
}

fn index_name(file: &File, frame: &str) -> String {
    file.text_attribute(frame, "_index").unwrap_or("_index".into())
}

fn index(file: &File, frame: &str) -> Result<Vec<String>, Problem> {
    column(file, frame, &index_name(file, frame))
}

/// The columns of a data frame that can be read as text.
fn frame(file: &File, frame: &str) -> Vec<(String, Vec<String>)> {
    let (index, mut names, mut columns) =
        (index_name(file, frame), file.members(frame), Vec::new());
    names.retain(|name| *name != index && name != "__categories");
    for _ in 0..=MOST_SLASHES {
        for name in std::mem::take(&mut names) {
            match column(file, frame, &name) {
                Ok(cells) => columns.push((name, cells)),
                Err(_) => {
                    let members = file.members(&format!("{frame}/{name}"));
                    names.extend(members.iter().map(|member| format!("{name}/{member}")));
                }
            }
        }
    }
    columns
}

/// A missing value is empty.
fn column(file: &File, frame: &str, name: &str) -> Result<Vec<String>, Problem> {
    let decoded = |codes: &str, categories: Vec<String>| {
        let label = |code: i64| {
            usize::try_from(code)
                .ok()
                .and_then(|code| categories.get(code).cloned())
                .unwrap_or_default()
        };
        Ok(file.integers(codes)?.into_iter().map(label).collect())
    };
    let (place, old_categories) =
        (format!("{frame}/{name}"), format!("{frame}/__categories/{name}"));
    if file.is_dataset(&old_categories) {
        decoded(&place, file.texts(&old_categories)?)
    } else if file.is_dataset(&format!("{place}/codes")) {
        decoded(&format!("{place}/codes"), nullable(file, &format!("{place}/categories"))?)
    } else {
        nullable(file, &place)
    }
}

fn nullable(file: &File, place: &str) -> Result<Vec<String>, Problem> {
    if file.is_dataset(place) {
        return file.texts(place);
    }
    let cells = file
        .texts(&format!("{place}/values"))?
        .into_iter()
        .zip(file.integers(&format!("{place}/mask"))?);
    Ok(cells.map(|(text, is_missing)| if is_missing == 0 { text } else { String::new() }).collect())
}

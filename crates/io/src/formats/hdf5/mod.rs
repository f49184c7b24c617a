//! The formats within HDF5: BIOM 2, 10x and AnnData.

mod anndata;
mod file;

use std::path::Path;

use self::file::File;
use super::matrix_market::with_genes_only;
use crate::raw::RawTable;
use crate::{Axis, Metadata, Problem, ReadOptions};

/// Reads the file at `on_disk`, which is or came out of the user's `path`.
pub fn read(
    on_disk: &Path,
    path: &Path,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, Problem> {
    let file = File::open(on_disk)?;
    if options.layer.is_some() && file.members("obs").is_empty() {
        Err(super::NO_LAYERS)
    } else if file.is_dataset("observation/ids") {
        biom(&file, path)
    } else if file.is_dataset("matrix/barcodes") {
        tenx(&file, notes)
    } else if !file.members("obs").is_empty() {
        anndata::read(&file, path, options, notes)
    } else {
        Err(Problem::Foreign(
            "HDF5, but not BIOM 2, AnnData 0.7 or later, or a 10x matrix; export it as one of those, or as TSV",
        ))
    }
}

fn biom(file: &File, path: &Path) -> Result<RawTable, Problem> {
    let (features, samples) = (file.texts("observation/ids")?, file.texts("sample/ids")?);
    let values = file.compressed_rows("observation/matrix", (features.len(), samples.len()))?;
    let mut table = RawTable::checked(features, samples, values, Axis::Columns)?;

    let fields = |axis: &str| file.members(&format!("{axis}/metadata"));
    if let Some(name) =
        fields("observation").iter().find(|name| name.eq_ignore_ascii_case("taxonomy"))
    {
        let steps = file.texts(&format!("observation/metadata/{name}"))?;
        let lineages = steps.chunks((steps.len() / table.rows.len().max(1)).max(1));
        table
            .rows
            .iter()
            .zip(lineages)
            .for_each(|(id, steps)| table.taxonomy.add_lineage(id, &steps.join(";")));
    }
    let column =
        |name: String| Some((name.clone(), file.texts(&format!("sample/metadata/{name}")).ok()?));
    table.metadata = Metadata::embedded(
        path,
        &table.columns,
        fields("sample").into_iter().filter_map(column).collect(),
    );
    Ok(table)
}

fn tenx(file: &File, notes: &mut Vec<String>) -> Result<RawTable, Problem> {
    let [ids, symbols, kinds] =
        ["id", "name", "feature_type"].map(|name| file.texts(&format!("matrix/features/{name}")));
    let (ids, barcodes) = (ids?, file.texts("matrix/barcodes")?);
    let values = file.compressed_rows("matrix", (barcodes.len(), ids.len()))?.transposed();
    Ok(with_genes_only(
        RawTable::checked(ids, barcodes, values, Axis::Columns)?,
        &symbols?,
        &kinds?,
        notes,
    ))
}

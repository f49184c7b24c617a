//! The formats within HDF5: BIOM 2, 10x and AnnData.

mod anndata;
mod file;

use std::path::Path;

use ratiomics_dataset::{Axis, Metadata, RawTable, Taxonomy};

use self::file::File;
use super::matrix_market::with_genes_only;
use crate::error::origin;
use crate::{Problem, ReadOptions};

/// Reads the file at `on_disk`, which is or came out of the user's `path`.
pub fn read(
    on_disk: &Path,
    path: &Path,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<RawTable, Problem> {
    let file = File::open(on_disk)?;
    // Cell Ranger 1 and 2 have a group for each genome.
    let genomes = Vec::from_iter(
        file.members("").into_iter().filter(|name| file.is_dataset(&format!("{name}/genes"))),
    );
    if options.layer.is_some() && file.members("obs").is_empty() {
        Err(Problem::NO_LAYERS)
    } else if file.is_dataset("observation/ids") {
        biom(&file, path)
    } else if file.is_dataset("matrix/barcodes") {
        let kinds = file.texts("matrix/features/feature_type")?;
        tenx(&file, "matrix", ["features/id", "features/name"], &kinds, notes)
    } else if !file.members("obs").is_empty() {
        anndata::read(&file, path, options, notes)
    } else if let [genome] = &genomes[..] {
        tenx(&file, genome, ["genes", "gene_names"], &[], notes)
    } else if !genomes.is_empty() {
        Err(Problem::Foreign(
            "a 10x file with a matrix for each of several genomes; give the 10x folder of one",
        ))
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

    table.taxonomy =
        Taxonomy::from_fields(&table.rows, &biom_fields(file, "observation", table.rows.len()));
    table.metadata = Metadata::embedded(
        &origin(path),
        &table.columns,
        biom_fields(file, "sample", table.columns.len()),
    );
    Ok(table)
}

/// The metadata of the `count` items of an axis. A field with several cells for each is a lineage.
fn biom_fields(file: &File, axis: &str, count: usize) -> Vec<(String, Vec<String>)> {
    let field = |name: String| {
        let cells = file.texts(&format!("{axis}/metadata/{name}")).ok()?;
        let joined = cells.chunks((cells.len() / count.max(1)).max(1)).map(|steps| steps.join(";"));
        Some((name.replace("@@SLASH@@", "/"), joined.collect()))
    };
    file.members(&format!("{axis}/metadata")).into_iter().filter_map(field).collect()
}

/// `lists` are the places of the features' IDs and symbols within the `group`.
fn tenx(
    file: &File,
    group: &str,
    lists: [&str; 2],
    kinds: &[String],
    notes: &mut Vec<String>,
) -> Result<RawTable, Problem> {
    let texts = |name| file.texts(&format!("{group}/{name}"));
    let (ids, symbols, barcodes) = (texts(lists[0])?, texts(lists[1])?, texts("barcodes")?);
    let values = file.compressed_rows(group, (barcodes.len(), ids.len()))?.transposed();
    Ok(with_genes_only(
        RawTable::checked(ids, barcodes, values, Axis::Columns)?,
        &symbols,
        kinds,
        notes,
    ))
}

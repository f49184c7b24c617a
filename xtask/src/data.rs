//! The studies and the methods that the tasks share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ratiomics_core::{Choice, CountTable};
use ratiomics_io::{Dataset, ReadOptions, Sources};
use ratiomics_omnibus::{Method, MethodName, Study};
use ratiomics_simulate::{Template, roles};

/// The folder of the workspace.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The folder of the throat study.
pub fn throat() -> PathBuf {
    root().join("fixtures/throat")
}

/// The name and folder of the throat study, and of each other real study that `data` holds.
pub fn real_studies(data: Option<&Path>) -> Vec<(&'static str, PathBuf)> {
    let others = ["ibd", "gut_standin", "feeding"].map(|name| Some((name, data?.join(name))));
    let others = others.into_iter().flatten().filter(|(_, folder)| folder.exists());
    [("throat", throat())].into_iter().chain(others).collect()
}

/// Writes TSV with features in rows.
pub fn write_table(table: &CountTable, path: &Path) -> Result<()> {
    let mut tsv = csv::WriterBuilder::new().delimiter(b'\t').has_headers(false).from_path(path)?;
    tsv.serialize(("feature", table.samples()))?;
    for (id, values) in table.features().iter().zip(table.values().transposed().rows()) {
        tsv.write_record([id.clone()].into_iter().chain(values.iter().map(f64::to_string)))?;
    }
    Ok(tsv.flush()?)
}

/// A table in `folder`, with the metadata.tsv and the tree.nwk beside it where those exist.
pub fn load(folder: &Path, table: &str) -> Result<Dataset> {
    let [table, metadata, tree] = [table, "metadata.tsv", "tree.nwk"].map(|name| folder.join(name));
    let [metadata, tree] = [&metadata, &tree].map(|path| path.exists().then_some(path.as_path()));
    Ok(ratiomics_io::load(
        &Sources { metadata, tree, ..Sources::new(&table) },
        &ReadOptions::default(),
    )?)
}

/// The table and the tree in `folder`.
pub fn template(folder: &Path) -> Result<Template> {
    let Dataset { table, tree, .. } = load(folder, "table.tsv")?;
    Ok(Template::new(
        table,
        &tree.with_context(|| format!("{} has no tree.nwk", folder.display()))?,
    )?)
}

/// A table in `folder`, split by one column of its metadata.
pub fn by_group(folder: &Path, table: &str, column: &str) -> Result<Vec<(String, CountTable)>> {
    let Dataset { table, metadata, .. } = load(folder, table)?;
    let groups = metadata
        .with_context(|| format!("{} has no metadata.tsv", folder.display()))?
        .factor(column)?;
    let subgroup = |members: Vec<usize>| {
        Ok((groups.label(members[0]).into(), table.select_samples(&members)?))
    };
    groups.partition().members().into_iter().map(subgroup).collect()
}

/// Every test with its defaults, under its name on the command line.
pub fn methods() -> Vec<(&'static str, Method)> {
    MethodName::ALL.iter().map(|&name| (name.name(), name.into())).collect()
}

/// A simulated data set, with every column that its design needs.
pub fn study_of(data: Dataset) -> Result<Study> {
    Ok(Study::from_dataset(&data, &roles(&data))?)
}

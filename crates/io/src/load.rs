//! From the files of a study to a [`Dataset`].

use std::path::Path;

use ratiomics_core::CountTable;
use ratiomics_phylo::Tree;
use ratiomics_transform::{Prevalence, check_not_logarithms};

use crate::axes::Axes;
use crate::formats::{read_distances, read_metadata, read_table, read_taxonomy};
use crate::join::{Matches, match_samples};
use crate::limits::FILTERED_ABOVE;
use crate::raw::RawTable;
use crate::source::read_text;
use crate::values::Values;
use crate::{
    Axis, Census, DropReason, DroppedSample, Metadata, Problem, ReadError, ReadOptions, Taxonomy,
    clades, extras, tree,
};

/// The files of a study, and what the analysis needs of them.
#[derive(Clone, Copy, Debug)]
pub struct Sources<'a> {
    /// The count table, a 10x folder, or [`crate::STANDARD_INPUT`].
    pub table: &'a Path,
    /// The sample metadata. By default, any that the table's own file holds.
    pub metadata: Option<&'a Path>,
    /// A tree that holds every feature.
    pub tree: Option<&'a Path>,
    /// The features' lineages or symbols. By default, any that the table's own file holds.
    pub taxonomy: Option<&'a Path>,
    /// The metadata columns that the analysis needs. Samples that lack a value in one are dropped.
    pub columns: &'a [&'a str],
    /// The analysis drops the features that are in less than this proportion of the samples. A sparse
    /// table of over [`FILTERED_ABOVE`] cells loses them before it is made dense.
    pub min_prevalence: Prevalence,
}

impl<'a> Sources<'a> {
    /// A table by itself.
    pub fn new(table: &'a Path) -> Self {
        Self {
            table,
            metadata: None,
            tree: None,
            taxonomy: None,
            columns: &[],
            min_prevalence: Prevalence::ANY,
        }
    }
}

/// A study as it was read and joined.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The samples that remain, in the order of the file, with every feature but the `rare_features`.
    pub table: CountTable,
    /// One row for each of those samples, in the same order.
    pub metadata: Option<Metadata>,
    /// The tree, rooted and pruned to the features.
    pub tree: Option<Tree>,
    /// What the features are called.
    pub taxonomy: Taxonomy,
    /// The samples that were dropped.
    pub dropped: Vec<DroppedSample>,
    /// The features that were left out by [`Sources::min_prevalence`].
    pub rare_features: Vec<String>,
    /// The totals of the samples that remain, with those features.
    pub census: Census,
    /// What else a reader of the results should know of how the files were read.
    pub notes: Vec<String>,
}

/// Reads and joins the files of a study.
pub fn load(sources: &Sources, options: &ReadOptions) -> Result<Dataset, ReadError> {
    let blame =
        |file: Option<&Path>, problem| ReadError::new(file.unwrap_or(sources.table), problem);
    let mut notes = Vec::new();
    let metadata =
        sources.metadata.map(|path| read_metadata(path, options, &mut notes)).transpose()?;
    let variables = metadata.as_ref().map_or(&[][..], Metadata::columns);
    let raw = read_table(sources.table, variables, options, &mut notes)?;
    if raw.holds_distances() {
        return Err(blame(None, Problem::Distances));
    }
    let (mut raw, metadata) = orient(raw, metadata, sources, options, &mut notes)?;

    extras::leave_out(&mut raw, metadata.as_ref(), &mut notes)
        .map_err(|problem| blame(None, problem))?;
    let mut read_tree = |path| {
        let tree = tree::parse(&read_text(path, &["tree.nwk"], options)?, &mut notes)?;
        match options.rank {
            Some(_) => Ok(tree),
            None => tree::match_genome_bins(&mut raw, tree, &mut notes),
        }
    };
    let tree = sources
        .tree
        .map(&mut read_tree)
        .transpose()
        .map_err(|problem| blame(sources.tree, problem))?;
    clades::count_once(&mut raw, options.rank, &mut notes)
        .map_err(|problem| blame(None, problem))?;
    if let Some(path) = sources.taxonomy {
        raw.taxonomy = read_taxonomy(path, &raw.columns, options, &mut notes)?;
    }
    raw.apply_ranks(options, &mut notes).map_err(|problem| blame(sources.taxonomy, problem))?;

    let tree = tree.map(|tree| tree.pruned(&raw.columns)).transpose().map_err(|error| {
        blame(
            sources.tree,
            if options.rank.is_some() { Problem::RankWithTree } else { error.into() },
        )
    })?;
    let dataset = join(raw, metadata, tree, sources, notes)?;
    check_not_logarithms(&dataset.table).map_err(|error| blame(None, error.into()))?;
    Ok(dataset)
}

/// [`load`] with a matrix of distances as the table: a labelled square, or a square or lower triangle
/// in PHYLIP's format. Each sample of the matrix is also a feature of the dataset.
pub fn load_distances(sources: &Sources, options: &ReadOptions) -> Result<Dataset, ReadError> {
    let (options, mut notes) =
        (&ReadOptions { samples_in: Some(Axis::Columns), ..options.clone() }, Vec::new());
    let metadata =
        sources.metadata.map(|path| read_metadata(path, options, &mut notes)).transpose()?;
    let raw = read_distances(sources.table, options, &mut notes)?;
    let (raw, metadata) = orient(raw, metadata, sources, options, &mut notes)?;
    join(raw, metadata, None, sources, notes)
}

/// The table with its samples in rows, and the metadata that identifies them.
fn orient(
    mut raw: RawTable,
    mut metadata: Option<Metadata>,
    sources: &Sources,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<(RawTable, Option<Metadata>), ReadError> {
    let mut samples_in = Ok(options.samples_in.or(raw.samples_in).unwrap_or(Axis::Columns));
    let mut doubt = raw.doubtful_header.take();
    if let Some(metadata) = &mut metadata {
        let axes = Axes::new(&raw, options.samples_in);
        let column = match &options.id_column {
            Some(name) => metadata.column(name)?,
            None => axes.find_id_column(metadata).map_err(|problem| metadata.error(0, problem))?,
        };
        if column > 0 && options.id_column.is_none() {
            notes.push(format!(
                "took the sample IDs from metadata column {:?}",
                metadata.columns()[column]
            ));
        }
        metadata.identify_by(column)?;
        samples_in = axes.find_samples(metadata, column, options.id_column.is_some());
        doubt.take_if(|(_, corner)| axes.confirms_header(metadata, corner));
    }
    if let Some((line, corner)) = doubt {
        return Err(ReadError::at(sources.table, line, Problem::NoHeader(corner)));
    }
    let samples_in = samples_in.map_err(|problem| ReadError::new(sources.table, problem))?;

    let embedded =
        raw.metadata.take().filter(|_| metadata.is_none() && raw.samples_in == Some(samples_in));
    let metadata = metadata.or(embedded.map(|own| own.with_options(options)).transpose()?);
    let names_columns = !(sources.columns.is_empty()
        && options.categorical.is_empty()
        && options.numeric.is_empty());
    if metadata.is_none() && names_columns {
        return Err(ReadError::new(sources.table, Problem::NoMetadata));
    }
    Ok((if samples_in == Axis::Columns { raw.transposed() } else { raw }, metadata))
}

/// Keeps the samples that the analysis can use.
fn join(
    mut raw: RawTable,
    metadata: Option<Metadata>,
    tree: Option<Tree>,
    sources: &Sources,
    mut notes: Vec<String>,
) -> Result<Dataset, ReadError> {
    let in_table = |problem: Problem| ReadError::new(sources.table, problem);
    let mut census = raw.values.census();
    let Matches { is_kept, rows, dropped } =
        match_samples(&raw.rows, &census.depths, metadata.as_ref(), sources.columns)?;
    if !is_kept.contains(&true) {
        let shared = dropped.iter().find(|dropped| dropped.reason != DropReason::NotInMetadata);
        let first = shared.or(dropped.first()).cloned();
        return Err(in_table(
            first.map_or(Problem::NoTable, |DroppedSample { sample, reason }| {
                Problem::NoSampleLeft { sample, reason }
            }),
        ));
    }
    if is_kept.contains(&false) {
        raw.retain(Axis::Rows, |sample| is_kept[sample]);
        census = raw.values.census();
    }

    let rare_features = drop_rare(&mut raw, &census, sources.min_prevalence);
    let values = raw.values.into_dense().map_err(in_table)?;
    let table =
        CountTable::new(raw.rows, raw.columns, values).map_err(|error| in_table(error.into()))?;
    let metadata = metadata.map(|metadata| metadata.select(&rows));
    if let Some(metadata) = &metadata {
        sources.columns.iter().try_for_each(|name| metadata.describe_labels(name, &mut notes))?;
    }
    Ok(Dataset {
        table,
        metadata,
        tree,
        taxonomy: raw.taxonomy,
        dropped,
        rare_features,
        census,
        notes,
    })
}

/// Filters a large sparse table, and returns the features that it lost. The commonest always stay.
fn drop_rare(raw: &mut RawTable, census: &Census, prevalence: Prevalence) -> Vec<String> {
    if !matches!(raw.values, Values::Sparse { shape, .. } if shape.0.saturating_mul(shape.1) > FILTERED_ABOVE)
    {
        return Vec::new();
    }
    let most = census.occurrences.iter().copied().max().unwrap_or(0);
    let needed = prevalence.of(raw.rows.len()).min(most.max(1));
    let is_common = |feature: usize| census.occurrences[feature] >= needed;
    let rare = raw
        .columns
        .iter()
        .enumerate()
        .filter(|&(feature, _)| !is_common(feature))
        .map(|(_, id)| id.clone())
        .collect();
    raw.retain(Axis::Columns, is_common);
    rare
}

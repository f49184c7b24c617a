//! From the files of a study to a [`Dataset`].

use std::path::Path;

use ratiomics_core::CountTable;
use ratiomics_phylo::Tree;
use ratiomics_transform::Prevalence;

use crate::formats::read_table;
use crate::join::{Matches, find_id_column, find_samples, match_samples};
use crate::limits::FILTERED_ABOVE;
use crate::raw::RawTable;
use crate::tree::read_tree;
use crate::values::Values;
use crate::{
    Axis, Census, DropReason, DroppedSample, Metadata, Problem, ReadError, ReadOptions, Taxonomy,
};

/// The files of a study, and what the analysis needs of them.
#[derive(Clone, Copy, Debug)]
pub struct Sources<'a> {
    /// The count table, or a 10x folder.
    pub table: &'a Path,
    /// The sample metadata. By default, any that the table's own file holds.
    pub metadata: Option<&'a Path>,
    /// A tree that holds every feature.
    pub tree: Option<&'a Path>,
    /// The features' lineages or symbols. By default, any that the table's own file holds.
    pub taxonomy: Option<&'a Path>,
    /// The metadata columns that the analysis needs. Samples that lack a value in one are dropped.
    pub columns: &'a [&'a str],
    /// The analysis drops the features that are in less than this share of the samples. A sparse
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
    let in_table = |problem: Problem| ReadError::new(sources.table, problem);
    let mut notes = Vec::new();
    let mut raw = read_table(sources.table, options, &mut notes)?;
    let (metadata, samples_in) = match sources.metadata {
        Some(path) => {
            let mut metadata = Metadata::read(path, options)?;
            let id_column = find_id_column(&metadata, &raw);
            if id_column > 0 {
                notes.push(format!(
                    "took the sample IDs from metadata column {:?}",
                    metadata.columns()[id_column]
                ));
            }
            metadata.identify_by(id_column)?;
            let samples_in = find_samples(&metadata, &raw, options.samples_in).map_err(in_table)?;
            (Some(metadata), samples_in)
        }
        None => {
            let samples_in = options.samples_in.or(raw.samples_in).unwrap_or(Axis::Columns);
            (raw.metadata.take().filter(|_| raw.samples_in == Some(samples_in)), samples_in)
        }
    };
    if metadata.is_none() && !sources.columns.is_empty() {
        return Err(in_table(Problem::NoMetadata));
    }
    if samples_in == Axis::Columns {
        raw = raw.transposed();
    }

    raw.keep_one_rank(options.rank, &mut notes);
    if let Some(path) = sources.taxonomy {
        raw.taxonomy = Taxonomy::read(path, &raw.columns, options, &mut notes)?;
    }
    raw.read_lineages_in_ids();
    if let Some(rank) = options.rank {
        raw.aggregate(rank, &mut notes).map_err(|problem| {
            ReadError::new(sources.taxonomy.unwrap_or(sources.table), problem)
        })?;
    }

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

    let tree =
        sources.tree.map(|path| read_tree(path, &raw.columns, options, &mut notes)).transpose()?;
    let rare_features = drop_rare(&mut raw, &census, sources.min_prevalence);
    let values = raw.values.into_dense().map_err(in_table)?;
    let table =
        CountTable::new(raw.rows, raw.columns, values).map_err(|error| in_table(error.into()))?;
    let metadata = metadata.map(|metadata| metadata.select(&rows));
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

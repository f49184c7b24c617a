//! A study whose tables have been joined.

use std::borrow::Cow;

use ratiomics_core::CountTable;
use ratiomics_phylo::Tree;

use crate::join::match_samples;
use crate::{DataProblem, DatasetError, DroppedSample, Metadata, Taxonomy, Totals};

/// Abundances, sample metadata, tree and taxonomy, joined by ID.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    /// The samples that remain, in the order given, with every feature but the `rare_features`.
    pub table: CountTable,
    /// One row for each of those samples, in the same order.
    pub metadata: Option<Metadata>,
    /// A rooted tree that holds the features.
    pub tree: Option<Tree>,
    /// What the features are called.
    pub taxonomy: Taxonomy,
    /// The samples that were dropped.
    pub dropped: Vec<DroppedSample>,
    /// The features that were left out by [`Needs::min_prevalence`](crate::Needs::min_prevalence).
    pub rare_features: Vec<String>,
    /// The totals of the samples that remain, with those features.
    pub totals: Totals,
    /// What else a reader of the results should know of how the tables were interpreted.
    pub notes: Vec<String>,
}

impl From<CountTable> for Dataset {
    /// Takes a table exactly as it is, without metadata.
    fn from(table: CountTable) -> Self {
        Self {
            totals: Totals::of(table.values()),
            table,
            metadata: None,
            tree: None,
            taxonomy: Taxonomy::default(),
            dropped: Vec::new(),
            rare_features: Vec::new(),
            notes: Vec::new(),
        }
    }
}

impl Dataset {
    /// The metadata, for an analysis that names one of its columns.
    pub fn require_metadata(&self) -> Result<&Metadata, DatasetError> {
        self.metadata
            .as_ref()
            .ok_or_else(|| DatasetError::at("the table", 0, DataProblem::NoMetadata))
    }

    /// The data set without the samples that lack a value in one of `columns`.
    pub fn complete_in(&self, columns: &[String]) -> Result<Cow<'_, Self>, DatasetError> {
        let metadata = match columns {
            [] => self.metadata.as_ref(),
            _ => Some(self.require_metadata()?),
        };
        let matches =
            match_samples(self.table.samples(), &self.totals.depths, metadata, columns, &[])?;
        // The public fields allow metadata in another order than the table.
        if matches.dropped.is_empty() && matches.rows.is_sorted() {
            return Ok(Cow::Borrowed(self));
        }
        let in_table = |problem: DataProblem| DatasetError::at("the table", 0, problem);
        matches.check().map_err(in_table)?;
        let kept =
            Vec::from_iter((0..matches.is_kept.len()).filter(|&sample| matches.is_kept[sample]));
        let table = self.table.select_samples(&kept).map_err(|error| in_table(error.into()))?;
        let depths = kept.iter().map(|&sample| self.totals.depths[sample]).collect();
        Ok(Cow::Owned(Self {
            totals: match self.rare_features.is_empty() {
                true => Totals::of(table.values()),
                false => Totals { depths, ..self.totals.clone() },
            },
            table,
            metadata: metadata.map(|metadata| metadata.clone().select(&matches.rows)),
            tree: self.tree.clone(),
            taxonomy: self.taxonomy.clone(),
            dropped: [&self.dropped[..], &matches.dropped].concat(),
            rare_features: self.rare_features.clone(),
            notes: self.notes.clone(),
        }))
    }

    /// The [`Dataset::notes`], with those on the labels of `columns` that it does not have yet.
    pub fn notes_for(&self, columns: &[String]) -> Result<Vec<String>, DatasetError> {
        let mut added = Vec::new();
        for name in columns {
            self.require_metadata()?.describe_labels(name, &mut added)?;
        }
        added.retain(|note| !self.notes.contains(note));
        Ok([&self.notes[..], &added].concat())
    }
}

//! The account of what an analysis left out.

use ratiomics_core::CountTable;
use ratiomics_dataset::Dataset;
use ratiomics_transform::{Filtered, Prevalence, TransformError, filter_by_prevalence};
use serde::{Deserialize, Serialize};

use crate::Table;
use crate::words::count;

/// Why a filter of features drops a sample.
pub(crate) const ONLY_RARE_FEATURES: &str = "holds only rare features";

/// Each dropped sample and feature, with the reason.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dropped {
    /// The samples.
    #[serde(rename = "dropped_samples")]
    pub samples: Vec<DroppedId>,
    /// The number of features.
    #[serde(rename = "dropped_features")]
    pub feature_count: usize,
    /// The features.
    #[serde(skip)]
    pub features: Vec<DroppedId>,
    /// How the tables were interpreted.
    #[serde(skip)]
    pub notes: Vec<String>,
}

/// A sample or a feature that was dropped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DroppedId {
    /// Its ID.
    #[serde(rename = "sample")]
    pub id: String,
    /// Why, as a sentence that goes on from the ID.
    pub reason: String,
}

impl Dropped {
    /// What was dropped when the data set was built.
    pub fn of(data: &Dataset) -> Self {
        let mut dropped = Self { notes: data.notes.clone(), ..Self::default() };
        for one in &data.dropped {
            dropped.add_samples([&one.sample], &one.reason.to_string());
        }
        dropped.add_features(&data.rare_features, "is too rare, and was dropped on reading");
        dropped
    }

    pub(crate) fn add_samples(&mut self, ids: impl IntoIterator<Item: Into<String>>, reason: &str) {
        self.samples.extend(with_reason(ids, reason));
    }

    pub(crate) fn add_features(
        &mut self,
        ids: impl IntoIterator<Item: Into<String>>,
        reason: &str,
    ) {
        self.features.extend(with_reason(ids, reason));
        self.feature_count = self.features.len();
    }

    /// Records the `rare` features that were in fewer than `needed` samples, and the samples that
    /// had no others.
    pub(crate) fn add_filtered(&mut self, rare: &[String], needed: usize, emptied: &[String]) {
        self.add_features(rare, &format!("is present in fewer than {}", count(needed, "sample")));
        self.add_samples(emptied, ONLY_RARE_FEATURES);
    }

    /// Filters a table, and records what it loses.
    pub(crate) fn filter(
        &mut self,
        table: &CountTable,
        prevalence: Prevalence,
    ) -> Result<Filtered, TransformError> {
        let kept = filter_by_prevalence(table, prevalence)?;
        let needed = prevalence.of(table.samples().len());
        self.add_filtered(
            &table.features_not_in(&kept.table),
            needed,
            &table.samples_not_in(&kept.table),
        );
        Ok(kept)
    }

    pub(crate) fn table(&self) -> Table<'_> {
        let samples = self.samples.iter().map(|one| ("sample", one));
        Table::of("dropped", samples.chain(self.features.iter().map(|one| ("feature", one))))
            .text("kind", |&(kind, _)| kind)
            .text("id", |&(_, one)| &one.id)
            .text("reason", |&(_, one)| &one.reason)
            .into()
    }
}

fn with_reason(
    ids: impl IntoIterator<Item: Into<String>>,
    reason: &str,
) -> impl Iterator<Item = DroppedId> {
    ids.into_iter().map(move |id| DroppedId { id: id.into(), reason: reason.into() })
}

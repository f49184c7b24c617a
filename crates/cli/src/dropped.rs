//! The account of what an analysis left out.

use ratiomics_core::Factor;
use ratiomics_io::{Dataset, excerpt};
use serde_json::json;

use crate::output::Results;
use crate::table::{Cell, Tsv};
use crate::words::count;

/// Each dropped sample and feature, with a reason that reads on from its ID.
#[derive(Default)]
pub struct Dropped {
    samples: Vec<(String, String)>,
    features: Vec<(String, String)>,
}

impl Dropped {
    /// Starts with the samples that were dropped on reading.
    pub fn new(dataset: &Dataset) -> Self {
        let samples =
            dataset.dropped.iter().map(|one| (one.sample.clone(), one.reason.to_string()));
        Self { samples: samples.collect(), features: Vec::new() }
    }

    pub fn add_samples(&mut self, ids: &[String], reason: &str) {
        self.samples.extend(ids.iter().map(|id| (id.clone(), reason.into())));
    }

    pub fn add_features(&mut self, ids: &[String], reason: &str) {
        self.features.extend(ids.iter().map(|id| (id.clone(), reason.into())));
    }

    /// Warns of the dropped samples, one line for each reason.
    pub fn warn(&self) {
        let reasons = Factor::new(self.samples.iter().map(|(_, reason)| reason));
        for (reason, members) in reasons.levels().iter().zip(reasons.partition().members()) {
            let ids = excerpt(members.iter().map(|&member| &self.samples[member].0), 5);
            let which = if members.len() == 1 { "which" } else { "each of which" };
            crate::tell(
                "warning",
                format!("dropped {}, {which} {reason}: {ids}", count(members.len(), "sample")),
            );
        }
    }

    pub fn report(self, results: &mut Results) {
        self.warn();
        if !self.samples.is_empty() {
            results.item("Dropped", count(self.samples.len(), "sample"));
        }
        let samples =
            self.samples.iter().map(|(id, reason)| json!({ "sample": id, "reason": reason }));
        results.set("dropped_samples", Vec::from_iter(samples));
        results.set("dropped_features", self.features.len());
        results.file("dropped.tsv", move |sink| {
            Tsv::write(sink, ["kind", "id", "reason"], |tsv| {
                for (kind, dropped) in [("sample", &self.samples), ("feature", &self.features)] {
                    dropped
                        .iter()
                        .try_for_each(|(id, reason)| tsv.row([kind, id, reason].map(Cell::Text)))?;
                }
                Ok(())
            })
        });
    }
}

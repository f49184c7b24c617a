//! The account of what an analysis left out.

use ratiomics_core::Partition;
use ratiomics_io::{Dataset, excerpt};
use ratiomics_report::Table;
use serde_json::json;

use crate::output::Results;
use crate::table::{Cell, Tsv};
use crate::words::count;

/// Each dropped sample and feature, with a reason that reads on from its ID.
#[derive(Default)]
pub struct Dropped {
    samples: Vec<(String, String)>,
    features: Vec<(String, String)>,
    /// How the files were read.
    notes: Vec<String>,
}

/// The report lists this many dropped IDs for each reason.
const MOST_LISTED: usize = 10;

impl Dropped {
    /// Starts with what was dropped on reading.
    pub fn new(dataset: &Dataset) -> Self {
        let samples =
            dataset.dropped.iter().map(|one| (one.sample.clone(), one.reason.to_string()));
        let features = dataset
            .rare_features
            .iter()
            .map(|id| (id.clone(), "is too rare, and was dropped on reading".into()));
        Self {
            samples: samples.collect(),
            features: features.collect(),
            notes: dataset.notes.clone(),
        }
    }

    pub fn add_samples(&mut self, ids: &[String], reason: &str) {
        self.samples.extend(ids.iter().map(|id| (id.clone(), reason.into())));
    }

    pub fn add_features(&mut self, ids: &[String], reason: &str) {
        self.features.extend(ids.iter().map(|id| (id.clone(), reason.into())));
    }

    /// One line for each reason why samples were dropped.
    fn warnings(&self) -> impl Iterator<Item = String> {
        by_reason(&self.samples).into_iter().map(|(reason, members)| {
            let ids = excerpt(&members, 5);
            let which = if members.len() == 1 { "which" } else { "each of which" };
            format!("dropped {}, {which} {reason}: {ids}", count(members.len(), "sample"))
        })
    }

    pub fn warn(&self) {
        self.warnings().for_each(|warning| crate::tell("warning", warning));
    }

    pub fn report(self, results: &mut Results) {
        self.warnings().for_each(|warning| results.warn(warning));
        if !self.samples.is_empty() {
            results.item("Dropped", count(self.samples.len(), "sample"));
        }
        let samples =
            self.samples.iter().map(|(id, reason)| json!({ "sample": id, "reason": reason }));
        results.set("dropped_samples", Vec::from_iter(samples));
        results.set("dropped_features", self.features.len());
        let rows = [("sample", &self.samples), ("feature", &self.features)].into_iter().flat_map(
            |(kind, dropped)| {
                by_reason(dropped).into_iter().map(move |(reason, ids)| {
                    [count(ids.len(), kind), format!("each {reason}"), excerpt(ids, MOST_LISTED)]
                })
            },
        );
        let table = Table::new(["dropped", "why", "which"], rows);
        let text = format!(
            "{} and {} were dropped.",
            count(self.samples.len(), "sample"),
            count(self.features.len(), "feature")
        );
        let section = results.section("What was left out", text, &["dropped.tsv"]).table(table);
        self.notes
            .iter()
            .fold(section, |section, note| section.paragraph(format!("On reading: {note}.")))
            .add_to_appendix();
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

/// Each reason, with the IDs that were dropped for it.
fn by_reason(dropped: &[(String, String)]) -> Vec<(&str, Vec<&str>)> {
    let reasons = Partition::new(dropped.iter().map(|(_, reason)| reason));
    let group = |members: Vec<usize>| {
        (
            dropped[members[0]].1.as_str(),
            members.iter().map(|&one| dropped[one].0.as_str()).collect(),
        )
    };
    reasons.members().into_iter().map(group).collect()
}

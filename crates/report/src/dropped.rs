//! What an analysis left out.

use ratiomics_analysis::core::Partition;
use ratiomics_analysis::dataset::excerpt;
use ratiomics_analysis::{Dropped, DroppedId};

use crate::words::count;
use crate::{Report, Table};

/// The page lists this many dropped IDs for each reason.
const MOST_LISTED: usize = 10;

/// One line for each reason why samples were dropped.
pub fn warnings_of(dropped: &Dropped) -> Vec<String> {
    let warning = |(reason, ids): (&str, Vec<&str>)| {
        let which = if ids.len() == 1 { "which" } else { "each of which" };
        format!("dropped {}, {which} {reason}: {}", count(ids.len(), "sample"), excerpt(&ids, 5))
    };
    by_reason(&dropped.samples).into_iter().map(warning).collect()
}

pub fn describe(report: &mut Report, dropped: &Dropped) {
    report.notes.extend(dropped.notes.iter().cloned());
    report.warnings.extend(warnings_of(dropped));
    let samples = count(dropped.samples.len(), "sample");
    if !dropped.samples.is_empty() {
        report.item("Dropped", &samples);
    }
    if !report.has_page() {
        return;
    }
    let rows = [("sample", &dropped.samples), ("feature", &dropped.features)].into_iter().flat_map(
        |(kind, all)| {
            by_reason(all).into_iter().map(move |(reason, ids)| {
                [count(ids.len(), kind), format!("each {reason}"), excerpt(ids, MOST_LISTED)]
            })
        },
    );
    let text = format!("{samples} and {} were dropped.", count(dropped.feature_count, "feature"));
    let section = report.section("What was left out", text, &["dropped.tsv"]);
    let section = section.table(Table::new(["dropped", "why", "which"], rows));
    let notes = dropped.notes.iter().map(|note| format!("On reading: {note}."));
    notes.fold(section, |section, note| section.paragraph(note)).add_to_appendix();
}

/// Each reason, with the IDs that were dropped for it.
fn by_reason(dropped: &[DroppedId]) -> Vec<(&str, Vec<&str>)> {
    let reasons = Partition::new(dropped.iter().map(|one| &one.reason));
    let group = |members: Vec<usize>| {
        (
            dropped[members[0]].reason.as_str(),
            members.iter().map(|&one| dropped[one].id.as_str()).collect(),
        )
    };
    reasons.members().into_iter().map(group).collect()
}

//! What to call a feature where a person reads it. Tables and JSON always give its ID.

use std::collections::HashMap;

use ratiomics_analysis::dataset::Taxonomy;

use crate::words::count;

/// An ID longer than this is a hash, a sequence or a lineage.
const LONGEST_ID: usize = 20;
/// A clade's label names this many of its tips.
const MOST_TIPS: usize = 3;

/// The last name in an ID that is a lineage.
fn last_rank(id: &str) -> &str {
    let is_name = |rank: &&str| !["", "null", "NA"].contains(rank) && !rank.ends_with("__");
    id.rsplit(['|', ';']).map(str::trim).find(is_name).unwrap_or(id)
}

fn label(taxonomy: &Taxonomy, id: &str) -> String {
    match taxonomy.name(id) {
        Some(name) if !id.contains(name) => {
            let length = if id.chars().count() > LONGEST_ID { 8 } else { LONGEST_ID };
            format!("{name} ({})", String::from_iter(id.chars().take(length)))
        }
        _ => last_rank(id).into(),
    }
}

/// A short label for each of some features. Those that would share one keep their whole IDs.
pub fn labels<'a>(taxonomy: &Taxonomy, ids: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let (labelled, mut uses) =
        (Vec::from_iter(ids.into_iter().map(|id| (id, label(taxonomy, id)))), HashMap::new());
    labelled.iter().for_each(|(_, label)| *uses.entry(label).or_insert(0) += 1);
    let own = |(id, label): &(&String, String)| match taxonomy.name(id) {
        _ if uses[label] == 1 => label.clone(),
        Some(name) if !id.contains(name) => format!("{name} ({id})"),
        _ => id.to_string(),
    };
    labelled.iter().map(own).collect()
}

pub fn clade_label(taxonomy: &Taxonomy, tips: &[String]) -> String {
    let listed = labels(taxonomy, tips.iter().take(MOST_TIPS)).join(", ");
    match taxonomy.shared_name(tips) {
        Some(taxon) if tips.len() > 1 => format!("{} of {taxon}", count(tips.len(), "tip")),
        _ if tips.len() > MOST_TIPS => format!("{}: {listed}, …", count(tips.len(), "tip")),
        _ => listed,
    }
}

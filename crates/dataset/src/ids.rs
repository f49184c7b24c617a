//! What columns of IDs are called, and what IDs must satisfy.

use std::collections::HashMap;

use crate::DataProblem;
use crate::excerpt::shorten;

/// What rows are, in the name of the column that identifies them.
const THINGS: [&str; 13] = [
    "",
    "sample",
    "feature",
    "otu",
    "zotu",
    "asv",
    "gene",
    "transcript",
    "clade",
    "pathway",
    "genefamily",
    "target",
    "representativesequence",
];
/// What rows may be, though a column of this name may as well describe them.
const POSSIBLE_THINGS: [&str; 28] = [
    "run",
    "library",
    "barcode",
    "biosample",
    "specimen",
    "subject",
    "patient",
    "participant",
    "individual",
    "donor",
    "animal",
    "mouse",
    "tube",
    "cell",
    "file",
    "index",
    "row",
    "x",
    "taxon",
    "taxa",
    "taxonomy",
    "tax",
    "species",
    "genus",
    "sequence",
    "symbol",
    "entrez",
    "probe",
];

/// A column's name without what writers vary: letter case, punctuation and spaces.
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `name` is one of `things`, bare or with one of `endings`.
fn is_called(name: &str, things: &[&str], endings: &[&str]) -> bool {
    let key = key(name);
    let mut stems = endings.iter().filter_map(|ending| key.strip_suffix(ending));
    !key.is_empty() && (things.contains(&&*key) || stems.any(|stem| things.contains(&stem)))
}

/// Whether a column of this name holds IDs.
pub fn names_ids(name: &str) -> bool {
    // A gene's name is its symbol.
    is_called(name, &THINGS, &["id", "ids", "name", "names"]) && key(name) != "genename"
}

/// Whether a column of this name could hold IDs.
pub fn may_name_ids(name: &str) -> bool {
    let endings =
        ["s", "id", "name", "names", "no", "number", "code", "accession", "alias", "label"];
    let last_word = name.rsplit([' ', '_', '.', '-']).next().unwrap_or_default();
    names_ids(name)
        || [&THINGS[..], &POSSIBLE_THINGS].iter().any(|things| is_called(name, things, &endings))
        || last_word.eq_ignore_ascii_case("id")
        || name.ends_with("ID")
}

/// Whether `cells` only count upwards from 0 or 1, as the row names of R and pandas do.
pub fn only_count<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    (0..=1).any(|first: usize| cells.clone().zip(first..).all(|(cell, n)| cell.parse() == Ok(n)))
}

/// Checks that rows, given with their lines, each have an ID of their own.
pub fn check_rows<'a>(ids: impl Iterator<Item = (&'a str, u64)>) -> Result<(), (u64, DataProblem)> {
    let mut seen = HashMap::new();
    for (id, line) in ids {
        if id.is_empty() {
            return Err((line, DataProblem::MissingId("this row".into())));
        }
        if let Some(first) = seen.insert(id, line) {
            return Err((line, DataProblem::DuplicateRow { id: shorten(id), first }));
        }
    }
    Ok(())
}

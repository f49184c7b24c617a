//! When two spellings are one label.

use std::cmp::Reverse;

use ratiomics_core::{Factor, Partition};
use unicode_normalization::UnicodeNormalization;

use crate::Labels;

/// In a shorter word, letter case may carry the meaning: `Aa`, `mM`, cage `b`.
const SHORTEST_WORD: usize = 3;

/// The groups among `cells`.
pub fn group<'a>(cells: impl Iterator<Item = &'a str>, rule: Option<Labels>) -> Partition {
    Partition::new(cells.map(|cell| match rule {
        Some(Labels::Exact) => cell.nfc().collect(),
        _ => tidy(cell).to_lowercase(),
    }))
}

/// The spellings of each group, from the most frequent.
pub fn spellings(cells: &[&str], groups: &Partition) -> Vec<Vec<String>> {
    let of_group = |members: Vec<usize>| {
        let forms = Factor::new(members.iter().map(|&row| String::from_iter(cells[row].nfc())));
        let mut counted =
            Vec::from_iter(forms.partition().sizes().iter().map(Reverse).zip(forms.levels()));
        counted.sort();
        counted.into_iter().map(|(_, spelling)| spelling.clone()).collect()
    };
    groups.members().into_iter().map(of_group).collect()
}

/// Whether spellings that fold alike can only be one label: they agree in letter case, or are plain
/// capitalisations of whole words.
pub fn are_surely_one(spellings: &[String]) -> bool {
    let is_plain = |word: &str| {
        word.chars().count() >= SHORTEST_WORD
            && (!word.chars().skip(1).any(char::is_uppercase) || !word.contains(char::is_lowercase))
    };
    let tidied = Vec::from_iter(spellings.iter().map(|text| tidy(text)));
    let words = tidied.iter().flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
    tidied.iter().all(|text| *text == tidied[0])
        || words.filter(|word| !word.is_empty()).all(is_plain)
}

/// The form in which column names are compared.
pub fn fold(text: &str) -> String {
    normalised(text).to_lowercase()
}

/// A full stop after a word is a slip of typing, or of autocorrection.
fn tidy(text: &str) -> String {
    normalised(
        text.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphabetic)).unwrap_or(text),
    )
}

fn normalised(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ").nfkc().collect()
}

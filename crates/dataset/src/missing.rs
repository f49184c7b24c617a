//! The ways in which files say that a value is unknown.

/// What R, pandas and databases write. `None` and `Na` are common labels.
const CODES: [&str; 11] =
    ["", "NA", "na", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", "\\N"];
/// The terms of the sequence archives (INSDC), and abbreviations of the first, in any letter case.
const TERMS: [&str; 7] = [
    "not applicable",
    "not collected",
    "not provided",
    "restricted access",
    "missing",
    "n/a",
    "n.a.",
];
/// Words that people use for a missing value, but also for a group.
const WORDS: [&str; 8] = [
    "unknown",
    "unspecified",
    "undetermined",
    "nd",
    "no data",
    "not available",
    "not recorded",
    "not reported",
];

/// Whether a cell says that its value is unknown.
pub(crate) fn is_missing(text: &str) -> bool {
    // The archives give a reason after a colon.
    let term = text.split(':').next().unwrap_or_default().trim_end();
    CODES.contains(&text) || is_among(term, &TERMS) || is_spreadsheet_error(text)
}

/// Whether a cell is a mark that stands for a missing value in some files, and is a label in others.
pub(crate) fn is_doubtful_mark(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| matches!(c, '.' | '?' | '-' | '–' | '—'))
}

/// Whether a label reads like a missing value.
pub(crate) fn is_doubtful_word(text: &str) -> bool {
    is_among(text, &WORDS)
}

/// In any letter case, and with underscores for spaces.
fn is_among(text: &str, phrases: &[&str]) -> bool {
    let plain =
        text.bytes().map(|byte| if byte == b'_' { b' ' } else { byte.to_ascii_lowercase() });
    phrases.iter().any(|phrase| plain.clone().eq(phrase.bytes()))
}

/// Such as `#DIV/0!` and `#NAME?` in any language, or LibreOffice's `Err:502`.
fn is_spreadsheet_error(text: &str) -> bool {
    match text.strip_prefix('#') {
        Some(name) => {
            name.ends_with(['!', '?']) && !name.contains(char::is_lowercase)
                || ["N/A", "NV", "N/D", "N/B", "GETTING_DATA"].contains(&name)
        }
        None => text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok()),
    }
}

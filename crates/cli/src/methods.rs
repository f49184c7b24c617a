//! The last section of a report: what was done, whom to cite, and how to do it again.

use crate::output::Results;

pub const SELENERGY: &str = "Hinton and Mucha 2022";
pub const RFTEST: &str = "Zhang et al. 2022";
pub const PROPORTIONALITY: &str = "McGregor et al.";

/// Papers in full, each listed where the text cites it.
const REFERENCES: [(&str, &str); 2] = [
    (
        SELENERGY,
        "A simultaneous feature selection and compositional association test for detecting sparse associations in high-dimensional metagenomic data",
    ),
    (
        RFTEST,
        "RFtest: a robust and flexible community-level test for microbiome data powerfully detects phylogenetically clustered signals",
    ),
];

/// `text` is a few sentences for a paper's methods.
pub fn describe(results: &mut Results, text: &str) {
    let words = std::env::args_os().skip(1).map(|word| quoted(&word.to_string_lossy()));
    let command = Vec::from_iter(["ratiomics".into()].into_iter().chain(words)).join(" ");
    let cited = REFERENCES.iter().filter(|(authors, _)| text.contains(authors));
    let text = format!(
        "{text} All was computed with ratiomics {}, by the command below.",
        env!("CARGO_PKG_VERSION")
    );
    let section = results.section("Methods", text, &[]).code(command);
    cited
        .fold(section, |section, (authors, title)| {
            section.paragraph(format!("{authors}. {title}."))
        })
        .add_to_appendix();
}

/// A word as a POSIX shell takes it.
fn quoted(word: &str) -> String {
    match !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./,=:+".contains(c)) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

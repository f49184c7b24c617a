//! The last section of a report: what was done, whom to cite, and how to do it again.

use crate::Report;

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
pub fn describe(report: &mut Report, text: &str) {
    let cited = REFERENCES.iter().filter(|(authors, _)| text.contains(authors));
    let (version, command) = (env!("CARGO_PKG_VERSION"), report.command.clone());
    let how = if command.is_some() { ", by the command below" } else { "" };
    let text = format!("{text} Everything was computed with ratiomics {version}{how}.");
    let section = report.section("Methods", text, &[]).code(command);
    cited
        .fold(section, |section, (authors, title)| {
            section.paragraph(format!("{authors}. {title}."))
        })
        .add_to_appendix();
}

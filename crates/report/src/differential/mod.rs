//! The features that differ, in words and figures.

mod figures;
mod summary;

use ratiomics_analysis::differential::TermDifferences;
use ratiomics_analysis::{DifferentialRequest, DifferentialResult, FALSE_DISCOVERY_RATE};

use crate::render::in_folders;
use crate::words::{count, percent};
use crate::{Render, Report, depth, dropped, methods};

const ASSUMPTION: &str =
    "changes are relative to the majority of the features, which is taken to be unchanged";

impl Render for DifferentialResult {
    type Request = DifferentialRequest;

    fn describe(&self, report: &mut Report) {
        let found = |term: &TermDifferences| format!("{} with {}", term.features_found, term.term);
        report.headline(format!(
            "Differential abundance: of {}, at a false discovery rate of {}, these are associated: {}", count(self.features, "feature"), percent(FALSE_DISCOVERY_RATE),
            Vec::from_iter(self.terms.iter().map(found)).join(", ")
        ));
        report.item("Samples", self.samples.to_string());
        let all = self.features + self.dropped.feature_count;
        report.item(
            "Features",
            format!(
                "{} of {all}, present in at least {} of the samples",
                self.features,
                percent(self.min_prevalence)
            ),
        );
        report.item("Assumption", ASSUMPTION);
        dropped::describe(report, &self.dropped);
        report.warnings.extend(self.not_tested.iter().map(ToString::to_string));
        for (number, term) in (1..).zip(&self.terms) {
            summary::describe(report, self, term);
            if report.has_page() {
                figures::describe(report, self, term, &suffix(number));
            }
        }
        methods::describe(report, &what_was_done(self));
    }

    fn possible_files(request: &DifferentialRequest, _: &[String]) -> Vec<String> {
        let terms = request.roles.formula.as_ref().map_or(1, |formula| formula.terms().len());
        let figures = (1..=terms)
            .map(suffix)
            .map(|suffix| format!(" effects{suffix}.svg abundances{suffix}.svg"));
        in_folders(
            [""],
            &figures.fold("differential.tsv differential_clades.tsv".into(), |all: String, own| {
                all + &own
            }),
        )
    }
}

/// The figures of each term after the first are numbered.
fn suffix(number: usize) -> String {
    if number > 1 { format!("_{number}") } else { String::new() }
}

fn what_was_done(result: &DifferentialResult) -> String {
    let mut text = format!(
        "The {} features present in at least {} of the {} samples were tested for differential abundance; {ASSUMPTION}. Each count was \
         transformed to the chance of detection at common depths, and the variation that many features share was reduced by shrinking their \
         leading principal components.",
        result.features,
        percent(result.min_prevalence),
        result.samples
    );
    for term in &result.terms {
        let adjusted = if term.covariates.is_empty() {
            String::new()
        } else {
            format!(", adjusted for {}", term.covariates.join(", "))
        };
        text += &format!(
            " The p-values for {}{adjusted} rest on up to {} permutations ({}).",
            term.term, result.permutations, term.scheme
        );
        text.extend(term.tested.iter().map(|(_, check)| depth::what_was_done(check.action)));
    }
    format!(
        "{text} The q-values follow Benjamini and Hochberg (1995), with weights for precision (Genovese et al. 2006), and the seed was {}.",
        result.seed.get()
    )
}

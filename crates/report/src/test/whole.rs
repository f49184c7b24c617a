//! The order in which one test is described.

use ratiomics_analysis::TestResult;

use super::{account, clades, components, null, overview, signature};
use crate::{Report, methods, ordination};

pub fn describe(report: &mut Report, result: &TestResult) {
    overview::describe(report, result);
    components::summarise(report, result);
    summarise_features(report, result);
    if !report.has_page() {
        return;
    }
    null::describe(report, result);
    components::describe(report, result);
    match &result.details.ordination {
        Some(Ok(found)) => {
            let text = format!(
                "Principal coordinates of the {} distances between {} of the {} samples, without regard to the outcome or any covariate. \
                 Two axes show only some of the variation, so groups can differ and still overlap here.",
                found.distance,
                found.samples.len(),
                result.samples
            );
            ordination::describe(report, found, text);
        }
        Some(Err(reason)) => {
            report
                .section(
                    "Ordination",
                    format!("The samples could not be ordinated: {reason}."),
                    &[],
                )
                .add();
        }
        None => {}
    }
    signature::describe(report, result);
    clades::describe(report, result);
    methods::describe(report, &account::what_was_done(result));
}

/// The log-ratios and the clades.
pub fn summarise_features(report: &mut Report, result: &TestResult) {
    signature::summarise(report, result);
    clades::summarise(report, result);
}

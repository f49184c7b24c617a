//! What every test reports: its p-value, and how the study was prepared and permuted.

use ratiomics_analysis::TestResult;
use ratiomics_analysis::core::Variable;
use ratiomics_analysis::test::{Design, Distance, MethodName, Resolution};

use crate::words::{count, outcome, rounded};
use crate::{Report, depth, dropped};

pub fn describe(report: &mut Report, result: &TestResult) {
    let subject =
        if result.method == MethodName::Permdisp { "community's dispersion" } else { "community" };
    let doubt = if result.is_significant() { "" } else { "no evidence that " };
    report.headline(format!(
        "{}: {doubt}the {subject} is associated with {} (p = {})",
        result.method.title(),
        result.outcome.column,
        rounded(result.p_value)
    ));
    match result.resolution {
        Some(resolution) => describe_p_value(report, result, resolution),
        None => report.item("p-value", "the smallest of the adjusted ones below"),
    }
    report.item("Outcome", outcome(&result.outcome));
    if !result.covariates.is_empty() {
        let terms = result.covariates.iter().map(|one| format!("{} ({})", one.name, one.term));
        report.item("Covariates", Vec::from_iter(terms).join(", "));
    }
    if let Some(design) = &result.design {
        // Strata and subjects say it all, unless residuals or changes were permuted.
        let preparation = result.details.analysis.as_ref().map(|analysis| &analysis.preparation);
        match preparation
            .is_some_and(|own| own.change.is_some() || own.hypothesis.is_for_linear_statistics())
        {
            true => report.item("Design", &design.scheme),
            false => describe_design(report, design, result.samples),
        }
    }
    if result.distance == Some(Distance::Given) {
        report.item("Depth", "could not be checked, because distances do not show it");
    } else if let Some(analysis) = &result.details.analysis {
        let preparation = &analysis.preparation;
        depth::describe(report, &preparation.depth);
        let kept = preparation.study.table().features().len();
        let (all, needed) =
            (kept + result.dropped.feature_count, count(preparation.least_occurrences(), "sample"));
        report.item("Features", format!("{kept} of {all}, present in at least {needed}"));
    }
    describe_reading(report, result);
}

/// What was left out, and how doubtful columns were read.
pub fn describe_reading(report: &mut Report, result: &TestResult) {
    dropped::describe(report, &result.dropped);
    for covariate in &result.details.doubtful_covariates {
        let is_categorical = matches!(covariate.variable, Variable::Categorical(_));
        let other = if is_categorical { "--numeric" } else { "--categorical" };
        report
            .notes
            .extend(covariate.note.iter().map(|note| format!("{note}; {other} changes that")));
    }
}

fn describe_p_value(report: &mut Report, result: &TestResult, resolution: Resolution) {
    let Resolution { p_value_interval: (low, high), smallest_possible_p_value: smallest, exact } =
        resolution;
    let basis = match exact {
        true => format!(
            "exact over all {} permutations; the smallest possible is {}",
            result.permutations + 1,
            rounded(smallest)
        ),
        false => format!(
            "from {} with seed {} (95% interval {} to {})",
            count(result.permutations, "permutation"),
            result.seed.get(),
            rounded(low),
            rounded(high)
        ),
    };
    report.item("p-value", format!("{}, {basis}", rounded(result.p_value)));
    if smallest > TestResult::LEVEL {
        let remedy = if exact {
            "the design has too few independent units"
        } else {
            "run more permutations"
        };
        report
            .warnings
            .push(format!("no p-value below {} was possible: {remedy}", rounded(smallest)));
    }
}

fn describe_design(report: &mut Report, design: &Design, samples: usize) {
    let mut text = match design.constant_subjects.zip(design.varying_subjects) {
        Some((constant, varying)) => {
            format!(
                "{} permuted as wholes, {varying} compared within themselves",
                count(constant, "subject")
            )
        }
        None => format!("{} taken as independent", count(samples, "sample")),
    };
    if let Some(strata) = design.stratum_count {
        text += &format!(", within {strata} strata of {}", design.strata.join(" and "));
    }
    report.item("Design", text);
}

//! The paragraph that a paper's methods can take over.

use ratiomics_analysis::TestResult;
use ratiomics_analysis::core::summary;
use ratiomics_analysis::omnibus::{Method, Preparation};
use ratiomics_analysis::test::{Design, MethodName};

use crate::depth;
use crate::methods::{RFTEST, SELENERGY};
use crate::words::{count, rounded};

pub fn what_was_done(result: &TestResult) -> String {
    let seed = result.seed.get();
    let Some(Design { strata, subject, scheme, .. }) = &result.design else {
        return format!(
            "Each subgroup was tested by itself ({}), with seed {seed}, and the p-values were adjusted by Holm's (1979) method. \
             The report in each subgroup's folder has the details.",
            result.method.title()
        );
    };
    let mut text = format!(
        "The association of the community with {} was tested in {} samples by {}.",
        result.outcome.column,
        result.samples,
        test(result)
    );
    if let (Some(analysis), Some(_)) = (&result.details.analysis, result.features) {
        text += &preparation(&analysis.preparation);
    }
    if !result.covariates.is_empty() {
        let names = Vec::from_iter(result.covariates.iter().map(|one| one.name.as_str()));
        text += &format!(" The test was adjusted for {}.", names.join(", "));
    }
    if result.outcome.events.is_some() {
        text += " The survival times entered as the martingale residuals of a Cox (1972) model of any covariates and strata.";
    }
    let all =
        if result.resolution.is_some_and(|resolution| resolution.exact) { "all " } else { "" };
    text += &format!(" The p-value rests on {all}{} permutations", result.permutations);
    if !strata.is_empty() {
        text += &format!(" within strata of {}", strata.join(" and "));
    }
    if let Some(column) = subject {
        text += &format!(", respecting the repeated measures of each {column}");
    }
    format!("{text}, with seed {seed}: {scheme}.")
}

fn test(result: &TestResult) -> String {
    let on_distances =
        |test| format!("{test} on {} distances", result.distance.unwrap_or_default());
    match result.method {
        MethodName::Omnibus => format!(
            "an omnibus permutation test that combines, as far as each applies, a random forest test ({RFTEST}), PERMANOVA on several \
             distances (Anderson 2001), SelEnergyPerm ({SELENERGY}) and PERMDISP (Anderson 2006), by the weighted sum of their reciprocal p-values"
        ),
        MethodName::SelEnergy => {
            format!(
                "SelEnergyPerm ({SELENERGY}), with the whole selection of log-ratios repeated on every permutation"
            )
        }
        MethodName::Forest => match &result.details.method {
            Method::Forest(options) => {
                format!("RFtest ({RFTEST}), with forests of {} trees", options.forest.trees)
            }
            _ => format!("RFtest ({RFTEST})"),
        },
        MethodName::Permanova => on_distances("PERMANOVA (Anderson 2001)"),
        MethodName::Anosim => on_distances("ANOSIM (Clarke 1993)"),
        MethodName::Energy => on_distances("the energy test (Rizzo and Székely 2016)"),
        MethodName::Permdisp => on_distances("PERMDISP (Anderson 2006)"),
        MethodName::Mirkat => "optimal MiRKAT (Zhao et al. 2015)".into(),
        MethodName::Mispu => "aMiSPU (Wu et al. 2016)".into(),
        MethodName::Omiat => "OMiAT (Koh et al. 2017)".into(),
    }
}

fn preparation(preparation: &Preparation) -> String {
    let (table, needed) =
        (preparation.study.table(), count(preparation.least_occurrences(), "sample"));
    let mut text =
        format!(" The {} features present in at least {needed} were kept.", table.features().len());
    text += &depth::what_was_done(preparation.depth.action);
    if table.holds_counts() {
        text +=
            &format!(" The median sample had {} reads.", rounded(summary::median(table.depths())));
    }
    text
}

//! The paragraph that a paper's methods can take over.

use ratiomics_analysis::ProportionalityResult;
use ratiomics_analysis::proportionality::{EstimatorName, ShrinkageName};

use crate::methods::PROPORTIONALITY;
use crate::words::percent;

fn has_groups(result: &ProportionalityResult) -> bool {
    result.groups.iter().any(|network| network.group.is_some())
}

pub fn scale(result: &ProportionalityResult) -> String {
    result
        .reference
        .as_ref()
        .map_or("centred log-ratios".into(), |id| format!("log-ratios over {id}"))
}

pub fn filter(result: &ProportionalityResult) -> String {
    let within = if has_groups(result) { " of every group" } else { "" };
    format!("present in at least {} of the samples{within}", percent(result.min_prevalence))
}

pub fn what_was_done(result: &ProportionalityResult) -> String {
    let model = format!("a multinomial logit-normal model of the counts ({PROPORTIONALITY})");
    let how = match (result.estimator, result.shrinkage) {
        (EstimatorName::Empirical, _) => "the sample covariance after replacing zeros".into(),
        (EstimatorName::JointMode, _) => {
            format!("{model}, fitted by its authors' algorithm with a graphical lasso")
        }
        (_, Some(ShrinkageName::Lasso)) => {
            format!("{model}, fitted by variational EM with a graphical lasso")
        }
        (_, Some(ShrinkageName::None)) => format!("{model}, fitted by variational EM"),
        _ => format!("{model}, fitted by variational EM, with empirical Bayes shrinkage"),
    };
    let units = if result.subjects.is_some() { "subjects" } else { "samples" };
    let differences = result.difference_counts.map(|_| {
        format!(" Differences were tested by permuting the groups among the {units}, after rarefying them to the same depths.")
    });
    let adjusted = match &result.adjusted_for[..] {
        [] => String::new(),
        columns => format!(
            " The log-ratios were adjusted for {}, and permuted within the levels of the categorical ones.",
            columns.join(", ")
        ),
    };
    format!(
        "The proportionality ρ among the {} features {} was estimated in {} samples, on {}, from {how}.{adjusted} \
         Each pair was tested by permuting every feature on its own among the {units}.{} \
         The q-values follow Benjamini and Hochberg (1995), and the seed was {}.",
        result.features,
        filter(result),
        result.samples,
        scale(result),
        differences.unwrap_or_default(),
        result.seed.get()
    )
}

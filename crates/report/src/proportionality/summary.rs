//! The summary of proportionality.

use ratiomics_analysis::proportionality::{DifferenceCounts, Network, RankedPair};
use ratiomics_analysis::{FALSE_DISCOVERY_RATE, ProportionalityResult};

use super::account::{filter, scale};
use crate::words::{count, percent, rounded};
use crate::{Report, dropped};

const MOST_SHOWN: usize = 10;

/// `names` has a label for each feature that passed the filter.
pub fn describe(report: &mut Report, result: &ProportionalityResult, names: &[String]) {
    let positive = |network: &Network| match &network.group {
        Some(name) => format!("{} in {name}", network.positive_pairs),
        None => network.positive_pairs.to_string(),
    };
    report.headline(format!(
        "Proportionality of {} features in {} samples: of {}, {} are positively associated",
        result.features,
        result.samples,
        count(result.groups.first().map_or(0, |network| network.pair_count), "pair"),
        Vec::from_iter(result.groups.iter().map(positive)).join(", ")
    ));
    report.item("Estimator", result.estimator.name());
    let is_chosen = result.reference.is_some() && result.request.reference.is_none();
    report.item(
        "Scale",
        scale(result) + if is_chosen { ", the most stable of the abundant features" } else { "" },
    );
    let all = result.features + result.dropped.feature_count;
    report.item("Features", format!("{} of {all}, {}", result.features, filter(result)));
    if let (Some(column), Some(subjects)) = (&result.request.subject, result.subjects) {
        report.item(
            "Design",
            format!("{} in {column}, permuted as wholes", count(subjects, "subject")),
        );
    }
    if !result.adjusted_for.is_empty() {
        report.item("Adjusted for", result.adjusted_for.join(", "));
    }
    dropped::describe(report, &result.dropped);
    result.groups.iter().for_each(|network| describe_network(report, network, names));
    if let Some(counts) = result.difference_counts {
        describe_differences(report, result, counts, names);
    }
}

fn describe_network(report: &mut Report, network: &Network, names: &[String]) {
    let heading = network
        .group
        .as_ref()
        .map(|name| format!("{name}, {}: ", count(network.samples, "sample")));
    report.say(format!(
        "\n{}{} positive and {} negative associations among {}, at a false discovery rate of {}",
        heading.unwrap_or_default(),
        network.positive_pairs,
        network.negative_pairs,
        count(network.pair_count, "pair"),
        percent(FALSE_DISCOVERY_RATE)
    ));
    report.say("\n     rho  unshrunk (95% interval)     q-value  features");
    for RankedPair { rho, pair, .. } in network.ranked().take(MOST_SHOWN) {
        let ((low, high), q) = (pair.interval, pair.q_value.map_or("none".into(), rounded));
        let (one, other, unshrunk) =
            (&names[pair.features.0], &names[pair.features.1], pair.unshrunk_rho);
        report.say(format!(
            "{rho:>8.2}{unshrunk:>8.2} ({low:>5.2} to {high:>5.2}){q:>12}  {one}, {other}"
        ));
    }
}

fn describe_differences(
    report: &mut Report,
    result: &ProportionalityResult,
    counts: DifferenceCounts,
    names: &[String],
) {
    let (found, tested, rate) =
        (counts.found, count(counts.tested, "comparison"), percent(FALSE_DISCOVERY_RATE));
    report.say("");
    report.item(
        "Differences",
        format!("{found} of {tested} differ between groups, at a false discovery rate of {rate}"),
    );
    report.say("\n  difference   q-value  features: rho in each group");
    for one in result.differences.iter().take(MOST_SHOWN) {
        let (a, b) = (result.groups[one.groups.0].name(), result.groups[one.groups.1].name());
        let (first, second, (rho_a, rho_b)) =
            (&names[one.features.0], &names[one.features.1], one.rho);
        let (size, q) = (one.size(), rounded(one.q_value));
        report
            .say(format!("{size:>12.2}{q:>10}  {first}, {second}: {a} {rho_a:.2}, {b} {rho_b:.2}"));
    }
}

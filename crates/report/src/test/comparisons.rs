//! The tests of subgroups and of pairs of groups.

use ratiomics_analysis::test::Comparison;

use super::whole;
use crate::words::rounded;
use crate::{Report, Table};

pub fn describe(report: &mut Report, comparisons: &[Comparison]) {
    if comparisons.is_empty() {
        return;
    }
    let labels = Vec::from_iter(comparisons.iter().map(Comparison::label));
    let width = labels.iter().map(|label| label.chars().count()).fold("subgroup".len(), usize::max);
    report.say("\nSubgroup tests, with Holm's adjustment\n");
    report.say(format!("  {:<width$}  samples   p-value  adjusted", "subgroup"));
    let mut rows = Vec::new();
    for (comparison, label) in comparisons.iter().zip(labels) {
        let (Some(result), Some(folder)) = (&comparison.result, &comparison.folder) else {
            let reason =
                format!("not tested: {}", comparison.not_tested.as_deref().unwrap_or_default());
            report.say(format!("  {label:<width$}  {reason}"));
            rows.push([label, String::new(), String::new(), String::new(), reason]);
            continue;
        };
        let (samples, p) = (result.samples, rounded(result.p_value));
        let adjusted = comparison.adjusted_p_value.map(rounded).unwrap_or_default();
        let note = match result.depth.as_ref().map(|depth| depth.action.as_str()) {
            Some("censored") => "  censored",
            Some("matched" | "rarefied") => "  rarefied",
            _ => "",
        };
        report.say(format!("  {label:<width$}{samples:>9}{p:>10}{adjusted:>10}{note}"));
        report.nest(&label, folder, |own| whole::describe(own, result));
        rows.push([label, samples.to_string(), p, adjusted, format!("{folder}report.html")]);
    }
    report
        .section(
            "Subgroup tests",
            "The p-values are adjusted for one another by Holm's method.",
            &["comparisons.tsv"],
        )
        .table(Table::new(["subgroup", "samples", "p-value", "adjusted", "details"], rows))
        .add();
}

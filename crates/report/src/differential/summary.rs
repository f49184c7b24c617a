//! The top of one term's table.

use ratiomics_analysis::differential::{Difference, TermDifferences};
use ratiomics_analysis::{DifferentialResult, FALSE_DISCOVERY_RATE};

use crate::names::{clade_label, labels};
use crate::words::{count, outcome, percent, rounded};
use crate::{Report, Table, depth};

const MOST_SHOWN: usize = 15;
const MOST_LISTED: usize = 50;
const HEADER: [&str; 5] = ["log2 fold change", "95% interval", "q-value", "prevalence", "feature"];

/// What to call each of some rows.
pub fn names(result: &DifferentialResult, rows: &[&Difference], has_levels: bool) -> Vec<String> {
    let taxonomy = &result.kept.taxonomy;
    let name = |row: &&Difference| {
        let name = match (&row.members[..], row.feature.starts_with("clade ")) {
            ([], _) => labels(taxonomy, [&row.feature]).remove(0),
            (tips, true) => format!("{}, {}", row.feature, clade_label(taxonomy, tips)),
            (tips, false) => format!(
                "{} ({})",
                row.feature.rsplit(';').next().unwrap_or_default().trim(),
                count(tips.len(), "feature")
            ),
        };
        row.level
            .iter()
            .filter(|_| has_levels)
            .fold(name, |name, level| format!("{name}, in {level}"))
    };
    rows.iter().map(name).collect()
}

/// The rows that were found, and the fold changes of an interaction that was.
pub fn found(rows: &[Difference]) -> Vec<&Difference> {
    let features =
        rows.chunk_by(|one, other| one.feature == other.feature).filter(|own| own[0].is_found());
    features.flatten().filter(|row| row.is_found() || row.q_value.is_none()).collect()
}

pub fn has_levels(term: &TermDifferences) -> bool {
    term.differences.first().is_some_and(|row| row.log2_fold_change.is_none())
}

pub fn describe(report: &mut Report, result: &DifferentialResult, term: &TermDifferences) {
    report.say("");
    report.item("Term", outcome(&term.outcome));
    let measure = match (
        &term.reference_level,
        term.differences.first().and_then(|row| row.level.as_ref()),
    ) {
        (Some(reference), Some(level)) => format!("{level} against {reference}"),
        (Some(reference), None) => format!("each level against {reference}"),
        (None, Some(column)) => format!("for {column}, beyond the main effects"),
        (None, None) if term.outcome.events.is_some() => "for one event more than expected".into(),
        (None, None) if has_levels(term) => {
            "for each column of the interaction, beyond the main effects".into()
        }
        (None, None) => "for one unit more".into(),
    };
    report.item("Fold changes", measure);
    if !term.covariates.is_empty() {
        report.item("Covariates", term.covariates.join(", "));
    }
    report.item("Design", &term.scheme);
    term.tested.iter().for_each(|(_, check)| depth::describe(report, check));

    let kinds = [
        ("feature", &term.differences, Some(term.features_found), "differential.tsv"),
        ("clade", &term.clades, term.clades_found, "differential_clades.tsv"),
    ];
    for (kind, rows, number, file) in kinds {
        let Some(number) = number else { continue };
        let (mut shown, heading) =
            (found(rows), format!("{} associated with {}", count(number, kind), term.term));
        shown.truncate(MOST_LISTED);
        let cells = Vec::from_iter(
            shown
                .iter()
                .zip(names(result, &shown, has_levels(term)))
                .map(|(row, name)| cells(row, name)),
        );
        report.say(format!("\n{heading}"));
        if !cells.is_empty() {
            report.say(format!("The prevalence is that in {}.\n", groups(rows)));
        }
        let header = (!cells.is_empty()).then(|| HEADER.map(String::from));
        for [change, interval, q, prevalence, name] in
            header.iter().chain(cells.iter().take(MOST_SHOWN))
        {
            report.say(format!("{change:>18}{interval:>18}{q:>10}  {prevalence:<14}  {name}"));
        }
        let text = format!(
            "At a false discovery rate of {}, from the smallest q-value. The prevalence is that in {}.",
            percent(FALSE_DISCOVERY_RATE),
            groups(rows)
        );
        report.section(heading, text, &[file]).table(Table::new(HEADER, cells)).add();
    }
}

fn groups(rows: &[Difference]) -> String {
    Vec::from_iter(rows.iter().take(1).flat_map(|row| row.prevalence.keys()).map(String::as_str))
        .join(", ")
}

fn cells(row: &Difference, name: String) -> [String; 5] {
    let interval = row.interval.map(|(low, high)| format!("{} to {}", rounded(low), rounded(high)));
    let prevalence =
        Vec::from_iter(row.prevalence.values().map(|&own| percent((100.0 * own).round() / 100.0)))
            .join(" ");
    let [change, q] =
        [row.log2_fold_change, row.q_value].map(|value| value.map(rounded).unwrap_or_default());
    [change, interval.unwrap_or_default(), q, prevalence, name]
}

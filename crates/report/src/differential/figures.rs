//! The fold changes of the top features, and their abundances.

use ratiomics_analysis::DifferentialResult;
use ratiomics_analysis::core::summary;
use ratiomics_analysis::differential::TermDifferences;
use ratiomics_analysis::transform::closure;

use super::summary::{found, has_levels, names};
use crate::{Figure, Panel, Point, Report, Series, groups, shorten};

const MOST_EFFECTS: usize = 20;
const MOST_PANELS: usize = 9;
const TITLE_LINE: usize = 44;

pub fn describe(
    report: &mut Report,
    result: &DifferentialResult,
    term: &TermDifferences,
    suffix: &str,
) {
    let mut rows = found(&term.differences);
    let Some((study, _)) = term.tested.as_ref().filter(|_| !rows.is_empty()) else { return };

    let mut effects = Vec::from_iter(
        rows.iter().copied().filter(|row| row.interval.is_some()).take(MOST_EFFECTS),
    );
    effects.sort_by(|one, other| {
        one.log2_fold_change.partial_cmp(&other.log2_fold_change).expect("fold changes are finite")
    });
    let points = (0..).zip(&effects).filter_map(|(place, row)| {
        Some(Point { x: f64::from(place), y: row.log2_fold_change?, interval: row.interval })
    });
    let panel = Panel {
        series: vec![Series::new("", points)],
        categories: names(result, &effects, has_levels(term)),
        reference: Some(0.0),
        ..Panel::new("", "", "log2 fold change")
    };
    let text = "The features with the smallest q-values, and their 95% intervals. Being on top takes some luck, so they tend to be too far from 0.";
    report
        .section(format!("Fold changes with {}", term.term), text, &[])
        .figure(format!("effects{suffix}.svg"), Figure::of(panel).to_svg())
        .add();

    rows.dedup_by(|one, other| one.feature == other.feature);
    rows.truncate(MOST_PANELS);
    let (table, outcome) = (study.table(), study.outcome().variable());
    let Ok(proportions) = closure(table) else { return };
    let panels = rows.iter().zip(names(result, &rows, false)).filter_map(|(row, name)| {
        let values = Vec::from_iter(
            proportions.column(table.features().iter().position(|id| *id == row.feature)?),
        );
        let least = summary::smallest_positive(values.iter().copied()).min(1.0);
        let logs = Vec::from_iter(values.iter().map(|value| value.max(least / 2.0).log10()));
        Some(groups::panel(
            &shorten(&name, TITLE_LINE),
            [&term.term, "log10 relative abundance"],
            outcome,
            &logs,
        ))
    });
    let figure = Figure { panels: panels.collect(), columns: 3, ..Figure::default() };
    let text = "Without regard to any covariate. A sample without reads is drawn at half of the feature's smallest relative abundance.";
    report
        .section(format!("The top features by {}", term.term), text, &[])
        .figure(format!("abundances{suffix}.svg"), figure.to_svg())
        .add();
}

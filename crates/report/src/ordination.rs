//! The first two principal coordinates.

use ratiomics_analysis::Ordination;
use ratiomics_analysis::core::{Factor, Variable, summary};

use crate::words::{percent, rounded};
use crate::{Figure, Mark, Panel, Report, Series};

pub fn describe(report: &mut Report, ordination: &Ordination, text: String) {
    let Ordination { samples, coordinates, proportions, outcome, .. } = ordination;
    let groups = outcome.as_ref().map_or_else(|| Factor::new(vec![""; samples.len()]), colours);
    let along = |sample, axis| coordinates.row(sample).get(axis).copied().unwrap_or(0.0);
    let series = |members: Vec<usize>| Series {
        mark: if samples.len() > 500 { Mark::Faint } else { Mark::Solid },
        ..Series::new(
            groups.label(members[0]),
            members.iter().map(|&sample| (along(sample, 0), along(sample, 1))),
        )
    };
    let mut series = Vec::from_iter(groups.partition().members().into_iter().map(series));
    series.sort_by(|one, other| one.name.cmp(&other.name));
    let [x, y] = [0, 1].map(|axis| {
        format!("axis {} ({})", axis + 1, percent(proportions.get(axis).copied().unwrap_or(0.0)))
    });
    let figure = Figure::of(Panel { series, ..Panel::new("", x, y) });
    report
        .section("Ordination", text, &["pcoa.tsv"])
        .figure("ordination.svg", figure.to_svg())
        .add();
}

/// The groups, or the thirds of a number.
fn colours(outcome: &Variable) -> Factor {
    match outcome {
        Variable::Categorical(factor) => factor.clone(),
        Variable::Continuous(values) => {
            let sorted = summary::sorted(values.iter().copied());
            let [low, high] = [1.0, 2.0].map(|thirds| summary::quantile(&sorted, thirds / 3.0));
            let third = |&value: &f64| match value {
                _ if value <= low => format!("1: up to {}", rounded(low)),
                _ if value <= high => format!("2: up to {}", rounded(high)),
                _ => format!("3: above {}", rounded(high)),
            };
            Factor::new(values.iter().map(third))
        }
    }
}

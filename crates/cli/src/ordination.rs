//! Principal coordinates, as a table and as a figure.

use ratiomics_core::{Factor, Variable, summary};
use ratiomics_distance::LeadingAxes;
use ratiomics_report::{Figure, Mark, Panel, Series};

use crate::output::Results;
use crate::table::write_matrix;
use crate::words::{percent, rounded};

/// Adds `pcoa.tsv`, and the first two axes to the report.
pub fn report(
    results: &mut Results,
    samples: &[String],
    axes: LeadingAxes,
    text: String,
    outcome: Option<&Variable>,
) {
    let (LeadingAxes { coordinates, shares }, samples) = (axes, samples.to_vec());
    let groups = outcome.map_or_else(|| Factor::new(vec![""; samples.len()]), colours);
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
        format!("axis {} ({})", axis + 1, percent(shares.get(axis).copied().unwrap_or(0.0)))
    });
    let figure = Figure::of(Panel { series, ..Panel::new("", x, y) });
    results
        .section("The samples", text, &["pcoa.tsv"])
        .figure("ordination.svg", figure.to_svg())
        .add();

    let names = Vec::from_iter((1..=shares.len()).map(|axis| format!("axis{axis}")));
    results
        .file("pcoa.tsv", move |sink| write_matrix(sink, "sample", &samples, &names, &coordinates));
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

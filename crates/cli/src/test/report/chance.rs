//! The observed statistic against its null distribution.

use ratiomics_omnibus::Finding;
use ratiomics_permute::NullDistribution;
use ratiomics_report::{Figure, Mark, Panel, Series};

use crate::output::Results;
use crate::words::count;

/// The null distribution of the statistic that the p-value comes from.
pub fn describe(results: &mut Results, finding: &Finding) {
    let column = |null: &NullDistribution, scale: fn(f64) -> f64| {
        Vec::from_iter(null.values().column(0).map(scale))
    };
    let combined =
        |null| (column(null, f64::log10), "combined evidence, log10 of the sum of weight / p");
    let (values, name) = match finding {
        Finding::Omnibus(result) => combined(&result.combined),
        Finding::SelEnergy(result) if result.arms.len() > 1 => combined(&result.combined),
        Finding::SelEnergy(result) => {
            (column(&result.null, f64::from), "F of the selected log-ratios")
        }
        Finding::Forest(result) if result.forests.len() > 1 => combined(&result.combined),
        Finding::Forest(result) => {
            (column(&result.null, f64::abs), "the forest's error, where less is more extreme")
        }
        Finding::Distance(result) => (column(&result.null, f64::from), "the test's statistic"),
        Finding::Score(result) => {
            let all = Vec::from_iter(
                (0..result.names.len()).map(|column| result.null.row_p_values(column)),
            );
            let smallest =
                |row: usize| all.iter().map(|p_values| p_values[row]).fold(1.0, f64::min);
            (
                (0..all[0].len()).map(|row| -smallest(row).log10()).collect(),
                "-log10 of the smallest p-value",
            )
        }
    };
    let histogram = Series::histogram("relabelled", &values[1..]);
    let top = histogram.points.iter().map(|point| point.y).fold(1.0, f64::max);
    let observed = Series {
        mark: Mark::Line,
        ..Series::new("observed", [(values[0], 0.0), (values[0], top)])
    };
    let figure = Figure::of(Panel {
        series: vec![histogram, observed],
        ..Panel::new("", name, "relabellings")
    });
    let text = format!(
        "The outcome was relabelled {} in ways that would change nothing were there no association. \
         The p-value is the share of all labellings that are at least as extreme as the observed one.",
        count(values.len() - 1, "time")
    );
    results
        .section("Against chance", text, &["null.tsv"])
        .figure("null.svg", figure.to_svg())
        .add();
}

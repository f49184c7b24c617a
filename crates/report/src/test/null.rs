//! The observed statistic against its null distribution.

use ratiomics_analysis::TestResult;
use ratiomics_analysis::test::{Null, NullScale};

use crate::words::count;
use crate::{Figure, Mark, Panel, Report, Series};

pub fn describe(report: &mut Report, result: &TestResult) {
    let Some(Null { overall: values, scale, .. }) = &result.details.null else { return };
    let name = match scale {
        NullScale::Statistic => "test statistic",
        NullScale::Error => "the forest's error, where less is more extreme",
        NullScale::Combined => "combined statistic, log10 of the sum of weight / p",
        NullScale::SmallestP => "-log10 of the smallest p-value",
    };
    let histogram = Series::histogram("permuted", &values[1..]);
    let top = histogram.points.iter().map(|point| point.y).fold(1.0, f64::max);
    let observed = Series {
        mark: Mark::Line,
        ..Series::new("observed", [(values[0], 0.0), (values[0], top)])
    };
    let figure = Figure::of(Panel {
        series: vec![histogram, observed],
        ..Panel::new("", name, "permutations")
    });
    let text = format!(
        "The outcome was permuted {} as the design allows. The p-value is the proportion of the permutations, \
         the observed outcome among them, whose statistic is at least as extreme as the observed one.",
        count(values.len() - 1, "time")
    );
    report
        .section("Null distribution", text, &["null.tsv"])
        .figure("null.svg", figure.to_svg())
        .add();
}

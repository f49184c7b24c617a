//! The results of `--pairwise` and `--by`.

use std::collections::HashSet;

use ratiomics_omnibus::{Comparison, Method};
use ratiomics_report::Table;
use serde_json::json;

use super::Args;
use crate::dropped::Dropped;
use crate::output::{Results, folder_name};
use crate::table::{Cell, Tsv};
use crate::words::rounded;

/// The smallest adjusted p-value, which tests that there is no association in any part.
pub fn overall_p(comparisons: &[Comparison]) -> f64 {
    comparisons.iter().filter_map(|one| one.adjusted_p).fold(1.0, f64::min)
}

pub fn describe<'a>(
    results: &mut Results<'a>,
    args: &Args,
    method: &Method,
    comparisons: &'a [Comparison],
) {
    let labels = Vec::from_iter(comparisons.iter().map(|one| one.subgroup.label()));
    let width = labels.iter().map(|label| label.chars().count()).fold("part".len(), usize::max);
    results.say(format!("\nEach part by itself, with Holm's adjustment\n\n  {:<width$}  samples   p-value  adjusted", "part"));
    let (mut records, mut rows, mut folders) = (Vec::new(), Vec::new(), HashSet::new());
    for (comparison, label) in comparisons.iter().zip(&labels) {
        let folder = folder_name(label, &mut folders);
        let mut record = match &comparison.analysis {
            Ok(analysis) => {
                let (samples, p) = (
                    analysis.preparation.study.table().samples().len(),
                    analysis.finding.p_value().get(),
                );
                let adjusted = comparison.adjusted_p.map(rounded).unwrap_or_default();
                let note =
                    if analysis.preparation.depth.reads_kept < 1.0 { "  thinned" } else { "" };
                results.say(format!(
                    "  {label:<width$}{samples:>9}{:>10}{adjusted:>10}{note}",
                    rounded(p)
                ));
                let mut part = Results::new("test", &args.output, results.taxonomy);
                part.subgroup = Some(label.clone());
                super::describe(&mut part, args, method, analysis, Dropped::default());
                rows.push([
                    label.clone(),
                    samples.to_string(),
                    rounded(p),
                    adjusted,
                    format!("{folder}/report.html"),
                ]);
                results.nest(&folder, part)
            }
            Err(error) => {
                results.say(format!("  {label:<width$}  not tested: {error}"));
                rows.push([
                    label.clone(),
                    String::new(),
                    String::new(),
                    String::new(),
                    format!("not tested: {error}"),
                ]);
                json!({ "not_tested": error.to_string() })
            }
        };
        record["level"] = json!(comparison.subgroup.level);
        record["pair"] = json!(comparison.subgroup.groups);
        record["adjusted_p_value"] = comparison.adjusted_p.into();
        records.push(record);
    }
    results.set("comparisons", records);
    let table = Table::new(["part", "samples", "p-value", "adjusted", "details"], rows);
    results
        .section(
            "Each part by itself",
            "The p-values are adjusted for one another by Holm's method.",
            &["comparisons.tsv"],
        )
        .table(table)
        .add();
    results.file("comparisons.tsv", move |sink| {
        Tsv::write(sink, ["part", "statistic", "p_value", "adjusted_p_value"], |tsv| {
            comparisons.iter().zip(&labels).try_for_each(|(one, label)| {
                let finding = one.analysis.as_ref().ok().map(|analysis| &analysis.finding);
                let numbers = [
                    finding.map(|found| found.statistic()),
                    finding.map(|found| found.p_value().get()),
                    one.adjusted_p,
                ];
                tsv.row([Cell::Text(label)].into_iter().chain(numbers.map(Cell::from)))
            })
        })
    });
}

//! The paper's main claim, that RFtest is ahead on clustered signals, over clades of every abundance.

use anyhow::Result;
use ratiomics_simulate::{Resampling, Signal, Taxa, Template};

use super::super::decisions::decisions;
use super::ranger;
use super::setup::{METHODS, difference, draw_from, name, replicates};
use crate::data;
use crate::reproduce::lab::{Lab, column};
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;
use crate::reproduce::table::{Value, distinct};

/// The percentages of the reads at which clades are sought. The paper's two have 11 and 21.
const READS: [f64; 8] = [1.0, 2.0, 4.0, 7.0, 11.0, 21.0, 33.0, 45.0];
/// A clade has at least this percentage of the OTUs, or it would be no cluster.
const LEAST_OTUS: f64 = 1.0;
/// The middle of the paper's effects on a binary outcome.
const EFFECT: f64 = 1.5;

pub fn clades(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["pool", "node", "otus", "reads"]);
    let (gut, throat) = (lab.inputs.pool()?, data::template(&data::throat())?);
    for (label, source, pool) in
        [("gut", gut.label.as_str(), &gut.data), ("throat", "throat", &throat)]
    {
        report.on(source);
        for node in chosen(pool).into_iter().take(lab.pick(2, usize::MAX, usize::MAX)) {
            let scenario = on_clade(node);
            let experiment = format!("rf-clades/{label}/{}", name(lab, &scenario));
            let records = lab.replicates(&experiment, replicates(lab), |one| {
                let (study, settings) = draw_from(pool, lab, scenario, one)?;
                decisions(&study, &METHODS, &settings)
            })?;
            let [node, otus, reads] = place(pool, node);
            for method in METHODS {
                let (cell, own) = ([label, &node, &otus, &reads], column(&records, method));
                report.add(&cell, method, "power", Value::rate(&own), None);
                if method != "forest" {
                    report.add(
                        &cell,
                        method,
                        "lead",
                        difference(&column(&records, "forest"), &own),
                        None,
                    );
                }
            }
        }
    }
    for (name, x) in [("", "reads"), ("otus", "otus")] {
        let leads = Plot::new(Style::Scatter, &["lead"], x).panels(&["pool", "method"], 3);
        report.plot(name, "RFtest's lead on a clustered signal", leads);
    }

    report.on(&gut.label);
    let lineage = gut.data.lineages().a;
    let [node, otus, reads] = place(&gut.data, lineage);
    ranger::compare(lab, &mut report, &["gut", &node, &otus, &reads], on_clade(lineage))?;
    Ok(report)
}

fn on_clade(node: usize) -> Resampling {
    Resampling { signal: Signal::Linear(Taxa::Lineage(node)), effect: EFFECT, ..Default::default() }
}

fn place(pool: &Template, node: usize) -> [String; 3] {
    let [otus, reads] =
        pool.proportions(node).map(|proportion| format!("{:.1}", 100.0 * proportion));
    [node.to_string(), otus, reads]
}

/// For each of [`READS`], the clades with fewest and with most OTUs among those within a fifth of it.
/// The rule looks at no result.
fn chosen(pool: &Template) -> Vec<usize> {
    let percent = |node, kind: usize| 100.0 * pool.proportions(node)[kind];
    let by_otus = |one: &usize, other: &usize| percent(*one, 0).total_cmp(&percent(*other, 0));
    let extremes = |reads: f64| {
        let is_near = |&node: &usize| {
            percent(node, 0) >= LEAST_OTUS && (percent(node, 1) / reads - 1.0).abs() <= 0.2
        };
        let near = pool.tree().clade(0).filter(is_near);
        [near.clone().min_by(by_otus), near.max_by(by_otus)]
    };
    distinct(READS.into_iter().flat_map(extremes).flatten())
}

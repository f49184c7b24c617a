//! The forest's most important clades.

use std::collections::BTreeSet;

use ratiomics_analysis::TestResult;
use ratiomics_analysis::omnibus::Study;
use ratiomics_analysis::test::{Clade, Signal};

use crate::names::clade_label;
use crate::words::{percent, rounded};
use crate::{Highlight, Report, Table, TreeFigure};

const UNSUPPORTED: &str = "A forest ranks some features first even in pure noise, and the test gives no evidence for these. Do not interpret them.";

/// The study as it was tested, if it has a tree.
fn with_tree(result: &TestResult) -> Option<&Study> {
    Some(&result.details.analysis.as_ref()?.preparation.study)
        .filter(|study| study.tree().is_some())
}

fn label(result: &TestResult, clade: &Clade) -> String {
    clade_label(&result.details.features.taxonomy, &clade.tips)
}

pub fn summarise(report: &mut Report, result: &TestResult) {
    let Some(clades) = &result.clades else { return };
    let kind = if with_tree(result).is_some() {
        "clades"
    } else {
        "features (a tree would add their clades)"
    };
    report.say(format!("\nMost important {kind}"));
    if !result.supports(Signal::Predictive) {
        report.say(
            "A forest ranks some features first even in pure noise, so do not interpret these.",
        );
    }
    let width = clades
        .iter()
        .map(|clade| clade.direction.chars().count())
        .fold("direction".len(), usize::max);
    report.say(format!("\n  importance  mean abundance  {:<width$}  features", "direction"));
    for clade in clades {
        let (importance, abundance) = (rounded(clade.importance), percent(clade.mean_abundance));
        report.say(format!(
            "{importance:>12}{abundance:>16}  {:<width$}  {}",
            clade.direction,
            label(result, clade)
        ));
    }
}

pub fn describe(report: &mut Report, result: &TestResult) {
    let Some(clades) = &result.clades else { return };
    let row = |(rank, clade): (usize, &Clade)| {
        [
            rank.to_string(),
            label(result, clade),
            clade.direction.clone(),
            percent(clade.mean_abundance),
            rounded(clade.importance),
        ]
    };
    let header = ["rank", "features", "direction", "mean relative abundance", "importance"];
    let heading = if with_tree(result).is_some() {
        "The most important clades"
    } else {
        "The most important features"
    };
    let text = "Importance is how much the forest's error rises when the abundance is shuffled. It ranks the features, and does not test them.";
    let mut section = report
        .section(heading, text, &["clades.tsv"])
        .paragraph((!result.supports(Signal::Predictive)).then(|| UNSUPPORTED.into()))
        .table(Table::new(header, (1..).zip(clades).map(row)));
    if let Some(figure) = figure(result, clades) {
        let text = String::from("The tree shows the branching order, and not the branch lengths.");
        section = section.paragraph(text).figure("clades.svg", figure.to_svg());
    }
    section.add();
}

fn figure(result: &TestResult, clades: &[Clade]) -> Option<TreeFigure> {
    // The clades' nodes count in the tree as the forest pruned it.
    let study = with_tree(result)?;
    let tree = study.tree()?.pruned(study.table().features()).ok()?;
    // Every group keeps the colour that it has in the other figures.
    let groups = result.outcome.groups.keys().map(|level| format!("highest in {level}"));
    let kinds = Vec::from_iter(BTreeSet::from_iter(
        groups.chain(clades.iter().map(|clade| clade.direction.clone())),
    ));
    let highlight = |(rank, clade): (usize, &Clade)| {
        let kind = kinds.iter().position(|kind| *kind == clade.direction)?;
        Some(Highlight {
            node: clade.node?,
            name: format!("#{rank}: {}", label(result, clade)),
            kind,
        })
    };
    let highlights = (1..).zip(clades).filter_map(highlight).collect();
    Some(TreeFigure {
        parents: tree.nodes().iter().map(|node| node.parent).collect(),
        highlights,
        kinds,
    })
}

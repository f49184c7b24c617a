//! The forest's most important clades in the report.

use std::collections::BTreeSet;

use ratiomics_core::{Variable, summary};
use ratiomics_omnibus::Study;
use ratiomics_report::{Highlight, Table, TreeFigure};
use ratiomics_rftest::Clade;

use crate::names::clade_label;
use crate::output::Results;
use crate::test::forest::direction;
use crate::words::{percent, rounded};

pub fn describe(results: &mut Results, clades: &[Clade], study: &Study, is_significant: bool) {
    let outcome = study.outcome().variable();
    let names =
        Vec::from_iter(clades.iter().map(|clade| clade_label(results.taxonomy, &clade.tips)));
    let row = |((rank, clade), name): ((u32, &Clade), &String)| {
        [
            rank.to_string(),
            name.clone(),
            direction(clade, outcome),
            percent(summary::mean(&clade.shares)),
            rounded(clade.importance),
        ]
    };
    let table = Table::new(
        ["rank", "features", "direction", "mean share", "importance"],
        (1..).zip(clades).zip(&names).map(row),
    );
    let heading = if study.tree().is_some() {
        "The most important clades"
    } else {
        "The most important features"
    };
    let text = "Importance is how much the forest's error rises when the abundance is shuffled. It ranks, and tests nothing.";
    let doubt = (!is_significant).then(|| "A forest has favourites even in pure noise, and the test gives no evidence for these. Do not interpret them.".into());
    let mut section = results.section(heading, text, &["clades.tsv"]).paragraph(doubt).table(table);

    // The clades' nodes count in the tree as the forest pruned it.
    if let Some(tree) = study.tree().and_then(|tree| tree.pruned(study.table().features()).ok()) {
        let kinds = Vec::from_iter(match outcome {
            Variable::Categorical(factor) => BTreeSet::from_iter(
                factor.levels().iter().map(|level| format!("highest in {level}")),
            ),
            Variable::Continuous(_) => {
                clades.iter().map(|clade| direction(clade, outcome)).collect()
            }
        });
        let highlight = |((rank, clade), name): ((u32, &Clade), &String)| {
            let kind = kinds.iter().position(|kind| *kind == direction(clade, outcome))?;
            Some(Highlight { node: clade.node?, name: format!("#{rank}: {name}"), kind })
        };
        let highlights = (1..).zip(clades).zip(&names).filter_map(highlight).collect();
        let figure = TreeFigure {
            parents: tree.nodes().iter().map(|node| node.parent).collect(),
            highlights,
            kinds,
        };
        section = section
            .paragraph(String::from(
                "The tree shows the branching order, and not the branch lengths.",
            ))
            .figure("clades.svg", figure.to_svg());
    }
    section.add();
}

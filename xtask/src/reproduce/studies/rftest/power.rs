//! Scenarios S1 to S5.

use anyhow::Result;
use ratiomics_simulate::{Lineages, Resampling, Signal, Taxa};

use super::super::decisions::OMNIBUS;
use super::grid::{Grid, Pooled};
use super::setup::{METHODS, OUTCOMES, dense_signals, difference, effects};
use crate::reproduce::lab::{Lab, column};
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;

pub fn power(lab: &Lab) -> Result<Report> {
    let (mut grid, Lineages { a, c, .. }) =
        Grid::new(lab, &["outcome", "signal", "density", "effect"])?;
    for (outcome, is_binary) in OUTCOMES {
        for (signal, density, taxa) in [
            ("random", "5%", Taxa::Random(0.05)),
            ("random", "15%", Taxa::Random(0.15)),
            ("clustered", "5%", Taxa::Lineage(c)),
            ("clustered", "15%", Taxa::Lineage(a)),
        ] {
            for effect in effects(lab, is_binary) {
                let scenario = Resampling {
                    is_binary,
                    signal: Signal::Linear(taxa),
                    effect,
                    ..Default::default()
                };
                grid.add(&[outcome, signal, density, &effect.to_string()], scenario)?;
            }
        }
    }
    with_figures(grid.finish(), 1, "S1", curves("effect", &["signal", "density"], 2))
}

pub fn lineages(lab: &Lab) -> Result<Report> {
    let (mut grid, pool) =
        (Grid::new(lab, &["outcome", "signal", "lineage"])?.0, &lab.inputs.pool()?.data);
    // The effects of the authors' scripts. Their paper states 2.25 and 0.75.
    for ((outcome, is_binary), effect) in OUTCOMES.into_iter().zip([1.0, 0.35]) {
        for node in pool.major_lineages().into_iter().take(lab.pick(2, usize::MAX, usize::MAX)) {
            let [features, reads] =
                pool.proportions(node).map(|proportion| (100.0 * proportion).round());
            let signal = Signal::Linear(Taxa::Lineage(node));
            let lineage = format!("{node} ({features}% of OTUs, {reads}% of reads)");
            grid.add(
                &[outcome, "clustered", &lineage],
                Resampling { is_binary, signal, effect, ..Default::default() },
            )?;
        }
    }
    with_figures(grid.finish(), 2, "S2", Plot::new(Style::Points, &["power"], "lineage"))
}

pub fn nonlinear(lab: &Lab) -> Result<Report> {
    let (mut grid, Lineages { a, .. }) = Grid::new(lab, &["outcome", "signal", "effect"])?;
    for (outcome, signal, scenario) in dense_cells(lab, a, Signal::Logarithmic) {
        grid.add(&[outcome, signal, &scenario.effect.to_string()], scenario)?;
    }
    with_figures(grid.finish(), 3, "a logarithmic link", curves("effect", &["signal"], 2))
}

pub fn interaction(lab: &Lab) -> Result<Report> {
    let (mut grid, Lineages { a, w, .. }) = Grid::new(lab, &["outcome", "signal", "samples"])?;
    for ((outcome, is_binary), effect) in OUTCOMES.into_iter().zip([5.0, 1.33]) {
        for ((name, taxa), other) in
            dense_signals(a).into_iter().zip([Taxa::Random(0.13), Taxa::Lineage(w)])
        {
            for samples in lab.grid(&[50], &[50, 100, 150, 200, 250]) {
                let signal = Signal::Interaction(other, taxa);
                let scenario =
                    Resampling { samples, is_binary, signal, effect, ..Default::default() };
                grid.add(&[outcome, name, &samples.to_string()], scenario)?;
            }
        }
    }
    with_figures(grid.finish(), 4, "interactions", curves("samples", &["signal"], 2))
}

pub fn outliers(lab: &Lab) -> Result<Report> {
    let (mut grid, Lineages { a, .. }) =
        Grid::new(lab, &["outcome", "signal", "effect", "outliers"])?;
    let mut losses = Pooled::default();
    for (outcome, signal, scenario) in dense_cells(lab, a, Signal::Linear) {
        let effect = scenario.effect.to_string();
        let clean = grid.add(&[outcome, signal, &effect, "0"], scenario)?;
        for outliers in lab.grid(&[3], &[1, 3]) {
            let place = [outcome, signal, &effect, &outliers.to_string()];
            let spoilt = grid.add(&place, Resampling { outliers, ..scenario })?;
            for method in METHODS
                .into_iter()
                .chain([OMNIBUS])
                .filter(|method| !column(&spoilt, method).is_empty())
            {
                let (before, after) = (column(&clean, method), column(&spoilt, method));
                grid.report.add(&place, method, "loss", difference(&before, &after), None);
                if scenario.effect > 0.0 {
                    losses.add("all", method, &before, &after);
                }
            }
        }
    }
    let mut report = grid.finish();
    losses.report(&mut report, "loss");
    with_figures(report, 5, "outliers", curves("effect", &["signal", "outliers"], 3))
}

/// Each kind of outcome with each of those signals, at each effect.
fn dense_cells(
    lab: &Lab,
    lineage: usize,
    link: fn(Taxa) -> Signal,
) -> Vec<(&'static str, &'static str, Resampling)> {
    let mut cells = Vec::new();
    for (outcome, is_binary) in OUTCOMES {
        for (name, taxa) in dense_signals(lineage) {
            let scenario =
                |effect| Resampling { is_binary, signal: link(taxa), effect, ..Default::default() };
            cells.extend(
                effects(lab, is_binary).into_iter().map(|effect| (outcome, name, scenario(effect))),
            );
        }
    }
    cells
}

/// Draws the paper's figure for a binary outcome, and its supplement's for a continuous one.
fn with_figures(mut report: Report, number: u8, subject: &str, plot: Plot) -> Result<Report> {
    let names = [
        (String::new(), number.to_string()),
        (format!("s{}", number + 6), format!("S{}", number + 6)),
    ];
    for ((outcome, _), (name, number)) in OUTCOMES.into_iter().zip(names) {
        report.plot(
            &name,
            &format!("Figure {number}: {subject}, {outcome} outcome"),
            plot.clone().only("outcome", &[outcome]),
        );
    }
    Ok(report)
}

fn curves(x: &'static str, panels: &[&'static str], columns: usize) -> Plot {
    Plot::new(Style::Curves, &["power"], x).panels(panels, columns)
}

//! Scenarios S1 to S5. Each claim of the paper is a `lead`: RFtest's power less a competitor's, on
//! the same data sets.

use std::collections::BTreeMap;

use anyhow::Result;
use ratiomics_core::{Outcome, Variable, summary};
use ratiomics_evaluate::Interval;
use ratiomics_omnibus::Study;
use ratiomics_simulate::{Lineages, Resampling, Signal, Taxa};

use super::super::decisions::decisions;
use super::setup::{METHODS, OUTCOMES, draw};
use crate::reproduce::lab::{Lab, Record, column};
use crate::reproduce::report::{Report, Value};

/// The tests that the authors' script gives the ranks of a continuous outcome in S4.
const GIVEN_RANKS: [&str; 2] = ["mirkat", "omiat"];

pub fn power(lab: &Lab) -> Result<Report> {
    let (mut grid, Lineages { a, c, .. }) =
        Grid::new(lab, &["outcome", "signal", "density", "effect"])?;
    for (outcome, is_binary) in OUTCOMES {
        for (signal, density, taxa) in [
            ("clustered", "5%", Taxa::Lineage(c)),
            ("clustered", "15%", Taxa::Lineage(a)),
            ("random", "5%", Taxa::Random(0.05)),
            ("random", "15%", Taxa::Random(0.15)),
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
    Ok(grid.finish())
}

pub fn lineages(lab: &Lab) -> Result<Report> {
    let (mut grid, pool) =
        (Grid::new(lab, &["outcome", "signal", "lineage"])?.0, &lab.inputs.pool()?.data);
    // The effects of the authors' scripts. Their paper states 2.25 and 0.75.
    for ((outcome, is_binary), effect) in OUTCOMES.into_iter().zip([1.0, 0.35]) {
        for node in pool.major_lineages().into_iter().take(lab.pick(2, 3, usize::MAX)) {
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
    Ok(grid.finish())
}

pub fn nonlinear(lab: &Lab) -> Result<Report> {
    let (mut grid, Lineages { a, .. }) = Grid::new(lab, &["outcome", "signal", "effect"])?;
    for (outcome, signal, scenario) in dense_cells(lab, a, Signal::Logarithmic) {
        grid.add(&[outcome, signal, &scenario.effect.to_string()], scenario)?;
    }
    Ok(grid.finish())
}

pub fn interaction(lab: &Lab) -> Result<Report> {
    let (mut grid, Lineages { a, w, .. }) = Grid::new(lab, &["outcome", "signal", "samples"])?;
    for ((outcome, is_binary), effect) in OUTCOMES.into_iter().zip([5.0, 1.33]) {
        for ((name, taxa), other) in
            dense_signals(a).into_iter().zip([Taxa::Lineage(w), Taxa::Random(0.13)])
        {
            // A binary outcome says less, so it needs more samples to show anything.
            for samples in
                lab.grid(&[50], &[if is_binary { 100 } else { 50 }], &[50, 100, 150, 200, 250])
            {
                let signal = Signal::Interaction(other, taxa);
                let scenario =
                    Resampling { samples, is_binary, signal, effect, ..Default::default() };
                grid.add(&[outcome, name, &samples.to_string()], scenario)?;
            }
        }
    }
    Ok(grid.finish())
}

pub fn outliers(lab: &Lab) -> Result<Report> {
    let (mut grid, Lineages { a, .. }) =
        Grid::new(lab, &["outcome", "signal", "effect", "outliers"])?;
    let mut losses = Pooled::default();
    for (outcome, signal, scenario) in dense_cells(lab, a, Signal::Linear) {
        let effect = scenario.effect.to_string();
        let clean = grid.add(&[outcome, signal, &effect, "0"], scenario)?;
        for outliers in lab.grid(&[3], &[3], &[1, 3]) {
            let place = [outcome, signal, &effect, &outliers.to_string()];
            let spoilt = grid.add(&place, Resampling { outliers, ..scenario })?;
            for method in METHODS {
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
    Ok(report)
}

/// The signals on 15% of the features.
pub fn dense_signals(lineage: usize) -> [(&'static str, Taxa); 2] {
    [("clustered", Taxa::Lineage(lineage)), ("random", Taxa::Random(0.15))]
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

/// The paper's grid of β, or its middle.
pub fn effects(lab: &Lab, is_binary: bool) -> Vec<f64> {
    let step = if is_binary { 0.75 } else { 0.25 };
    lab.grid(&[2.0], &[2.0], &[0.0, 1.0, 2.0, 3.0, 4.0]).iter().map(|steps| steps * step).collect()
}

pub fn difference(one: &[f64], other: &[f64]) -> Value {
    let pairs = one.iter().zip(other).map(|(&one, &other)| (one == 1.0, other == 1.0));
    Value::of(Interval::paired_difference(pairs), one.len().min(other.len()))
}

/// A study's cells so far. The second axis is the kind of signal.
struct Grid<'a> {
    lab: &'a Lab,
    report: Report,
    leads: Pooled,
}

impl<'a> Grid<'a> {
    fn new(lab: &'a Lab, axes: &'static [&'static str]) -> Result<(Self, Lineages)> {
        let (mut report, pool) = (Report::new(axes, &["power"]), lab.inputs.pool()?);
        report.on(&pool.label);
        Ok((Self { lab, report, leads: Pooled::default() }, pool.data.lineages()))
    }

    fn add(&mut self, place: &[&str], scenario: Resampling) -> Result<Vec<Record>> {
        let records = self.lab.replicates(
            &format!("rf/{}", name(&scenario)),
            self.lab.pick(1, 100, 1000),
            |one| {
                let (study, settings) = draw(self.lab, scenario, one)?;
                let mut record = decisions(&study, &METHODS, &settings)?;
                if let (Signal::Interaction(..), Variable::Continuous(values)) =
                    (scenario.signal, study.outcome().variable())
                {
                    let ranks = Outcome::new(Variable::Continuous(summary::ranks(values)))?;
                    let ranked = Study::new(study.table().clone(), ranks)?
                        .with_tree(study.tree().cloned())?;
                    let ranked = decisions(&ranked, &GIVEN_RANKS, &settings)?;
                    for method in GIVEN_RANKS {
                        ranked.get(method).inspect(|&decision| {
                            record.set(format!("{method}-on-ranks"), decision)
                        });
                    }
                }
                Ok(record)
            },
        )?;
        let forest = column(&records, "forest");
        for method in METHODS.into_iter().chain(["mirkat-on-ranks", "omiat-on-ranks"]) {
            let own = column(&records, method);
            if own.is_empty() {
                continue;
            }
            self.report.add(place, method, "power", Value::rate(&own), None);
            if method != "forest" && scenario.effect > 0.0 {
                self.report.add(place, method, "lead", difference(&forest, &own), None);
                self.leads.add(place[1], method, &forest, &own);
            }
        }
        Ok(records)
    }

    fn finish(mut self) -> Report {
        self.leads.report(&mut self.report, "lead");
        self.report
    }
}

/// The name under which a scenario's results are stored, in whichever study.
pub fn name(scenario: &Resampling) -> String {
    let taxa = |taxa| match taxa {
        Taxa::Lineage(node) => format!("lineage-{node}"),
        Taxa::Random(proportion) => format!("random-{proportion}"),
    };
    let signal = match scenario.signal {
        Signal::None => "none".into(),
        Signal::Linear(one) => taxa(one),
        Signal::Logarithmic(one) => format!("log-{}", taxa(one)),
        Signal::Interaction(one, other) => format!("{}-by-{}", taxa(one), taxa(other)),
    };
    let Resampling { samples, effect, outliers, .. } = scenario;
    format!(
        "{}/{signal}/{effect}/{samples}/{outliers}",
        OUTCOMES[usize::from(!scenario.is_binary)].0
    )
}

/// Differences in power, by kind of signal and method, with one list for each cell.
#[derive(Default)]
struct Pooled(BTreeMap<(String, &'static str), Vec<Vec<f64>>>);

impl Pooled {
    fn add(&mut self, signal: &str, method: &'static str, one: &[f64], other: &[f64]) {
        let differences = one.iter().zip(other).map(|(one, other)| one - other).collect();
        self.0.entry((signal.into(), method)).or_default().push(differences);
    }

    /// Cells share their draws, so they are averaged within each replicate first.
    fn report(&self, report: &mut Report, measure: &'static str) {
        for ((signal, method), cells) in &self.0 {
            let replicates = cells.iter().map(Vec::len).min().unwrap_or(0);
            let mean = |index: usize| {
                cells.iter().map(|cell| cell[index]).sum::<f64>() / cells.len() as f64
            };
            let mut place = vec!["all"; report.axes.len()];
            place[1] = signal;
            report.add(
                &place,
                method,
                measure,
                Value::mean(&Vec::from_iter((0..replicates).map(mean))),
                None,
            );
        }
    }
}

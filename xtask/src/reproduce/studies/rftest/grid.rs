//! The cells of a study of power. Each claim of the paper is a `lead`: RFtest's power less a
//! competitor's, on the same data sets.

use std::collections::BTreeMap;

use anyhow::Result;
use ratiomics_core::{Outcome, Variable, summary};
use ratiomics_omnibus::Study;
use ratiomics_simulate::{Lineages, Resampling, Signal};

use super::super::decisions::{OMNIBUS, beside_omnibus, decisions};
use super::setup::{METHODS, difference, draw, name, replicates};
use crate::reproduce::lab::{Lab, Record, column};
use crate::reproduce::report::Report;
use crate::reproduce::table::{ALL, Value};

/// The tests that the authors' script gives the ranks of a continuous outcome in S4.
const GIVEN_RANKS: [&str; 2] = ["mirkat", "omiat"];

/// A study's cells so far. The second axis is the kind of signal.
pub struct Grid<'a> {
    lab: &'a Lab,
    pub report: Report,
    leads: Pooled,
}

impl<'a> Grid<'a> {
    pub fn new(lab: &'a Lab, axes: &'static [&'static str]) -> Result<(Self, Lineages)> {
        let (mut report, pool) = (Report::new(axes), lab.inputs.pool()?);
        report.on(&pool.label);
        Ok((Self { lab, report, leads: Pooled::default() }, pool.data.lineages()))
    }

    pub fn add(&mut self, place: &[&str], scenario: Resampling) -> Result<Vec<Record>> {
        let (lab, experiment) = (self.lab, format!("rf/{}", name(self.lab, &scenario)));
        // The omnibus test is in none of the paper's figures, so the standard profile runs it only in S1.
        let has_omnibus = lab.pick(true, self.report.axes.contains(&"density"), true);
        let draw = |one| draw(lab, scenario, one);
        let records = beside_omnibus(
            lab,
            &experiment,
            (replicates(lab), has_omnibus),
            draw,
            |study, settings| {
                let mut record = decisions(study, &METHODS, settings)?;
                if let (Signal::Interaction(..), Variable::Continuous(values)) =
                    (scenario.signal, study.outcome().variable())
                {
                    let ranks = Outcome::new(Variable::Continuous(summary::ranks(values)))?;
                    let ranked = Study::new(study.table().clone(), ranks)?
                        .with_tree(study.tree().cloned())?;
                    let ranked = decisions(&ranked, &GIVEN_RANKS, settings)?;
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
        for method in METHODS.into_iter().chain([OMNIBUS, "mirkat-on-ranks", "omiat-on-ranks"]) {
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

    pub fn finish(mut self) -> Report {
        self.leads.report(&mut self.report, "lead");
        self.report
    }
}

/// Differences in power, by kind of signal and method, with one list for each cell.
#[derive(Default)]
pub struct Pooled(BTreeMap<(String, &'static str), Vec<Vec<f64>>>);

impl Pooled {
    pub fn add(&mut self, signal: &str, method: &'static str, one: &[f64], other: &[f64]) {
        let differences = one.iter().zip(other).map(|(one, other)| one - other).collect();
        self.0.entry((signal.into(), method)).or_default().push(differences);
    }

    /// Cells share their draws, so they are averaged within each replicate first.
    pub fn report(&self, report: &mut Report, measure: &'static str) {
        for ((signal, method), cells) in &self.0 {
            let replicates = cells.iter().map(Vec::len).min().unwrap_or(0);
            let mean = |index: usize| {
                cells.iter().map(|cell| cell[index]).sum::<f64>() / cells.len() as f64
            };
            let mut place = vec![ALL; report.axes.len()];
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

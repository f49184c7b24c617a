//! RFtest with R's ranger in place of our forest, on the same data sets.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use ratiomics_distance::Branches;
use ratiomics_omnibus::{Method, Preparation, Settings, Study};
use ratiomics_rftest::{Options, Prepared};
use ratiomics_simulate::Resampling;

use super::super::decisions::decisions;
use super::setup::{difference, draw, name, replicates};
use crate::data;
use crate::reproduce::lab::{Lab, column};
use crate::reproduce::report::Report;
use crate::reproduce::table::{LEVEL, Value};

/// Both forests get this few, since ranger takes 50 times as long.
const PERMUTATIONS: usize = 39;

/// Adds the power of both, if ranger is installed. The smoke profile never asks for it.
pub fn compare(lab: &Lab, report: &mut Report, cell: &[&str], scenario: Resampling) -> Result<()> {
    if lab.pick(true, false, false) || !is_installed() {
        report.skip("the comparison with ranger", "Rscript with the package ranger");
        return Ok(());
    }
    let experiment = format!("rf-clades/ranger/{}", name(lab, &scenario));
    let records = lab.replicates(&experiment, replicates(lab), |one| {
        let (study, mut settings) = draw(lab, scenario, one)?;
        settings.plan.permutations = PERMUTATIONS;
        let mut record = decisions(&study, &["forest", "mirkat"], &settings)?;
        record.set("ranger", rejects(&study, &settings)?);
        Ok(record)
    })?;
    for method in ["forest", "ranger", "mirkat"] {
        let own = column(&records, method);
        report.add(cell, method, "power_beside_ranger", Value::rate(&own), None);
        if method != "ranger" {
            report.add(
                cell,
                method,
                "gain_over_ranger",
                difference(&own, &column(&records, "ranger")),
                None,
            );
        }
    }
    Ok(())
}

fn is_installed() -> bool {
    let mut check = Command::new("Rscript");
    check
        .args(["-e", "library(ranger)"])
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}

/// ranger gets the very features that our forest does.
fn rejects(study: &Study, settings: &Settings) -> Result<bool> {
    let Preparation { study, .. } =
        Preparation::new(study, &Method::Forest(Options::default()), settings)?;
    let prepared = Prepared::new(study.table(), study.tree(), &Options::default())?;
    let branches = Branches::new(study.table(), prepared.tree().context("no tree")?)?.abundances;
    let classes = study.outcome().variable().partition();
    let rows = branches
        .rows()
        .zip(classes.codes())
        .flat_map(|(row, &class)| [&[class.into()], row].concat());
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, String::from_iter(rows.map(|value| format!("{value}\n"))))?;

    // R's seeds have 31 bits.
    let numbers = [branches.row_count(), PERMUTATIONS, (settings.plan.seed.get() >> 33) as usize];
    let output = Command::new("Rscript")
        .arg(data::root().join("benches/peers/rftest.R"))
        .arg(file.path())
        .args(numbers.map(|number| number.to_string()))
        .arg(LEVEL.to_string())
        .output()?;
    ensure!(output.status.success(), "ranger failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

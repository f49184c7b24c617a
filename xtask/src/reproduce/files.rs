//! A study's tables and its figures, as files.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::report::Report;
use super::table::{Row, number};

pub fn save(report: &Report, out: &Path, study: &str) -> Result<()> {
    let measured =
        ["method", "measure", "estimate", "low", "high", "replicates", "published", "data"];
    let mut table =
        vec![Vec::from_iter(report.axes.iter().chain(&measured).map(ToString::to_string))];
    for Row { cell, method, measure, value, published, data } in &report.rows {
        let (low, high) = value.interval.unzip();
        let [estimate, low, high, published] = [value.estimate, low, high, *published].map(number);
        let rest = [
            method.clone(),
            measure.to_string(),
            estimate,
            low,
            high,
            value.replicates.to_string(),
            published,
            data.clone(),
        ];
        table.push(cell.iter().map(|(_, value)| value.clone()).chain(rest).collect());
    }
    for reason in &report.not_run {
        table.push([vec!["NA".into(); table[0].len() - 1], vec![reason.clone()]].concat());
    }
    replace(out, &format!("{study}.tsv"), &tsv(&table)?)?;
    for (name, rows) in &report.lists {
        replace(out, &format!("{study}-{name}.tsv"), &tsv(rows)?)?;
    }
    for (name, svg) in &report.figures {
        let dash = if name.is_empty() { "" } else { "-" };
        replace(out, &format!("{study}{dash}{name}.svg"), svg.as_bytes())?;
    }
    Ok(())
}

fn tsv(rows: &[Vec<String>]) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row))?;
    Ok(writer.into_inner()?)
}

/// A killed run leaves the old file or the new one, never half of one.
fn replace(out: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let partial = out.join(format!(".{name}.partial"));
    fs::write(&partial, bytes)?;
    Ok(fs::rename(partial, out.join(name))?)
}

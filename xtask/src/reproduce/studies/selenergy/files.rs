//! The files in a clone of the authors' repository.

use std::path::Path;

use anyhow::{Context, Result};
use ratiomics_core::{CountTable, Factor, Matrix};
use ratiomics_simulate::Zinb;
use ratiomics_transform::{Filtered, Prevalence, filter_by_prevalence};

use crate::reproduce::inputs::{Inputs, Labelled, THROAT_MODEL};

/// A CSV with one row for each sample, no IDs, and the outcome in its first column.
pub fn read_table(path: &Path) -> Result<(CountTable, Factor)> {
    let read = || {
        let mut reader = csv::Reader::from_path(path)?;
        let features = Vec::from_iter(reader.headers()?.iter().skip(1).map(String::from));
        let (labels, rows): (Vec<String>, Vec<Vec<f64>>) =
            reader.deserialize::<(String, Vec<f64>)>().collect::<Result<_, _>>()?;
        let numbered = CountTable::with_numbered_ids(Matrix::from_rows(rows)?)?;
        anyhow::Ok((
            CountTable::new(numbered.samples(), features, numbered.values().clone())?,
            Factor::new(labels),
        ))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The authors' filter: a feature stays if it is 0 in at most this proportion of the samples, rounded.
pub fn with_few_zeros(table: &CountTable, proportion: f64) -> Result<Filtered> {
    let samples = table.samples().len();
    let zeros = (proportion * samples as f64).round_ties_even() as usize;
    Ok(filter_by_prevalence(table, Prevalence::at_least(samples - zeros, samples))?)
}

/// The model of the `"16S"` or the `"WGS"` template, fitted here.
pub fn template_model(inputs: &Inputs, template: &str) -> Result<Labelled<Zinb>> {
    let name = match template {
        "16S" => "16S_microbiomeHD_goodrich_Healthy.csv",
        _ => "WGS_curatedMetagenome_ZeeviD2015_controls.csv",
    };
    Ok(match inputs.find(&format!("selenergyperm/Data/{name}")) {
        Some(path) => Labelled {
            data: Zinb::fit(&with_few_zeros(&read_table(&path)?.0, 0.97)?.table)?,
            label: name.into(),
        },
        None => Labelled { data: inputs.throat_model()?.clone(), label: THROAT_MODEL.into() },
    })
}

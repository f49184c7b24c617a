//! What every study of power or level does with a simulated data set.

use anyhow::Result;
use ratiomics_core::Seed;
use ratiomics_omnibus::{Rarefy, Settings, Study, rejects_each};
use ratiomics_permute::Plan;

use crate::data;
use crate::reproduce::lab::Record;

pub const LEVEL: f64 = 0.05;

/// The papers never rarefy their data.
pub fn settings(permutations: usize, seed: Seed) -> Settings<'static> {
    Settings {
        plan: Plan { permutations, seed, ..Plan::default() },
        rarefy: Rarefy::Never,
        ..Settings::default()
    }
}

/// Whether each of the named methods rejects, on shared permutations.
pub fn decisions(study: &Study, names: &[&str], settings: &Settings) -> Result<Record> {
    let (names, methods): (Vec<_>, Vec<_>) =
        data::methods().into_iter().filter(|(name, _)| names.contains(name)).unzip();
    let mut record = Record::default();
    for (name, decision) in names.into_iter().zip(rejects_each(study, &methods, settings, LEVEL)) {
        record.set(name, decision?);
    }
    Ok(record)
}

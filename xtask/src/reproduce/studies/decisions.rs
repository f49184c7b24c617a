//! What every study of power or level does with a simulated data set.

use anyhow::Result;
use ratiomics_core::Seed;
use ratiomics_omnibus::{Rarefy, Settings, Study, rejects_each};
use ratiomics_permute::Plan;

use crate::data;
use crate::reproduce::lab::{Lab, Record, Replicate};
use crate::reproduce::table::LEVEL;

pub const OMNIBUS: &str = "omnibus";

/// A simulated study, and how to test it.
pub type Drawn = (Study, Settings<'static>);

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

/// The records of an experiment that `draw`s a study and `measure`s it, each with the decision of the
/// omnibus test on the same study if it `has_omnibus`. Those are stored apart, so that they can be run later.
pub fn beside_omnibus(
    lab: &Lab,
    experiment: &str,
    (count, has_omnibus): (usize, bool),
    draw: impl Fn(Replicate) -> Result<Drawn> + Sync,
    measure: impl Fn(&Study, &Settings<'static>) -> Result<Record> + Sync,
) -> Result<Vec<Record>> {
    let mut records = lab.replicates(experiment, count, |one| {
        let (study, settings) = draw(one)?;
        measure(&study, &settings)
    })?;
    if has_omnibus && lab.extent.has_omnibus {
        let own = lab.replicates(&format!("{experiment}/{OMNIBUS}"), count, |one| {
            let (study, settings) =
                draw(Replicate { seed: lab.seed_of(experiment, one.index), ..one })?;
            decisions(&study, &[OMNIBUS], &settings)
        })?;
        records.iter_mut().zip(own).for_each(|(record, own)| record.extend(own));
    }
    Ok(records)
}

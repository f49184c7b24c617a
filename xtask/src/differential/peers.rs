//! ZicoSeq, LinDA and ANCOM-BC on the same data sets, where they are installed.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::Result;
use rayon::prelude::*;

use super::Trial;
use super::cells::Planted;
use crate::data;

const SCRIPTS: [(&str, &str); 2] = [("Rscript", "differential.R"), ("python3", "differential.py")];

/// The trials of each peer that took all the data sets.
pub fn run(sets: &[Planted]) -> Result<BTreeMap<String, Vec<Trial>>> {
    let mut peers = BTreeMap::<_, Vec<_>>::new();
    for (peer, trial) in
        sets.par_iter().map(on_one).collect::<Result<Vec<_>>>()?.into_iter().flatten()
    {
        peers.entry(peer).or_default().push(trial);
    }
    peers.retain(|_, trials| trials.len() == sets.len());
    Ok(peers)
}

/// Each script prints a line for each peer: its name, its seconds and the features that it found.
fn on_one(Planted { data, .. }: &Planted) -> Result<Vec<(String, Trial)>> {
    let (folder, data) = (tempfile::tempdir()?, data.complete_in(&[])?);
    data::write_table(&data.table, &folder.path().join("table.tsv"))?;
    let metadata = data.require_metadata()?;
    let rows = metadata.samples().zip(metadata.text("x")?).zip(metadata.text("other")?);
    let text = rows.fold("sample\tx\tother\n".into(), |text: String, ((id, x), other)| {
        format!("{text}{id}\t{x}\t{other}\n")
    });
    fs::write(folder.path().join("metadata.tsv"), text)?;

    let parse = |line: &str| {
        let mut cells = line.split('\t');
        let (peer, seconds) = (cells.next()?.to_owned(), cells.next()?.parse().ok()?);
        Some((
            peer,
            Trial {
                found: cells.filter(|id| !id.is_empty()).map(String::from).collect(),
                seconds,
                covered: Vec::new(),
            },
        ))
    };
    let printed = SCRIPTS.iter().filter_map(|(program, script)| {
        let script = data::root().join("benches/peers").join(script);
        Command::new(program)
            .arg(script)
            .arg(folder.path())
            .env("OPENBLAS_NUM_THREADS", "1")
            .output()
            .ok()
    });
    Ok(printed
        .flat_map(|output| {
            Vec::from_iter(String::from_utf8_lossy(&output.stdout).lines().filter_map(parse))
        })
        .collect())
}

//! The false discovery rate, the power and the coverage of `differential`, beside its peers.

mod cells;
mod peers;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use ratiomics_analysis::differential::Difference;
use ratiomics_analysis::{Context, DifferentialRequest, Request};
use ratiomics_core::{Seed, summary};
use rayon::prelude::*;

use self::cells::{CELLS, Planted, template};

const CELLS_WITH_PEERS: usize = 7;

#[derive(clap::Args)]
pub struct Args {
    /// Run only these cells [default: all]
    cells: Vec<String>,
    /// Folder with the studies gut_standin, ms_standin, ibd, feeding and mesc
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Data sets for each cell
    #[arg(long, default_value_t = 200)]
    replicates: u64,
    /// Also run the peers that are installed, on this many of those data sets
    #[arg(long, default_value_t = 0)]
    peers: usize,
    /// Seed of the whole study
    #[arg(long, default_value_t = Seed::DEFAULT.get())]
    seed: u64,
}

/// What one method made of one data set.
pub struct Trial {
    found: Vec<String>,
    seconds: f64,
    /// For each changed feature, whether its interval holds the truth.
    covered: Vec<bool>,
}

pub fn run(args: &Args) -> Result<()> {
    say!("cell\tmethod\tdata_sets\tfdr\tpower\tcoverage\tseconds")?;
    for (place, cell) in CELLS.iter().enumerate().filter(|(_, cell)| {
        args.cells.is_empty() || args.cells.iter().any(|name| name == cell.name)
    }) {
        let templates = Result::<Vec<_>>::from_iter(
            cell.templates.iter().map(|name| template(&args.data.join(name))),
        )?;
        let seed = Seed::new(args.seed).purpose(cell.name);
        let draw = |set: u64| {
            cell.draw(&templates[set as usize % templates.len()], &mut seed.child(set).generator())
        };
        let sets: Vec<_> = (0..args.replicates).into_par_iter().map(draw).collect::<Result<_>>()?;
        let ours: Vec<_> = sets.par_iter().map(ours).collect::<Result<_>>()?;
        report(cell.name, "ratiomics", &sets, &ours)?;
        let shared = &sets[..if place < CELLS_WITH_PEERS { args.peers.min(sets.len()) } else { 0 }];
        if !shared.is_empty() {
            report(cell.name, "ratiomics", shared, &ours[..shared.len()])?;
            peers::run(shared)?
                .iter()
                .try_for_each(|(peer, trials)| report(cell.name, peer, shared, trials))?;
        }
    }
    Ok(())
}

/// On one thread, as the peers are.
fn ours(Planted { data, roles, changes }: &Planted) -> Result<Trial> {
    let request = DifferentialRequest { roles: roles.clone(), ..Default::default() };
    let timed = || {
        let start = Instant::now();
        request.run(data, &Context::default()).map(|result| (result, start.elapsed().as_secs_f64()))
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let (mut result, seconds) = std::thread::scope(|scope| {
        scope.spawn(|| pool.install(timed)).join().expect("the analysis does not panic")
    })?;
    let rows = result.terms.pop().map(|term| term.differences).unwrap_or_default();
    // Of three groups, only the second has the changes.
    let covers = |row: &Difference| {
        let truth = changes[data.table.features().iter().position(|id| *id == row.feature)?];
        row.interval
            .filter(|_| truth != 0.0 && row.level.as_deref() != Some("g2"))
            .map(|(low, high)| (low..=high).contains(&truth))
    };
    let mut found =
        Vec::from_iter(rows.iter().filter(|row| row.is_found()).map(|row| row.feature.clone()));
    found.dedup();
    Ok(Trial { found, seconds, covered: rows.iter().filter_map(covers).collect() })
}

fn report(cell: &str, method: &str, sets: &[Planted], trials: &[Trial]) -> Result<()> {
    let rates = |(set, trial): (&Planted, &Trial)| {
        let changed = Vec::from_iter(
            set.data
                .table
                .features()
                .iter()
                .zip(&set.changes)
                .filter(|(_, change)| **change != 0.0)
                .map(|(id, _)| id),
        );
        let (right, all) = (
            trial.found.iter().filter(|id| changed.contains(id)).count() as f64,
            trial.found.len() as f64,
        );
        ((all - right) / all.max(1.0), right / changed.len() as f64)
    };
    let (false_ones, powers): (Vec<_>, Vec<_>) = sets.iter().zip(trials).map(rates).unzip();
    let covered =
        trials.iter().flat_map(|trial| &trial.covered).map(|&covers| f64::from(covers)).collect();
    let means = [false_ones, powers, covered, trials.iter().map(|trial| trial.seconds).collect()]
        .map(|values| summary::mean(&values));
    let cells = means.map(|mean| if mean.is_finite() { format!("{mean:.3}") } else { "NA".into() });
    Ok(say!("{cell}\t{method}\t{}\t{}", trials.len(), cells.join("\t"))?)
}

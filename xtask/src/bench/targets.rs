//! The work that has a speed target: the criterion benchmarks, each beside its peer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::grid::fastest;
use super::process::{build_command_line, measure, peer_times};
use crate::data;

const BENCHMARKS: [&str; 4] = ["forest", "selenergy", "proportion", "distance"];

/// The work, and the ratios to its peer that are required and hoped for.
const TARGETS: [(&str, f64, f64); 16] = [
    ("selenergy/pih", 2000.0, 5000.0),
    ("selenergy/51_taxa", 2000.0, 5000.0),
    ("selenergy/251_taxa", 2000.0, 5000.0),
    ("forest/throat", 20.0, 40.0),
    ("forest/throat_regression", 12.0, 25.0),
    ("forest/gut", 5.0, 10.0),
    ("proportion/cells_50", 100.0, 300.0),
    ("proportion/cells_299", 200.0, 1000.0),
    ("proportion/empirical_500x5000", 15.0, 30.0),
    ("distance/permanova_500", 3.0, 10.0),
    ("distance/permanova_4000", 3.0, 10.0),
    ("distance/permanova_covariate", 100.0, 300.0),
    ("distance/permanova_terms", 200.0, 200.0),
    ("distance/anosim", 100.0, 1000.0),
    ("distance/energy", 5.0, 20.0),
    ("distance/weighted_unifrac", 25.0, 100.0),
];

/// The seconds of the peers that neither Debian nor conda-forge has, where ranger took [`STATED_RANGER`].
const STATED: [(&str, &str, f64); 5] = [
    ("selenergy/pih", "selEnergyPermR", 999.0 * 2.3),
    ("selenergy/51_taxa", "selEnergyPermR", 999.0 * 0.96),
    ("selenergy/251_taxa", "selEnergyPermR", 999.0 * 7.5),
    ("proportion/cells_50", "countprop", 8.8),
    ("proportion/cells_299", "countprop", 955.0),
];
const STATED_RANGER: f64 = 0.048;

#[derive(clap::Args)]
pub struct Args {
    /// Run only these benchmarks [default: all]
    #[arg(value_parser = BENCHMARKS)]
    benchmarks: Vec<String>,
    /// Folder with the studies that are not shipped: pih, gut_standin and mesc
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let data =
        args.data.as_deref().map(Path::canonicalize).transpose().context("cannot read --data")?;
    say!("work\tseconds\tpeer\tpeer_s\tbaseline\tratio\ttarget\tgoal\tstatus")?;
    // Stated times are carried to this machine by ranger's, once that is known.
    let mut slowdown = 1.0;
    for name in BENCHMARKS
        .into_iter()
        .filter(|name| args.benchmarks.is_empty() || args.benchmarks.iter().any(|one| one == name))
    {
        let mut ours = criterion(name, data.as_deref())?;
        if let Some(cells) = data
            .as_ref()
            .map(|data| data.join("mesc"))
            .filter(|cells| name == "proportion" && cells.exists())
        {
            ours.extend(stem_cells(&cells)?);
        }
        let measured = peer_times(name, &[], data.as_deref());
        slowdown = measured
            .iter()
            .find(|one| one.work == "forest/throat")
            .map_or(slowdown, |one| one.seconds / STATED_RANGER);
        let stated = STATED
            .iter()
            .map(|&(work, peer, seconds)| (work, (peer, slowdown * seconds, "stated")));
        let side_by_side = measured
            .iter()
            .map(|one| (one.work.as_str(), (one.peer.as_str(), one.seconds, "side by side")));
        let peers: HashMap<_, _> = stated.chain(side_by_side).collect();

        for (work, seconds) in ours {
            let Some(&(peer, theirs, baseline)) = peers.get(work.trim_end_matches("_alone")) else {
                say!("{work}\t{seconds:.5}{}", "\tNA".repeat(7))?;
                continue;
            };
            let ratio = theirs / seconds;
            let status = TARGETS
                .iter()
                .find(|(name, ..)| *name == work.trim_end_matches("_alone"))
                .map_or("NA\tNA\tNA".into(), |&(_, target, goal)| {
                    let status = ["missed", "target met", "goal met"]
                        [usize::from(ratio >= target) + usize::from(ratio >= goal)];
                    format!("{target}\t{goal}\t{status}")
                });
            say!("{work}\t{seconds:.5}\t{peer}\t{theirs:.4}\t{baseline}\t{ratio:.1}\t{status}")?;
        }
    }
    Ok(())
}

/// The seconds of each function of one benchmark.
fn criterion(name: &str, data: Option<&Path>) -> Result<Vec<(String, f64)>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(data::root()).envs(data.map(|data| ("RATIOMICS_DATA", data)));
    cargo.args(["bench", "--package", "ratiomics-benches", "--bench", name, "--"]);
    cargo.args(["--warm-up-time", "0.5", "--measurement-time", "1", "--output-format", "bencher"]);
    // Each record is "test NAME ... bench: 1,234 ns/iter".
    let parse = |record: &str| {
        let nanoseconds =
            record.split_once("bench:")?.1.split_whitespace().next()?.replace(',', "");
        Some((record.split_whitespace().next()?.to_owned(), nanoseconds.parse::<f64>().ok()? / 1e9))
    };
    Ok(measure(&mut cargo)?.output.split("test ").filter_map(parse).collect())
}

/// The whole command on the G2M cells, with the first 49 genes and the reference, and with all 299.
fn stem_cells(folder: &Path) -> Result<Vec<(String, f64)>> {
    let (program, scratch) = (build_command_line()?, tempfile::tempdir()?);
    let mut stages = data::by_group(folder, "cell_cycle_table.tsv", "stage")?.into_iter();
    let (_, cells) =
        stages.find(|(stage, _)| stage == "G2M").context("no cell has the stage G2M")?;
    let last = cells.features().len() - 1;
    let time = |others: usize| {
        let table = cells.select_features(&Vec::from_iter((0..others).chain([last])))?;
        data::write_table(&table, &scratch.path().join("table.tsv"))?;
        let run = fastest(|| {
            // countprop tests nothing, so this runs the fewest permutations.
            let flags = "proportionality --table table.tsv --transform alr --permutations 20 --threads 1 --out out --reference";
            measure(
                Command::new(&program)
                    .args(flags.split(' '))
                    .arg(&cells.features()[last])
                    .current_dir(&scratch),
            )
        })?;
        Ok((format!("proportion/cells_{}", others + 1), run.seconds))
    };
    [49.min(last), last].into_iter().map(time).collect()
}

//! `cargo xtask reproduce`: the simulations and case studies of the three papers.

mod checkpoint;
mod files;
mod inputs;
mod lab;
mod labels;
mod plot;
mod profile;
mod published;
mod report;
mod studies;
mod table;

use std::io::{Write, stdout};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ratiomics_core::Seed;

use self::checkpoint::{Checkpoint, Identity, Shard};
use self::inputs::Inputs;
use self::lab::Lab;
use self::profile::{Extent, Profile};
use self::studies::STUDIES;

#[derive(clap::Args)]
pub struct Args {
    /// Studies from --list, or all
    #[arg(required_unless_present = "list")]
    studies: Vec<String>,
    /// Show the studies, with the time that each takes
    #[arg(long, exclusive = true)]
    list: bool,
    /// How much to run
    #[arg(long, default_value = "standard")]
    profile: Profile,
    /// Folder for the tables, the figures and the checkpoints; a run resumes from what it holds
    #[arg(long, value_name = "DIR", required_unless_present = "list")]
    out: Option<PathBuf>,
    /// Folder with the papers' data, laid out as in docs/reproduction.md [default: models of the throat study]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Run only shard I of N, counting from 1, and write only its checkpoint
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run nothing, and write the results from the checkpoints of all shards
    #[arg(long, conflicts_with = "shard")]
    merge: bool,
    /// Stop every cell after this many replicates; a later run without it adds the rest
    #[arg(long, value_name = "N")]
    at_most: Option<NonZeroUsize>,
    /// Leave out our omnibus test, which is in none of the papers; a later run adds it
    #[arg(long)]
    without_omnibus: bool,
    /// Seed of the whole run
    #[arg(long, default_value_t = Seed::DEFAULT.get())]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(out) = &args.out else {
        let lines = STUDIES.iter().map(|study| format!("{study}\n"));
        return Ok(stdout().write_all(String::from_iter(lines).as_bytes())?);
    };
    let mut studies = Vec::new();
    for name in &args.studies {
        let named = STUDIES.iter().filter(|study| name == "all" || study.name == name);
        ensure!(named.clone().count() > 0, "there is no study {name:?}; --list shows them");
        studies.extend(named);
    }

    let inputs = Inputs::new(args.data.clone())?;
    let identity = Identity { profile: args.profile, seed: args.seed, data: inputs.checksums()? };
    let checkpoint = match args.merge {
        true => Checkpoint::merge(out, &identity)?,
        false => Checkpoint::open(out, identity, args.shard.unwrap_or(Shard::WHOLE))?,
    };
    let extent = Extent {
        profile: args.profile,
        most_replicates: args.at_most.map_or(usize::MAX, usize::from),
        has_omnibus: !args.without_omnibus,
    };
    let lab = Lab::new(extent, Seed::new(args.seed), inputs, checkpoint);
    for study in studies {
        let start = Instant::now();
        let report = (study.run)(&lab).with_context(|| format!("in the study {}", study.name))?;
        let mut lines = format!("{}: {:.0} s\n", study.name, start.elapsed().as_secs_f64());
        if args.shard.is_none() {
            files::save(&report, out, study.name)
                .with_context(|| format!("cannot write to {}", out.display()))?;
            lines.extend(report.notes().map(|note| format!("  {note}\n")));
        }
        // Nobody may be reading any more, which is no reason to stop a long run.
        let _ = stdout().write_all(lines.as_bytes());
    }
    Ok(())
}

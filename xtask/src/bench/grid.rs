//! Every job on every shape at every size, one line of TSV for each.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;

use super::jobs::Job;
use super::process::{Measured, build_command_line, measure, own_task, peer_times};
use super::shapes::{Shape, Size, name};

/// A run shorter than this many seconds is made three times, and the fastest counts.
const BRIEF: f64 = 0.2;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The features to time [default: all]
    #[arg(long, value_delimiter = ',')]
    jobs: Vec<Job>,
    /// The inputs [default: all]
    #[arg(long, value_delimiter = ',')]
    shapes: Vec<Shape>,
    /// Their sizes [default: all]
    #[arg(long, value_delimiter = ',')]
    sizes: Vec<Size>,
    /// Permutations for each test
    #[arg(long, default_value_t = 99)]
    permutations: usize,
    /// Threads for ratiomics; the peers get one
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Do not run the peers
    #[arg(long)]
    alone: bool,
    /// The ratiomics command to time [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    command: Option<PathBuf>,
}

fn chosen<T: ValueEnum>(given: &[T]) -> &[T] {
    if given.is_empty() { T::value_variants() } else { given }
}

pub fn run(args: &Args) -> Result<()> {
    let program = args.command.clone().map_or_else(build_command_line, Ok)?;
    say!(
        "job\tshape\tsamples\tfeatures\tlibrary_s\tlibrary_mb\tcommand_s\tcommand_mb\t\
         library_growth\tcommand_growth\tmemory_growth\tpeer\tpeer_s\tpeer_ratio\trefused"
    )?;
    for &shape in chosen(&args.shapes) {
        // For each job, what it took at the size before.
        let mut before = vec![None; chosen(&args.jobs).len()];
        for &size in chosen(&args.sizes) {
            let ((samples, features), scratch) = (shape.dimensions(size), tempfile::tempdir()?);
            write_input(shape, samples, features, scratch.path())?;
            let peers = match size == Size::Usual && !args.alone {
                true => {
                    let (folder, count) =
                        (scratch.path().to_string_lossy(), args.permutations.to_string());
                    peer_times("grid", &[&folder, &name(shape), &count], None)
                }
                false => Vec::new(),
            };
            for (&job, before) in chosen(&args.jobs).iter().zip(&mut before) {
                let place = format!("{}\t{}\t{samples}\t{features}", name(job), name(shape));
                let [library, command] = match both_ways(job, shape, scratch.path(), &program, args)
                {
                    Ok(runs) => runs,
                    Err(error) => {
                        say!("{place}{}\t{error:#}", "\tNA".repeat(10))?;
                        *before = None;
                        continue;
                    }
                };
                let costs = [library.seconds, command.seconds, command.megabytes];
                let growth =
                    before.replace(costs).map_or("NA\tNA\tNA".into(), |before: [f64; 3]| {
                        [0, 1, 2]
                            .map(|cost| format!("{:.1}", costs[cost] / before[cost]))
                            .join("\t")
                    });
                let rivals = peers.iter().filter(|one| one.work == name(job));
                let peer = rivals.min_by(|one, other| one.seconds.total_cmp(&other.seconds));
                let peer = peer.map_or("NA\tNA\tNA".into(), |one| {
                    format!(
                        "{}\t{:.4}\t{:.1}",
                        one.peer,
                        one.seconds,
                        one.seconds / library.seconds
                    )
                });
                let costs = [library, command]
                    .map(|run| format!("{:.4}\t{:.0}", run.seconds, run.megabytes));
                say!("{place}\t{}\t{growth}\t{peer}\t", costs.join("\t"))?;
            }
        }
    }
    Ok(())
}

/// The jobs that must run on a laptop, on all cores and with 999 permutations.
pub fn scale() -> Result<()> {
    let program = build_command_line()?;
    say!("job\tsamples\tfeatures\tcommand_s\tcommand_mb")?;
    for (job, samples, features, filter) in [
        (Job::Selenergy, 200, 2000, &["--min-prevalence", "0"][..]),
        (Job::Omnibus, 1000, 10_000, &[]),
    ] {
        let scratch = tempfile::tempdir()?;
        write_input(Shape::Wide, samples, features, scratch.path())?;
        let run =
            measure(command_line(&program, job, Shape::Wide, 999, scratch.path()).args(filter))?;
        say!("{}\t{samples}\t{features}\t{:.0}\t{:.0}", name(job), run.seconds, run.megabytes)?;
    }
    Ok(())
}

fn write_input(shape: Shape, samples: usize, features: usize, folder: &Path) -> Result<()> {
    measure(
        own_task("input")?
            .args([name(shape), samples.to_string(), features.to_string()])
            .arg(folder),
    )
    .map(drop)
}

fn command_line(
    program: &Path,
    job: Job,
    shape: Shape,
    permutations: usize,
    folder: &Path,
) -> Command {
    let mut command = Command::new(program);
    command.args(job.arguments(shape, permutations));
    for (flag, file) in [
        ("--table", "table.tsv"),
        ("--metadata", "metadata.tsv"),
        ("--tree", "tree.nwk"),
        ("--out", "out"),
    ] {
        command.arg(flag).arg(folder.join(file));
    }
    command
}

/// The library's call, and the whole command with its files and its report.
fn both_ways(
    job: Job,
    shape: Shape,
    folder: &Path,
    program: &Path,
    args: &Args,
) -> Result<[Measured; 2]> {
    let threads = args.threads.to_string();
    let command = fastest(|| {
        measure(
            command_line(program, job, shape, args.permutations, folder)
                .args(["--threads", &threads]),
        )
    })?;
    let library = fastest(|| {
        let mut call = own_task("library")?;
        call.args([name(job), name(shape), args.permutations.to_string()]).arg(folder);
        let run = measure(call.env("RAYON_NUM_THREADS", &threads))?;
        Ok(Measured { seconds: run.output.trim().parse()?, ..run })
    })?;
    Ok([library, command])
}

pub fn fastest(run: impl Fn() -> Result<Measured>) -> Result<Measured> {
    let mut best = run()?;
    for _ in 0..if best.seconds < BRIEF { 2 } else { 0 } {
        best = std::cmp::min_by(best, run()?, |one, other| one.seconds.total_cmp(&other.seconds));
    }
    Ok(best)
}

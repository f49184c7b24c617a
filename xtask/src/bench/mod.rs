//! `cargo xtask bench`: the time and memory of everything that users call.

mod grid;
mod jobs;
mod process;
mod shapes;
mod targets;

use std::path::PathBuf;

use anyhow::Result;

use self::jobs::Job;
use self::shapes::Shape;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    grid: grid::Args,
}

/// Inputs are made and library calls are timed in processes of their own, since a process's peak
/// memory never falls, and its children inherit it.
#[derive(clap::Subcommand)]
enum Task {
    /// Time the work that has a speed target, beside the peers that are installed
    Targets(targets::Args),
    /// Time the two largest jobs that must run on a laptop; takes about ten minutes
    Scale,
    /// Write one input of the benchmarks
    Input { shape: Shape, samples: usize, features: usize, folder: PathBuf },
    #[command(hide = true)]
    Library { job: Job, shape: Shape, permutations: usize, folder: PathBuf },
}

pub fn run(args: &Args) -> Result<()> {
    match &args.task {
        None => grid::run(&args.grid),
        Some(Task::Targets(args)) => targets::run(args),
        Some(Task::Scale) => grid::scale(),
        Some(Task::Input { shape, samples, features, folder }) => {
            shape.write(*samples, *features, folder)
        }
        Some(Task::Library { job, shape, permutations, folder }) => {
            say!("{}", job.time(*shape, *permutations, folder)?)
        }
    }
}

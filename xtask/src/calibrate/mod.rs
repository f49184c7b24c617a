//! How often whole analyses, with default settings, reject a true null hypothesis.

mod args;
mod real;
mod real_designs;
mod real_networks;
mod real_pairs;
mod simulated;
mod term_designs;
mod terms;

use anyhow::Result;

pub use self::args::Args;
use self::args::LEVEL;

pub fn run(args: &Args) -> Result<()> {
    let margin = 2.576 * (LEVEL * (1.0 - LEVEL) / args.replicates as f64).sqrt();
    say!(
        "A test at level {LEVEL} lies within {:.4} to {:.4} 99 times in 100.",
        LEVEL - margin,
        LEVEL + margin
    )?;
    simulated::run(args)?;
    real::run(args)?;
    terms::run(args)?;
    real_networks::run(args)
}

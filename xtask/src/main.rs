//! Project automation, run as `cargo xtask <task>`. It uses the libraries as any other program would.

/// `println!`, but a closed pipe is an error and not a panic.
macro_rules! say {
    ($($text:tt)*) => {
        std::io::Write::write_all(&mut std::io::stdout(), (format!($($text)*) + "\n").as_bytes()).map_err(anyhow::Error::from)
    };
}

mod bench;
mod calibrate;
mod data;
mod differential;
mod origin;
mod package;
mod power;
mod proportion;
mod reproduce;

use std::io;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", args_override_self = true)]
enum Task {
    /// Measure the time and memory of every feature, through the library and the command line
    Bench(bench::Args),
    /// Measure how often each test rejects a true null hypothesis
    Calibrate(calibrate::Args),
    /// Measure the power of the omnibus test beside that of every single test
    Power(power::Args),
    /// Measure the false discovery rate and the power of differential, beside its peers
    Differential(differential::Args),
    /// Measure the accuracy and the error rates of the proportionality estimators
    Proportion(proportion::Args),
    /// Regenerate the papers' figures and tables, beside the published numbers
    Reproduce(reproduce::Args),
    /// Package every crate, and try the packages and the git repository outside the checkout
    Package,
}

fn main() -> anyhow::Result<()> {
    let result = match Task::parse() {
        Task::Bench(args) => bench::run(&args),
        Task::Calibrate(args) => calibrate::run(&args),
        Task::Power(args) => power::run(&args),
        Task::Differential(args) => differential::run(&args),
        Task::Proportion(args) => proportion::run(&args),
        Task::Reproduce(args) => reproduce::run(&args),
        Task::Package => package::run(),
    };
    // Whoever reads the output, such as `head`, has seen enough.
    result.or_else(|error| match error.downcast_ref::<io::Error>() {
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    })
}

//! Project automation, run as `cargo xtask <task>`. It uses the libraries as any other program would.

mod calibrate;
mod data;
mod origin;
mod package;
mod power;
mod proportion;
mod reproduce;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure how often each test rejects a true null hypothesis
    Calibrate(calibrate::Args),
    /// Measure the power of the omnibus test beside that of every single test
    Power(power::Args),
    /// Measure the accuracy and the error rates of the proportionality estimators
    Proportion(proportion::Args),
    /// Regenerate the papers' figures and tables, beside the published numbers
    Reproduce(reproduce::Args),
    /// Package every crate, and try the packages and the git repository outside the checkout
    Package,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Calibrate(args) => calibrate::run(&args),
        Task::Power(args) => power::run(&args),
        Task::Proportion(args) => proportion::run(&args),
        Task::Reproduce(args) => reproduce::run(&args),
        Task::Package => package::run(),
    }
}

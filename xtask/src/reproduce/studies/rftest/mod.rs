//! The studies of the RFtest paper (Zhang et al. 2022).

mod choice;
mod clades;
mod design;
mod grid;
mod level;
mod power;
mod ranger;
mod real;
mod setup;

pub use clades::clades;
pub use design::design;
pub use level::level;
pub use power::{interaction, lineages, nonlinear, outliers, power};
pub use real::real;
pub use setup::draw;

//! The studies of the RFtest paper (Zhang et al. 2022).

mod design;
mod level;
mod power;
mod real;
mod setup;

pub use design::design;
pub use level::level;
pub use power::{interaction, lineages, nonlinear, outliers, power};
pub use real::real;
pub use setup::draw;

//! The studies of the proportionality paper (McGregor et al.).

mod bias;
mod estimators;
mod hubs;
mod real;
mod rho;
mod scaling;
mod sparse;

pub use bias::bias;
pub use real::{genera, stem_cells};
pub use scaling::scaling;
pub use sparse::{rho_alr, rho_clr};

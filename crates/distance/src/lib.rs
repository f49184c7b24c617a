#![doc = include_str!("../README.md")]

mod combined;
mod decomposition;
mod dispersion;
mod energy;
mod error;
mod matrix;
mod median;
mod ordination;

pub use combined::CombinedObjective;
pub use decomposition::{Decomposition, disco, permanova};
pub use dispersion::{Centre, Dispersion, permdisp};
pub use energy::EnergyObjective;
pub use error::DistanceError;
pub use matrix::DistanceMatrix;
pub use ordination::Ordination;

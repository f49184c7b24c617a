#![doc = include_str!("../README.md")]

mod axes;
mod combined;
mod decomposition;
mod dispersion;
mod energy;
mod error;
mod groups;
mod kernel;
mod mantel;
mod matrix;
mod median;
mod ordination;
mod pairwise;
mod permanova;
mod points;
mod subsets;
mod triangle;

pub use axes::LeadingAxes;
pub use combined::CombinedObjective;
pub use decomposition::{Decomposition, disco};
pub use dispersion::{Centre, Dispersion, Permdisp, permdisp};
pub use energy::EnergyObjective;
pub use error::DistanceError;
pub use groups::GroupStatistic;
pub use kernel::Kernel;
pub use mantel::mantel;
pub use matrix::DistanceMatrix;
pub use ordination::Ordination;
pub use pairwise::{Branches, UniFrac};
pub use permanova::{Permanova, PermanovaTable, permanova};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_permute as permute;
pub use ratiomics_phylo as phylo;
pub use ratiomics_transform as transform;

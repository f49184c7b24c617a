//! The studies of the SelEnergyPerm paper (Hinton and Mucha 2022).

mod cases;
mod detection;
mod explain;
mod files;
mod names;
mod rule;
mod selection;
mod trial;

pub use cases::case_studies;
pub use detection::{synthetic, templates};
pub use names::DESIGNS;
pub use selection::selection;

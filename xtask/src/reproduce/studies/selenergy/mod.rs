//! The studies of the SelEnergyPerm paper (Hinton and Mucha 2022).

mod cases;
mod detection;
mod explain;
mod files;
mod rule;
mod selection;
mod trial;

pub use cases::case_studies;
pub use detection::{synthetic, templates};
pub use selection::selection;

/// The name of SelEnergyPerm with the published rule. Ours is `selenergy`.
const PUBLISHED: &str = "selenergy-published";

/// The sizes of the two groups.
pub const DESIGNS: [(&str, [usize; 2]); 2] = [("balanced", [40, 40]), ("unbalanced", [20, 60])];

//! What is recorded about each sample, and how its text becomes variables.

mod columns;
mod events;
mod labels;
mod merging;
mod selection;
mod variables;

pub use self::columns::Metadata;
pub use self::variables::Covariate;

//! What is recorded about each sample, and how its text becomes variables.

mod columns;
mod labels;
mod variables;

pub use self::columns::Metadata;
pub use self::variables::Covariate;

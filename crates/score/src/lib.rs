#![doc = include_str!("../README.md")]

mod error;
mod scores;
mod test;

pub use error::ScoreError;
pub use scores::{Scores, Test};
pub use test::ScoreResult;

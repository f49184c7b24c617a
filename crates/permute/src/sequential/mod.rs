//! Tests that stop as soon as their decision is certain. It is always that of the full test.

mod bounds;
mod combined;
mod rows;

pub use self::combined::decide_combined;
pub use self::rows::{Decision, Sequential};

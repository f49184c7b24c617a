//! The omnibus test: every kind of signal on shared permutations, and one valid p-value.

mod components;
mod largest_score;
mod result;
mod task;

pub(crate) use self::components::Components;
pub use self::result::{Component, OmnibusResult, Signal};

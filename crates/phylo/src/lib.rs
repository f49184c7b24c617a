#![doc = include_str!("../README.md")]

mod error;
mod newick;
mod reshape;
mod tips;
mod tree;

pub use error::{NewickError, NewickProblem, TreeError};
pub use tree::{Node, Tree};

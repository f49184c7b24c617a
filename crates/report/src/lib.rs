#![doc = include_str!("../README.md")]

mod figure;
mod panel;

pub use figure::Figure;
pub use panel::{Mark, Panel, Point, Series};

#![doc = include_str!("../README.md")]

mod canvas;
mod figure;
mod heat_map;
mod network;
mod page;
mod panel;
mod tree;

pub use canvas::shorten;
pub use figure::Figure;
pub use heat_map::HeatMap;
pub use network::{Edge, Network};
pub use page::{Page, Section, Table};
pub use panel::{Mark, Panel, Point, Series};
pub use tree::{Highlight, TreeFigure};

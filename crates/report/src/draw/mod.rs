//! Figures and the page, drawn from plain numbers.

mod canvas;
mod figure;
mod graph;
mod heat_map;
mod network;
mod page;
mod panel;
mod tree;

pub use self::canvas::shorten;
pub use self::figure::Figure;
pub use self::heat_map::HeatMap;
pub use self::network::{Edge, Network};
pub use self::page::{Page, Section, Table};
pub use self::panel::{Mark, Panel, Point, Series};
pub use self::tree::{Highlight, TreeFigure};

#![doc = include_str!("../README.md")]

mod depth;
mod differential;
mod distance;
mod diversity;
mod draw;
mod dropped;
mod folder;
mod groups;
mod inspect;
mod methods;
mod names;
mod ordination;
mod predict;
mod proportionality;
mod render;
mod report;
mod simulation;
mod test;
mod transformation;
mod tsv;
mod words;

pub use draw::{
    Edge, Figure, HeatMap, Highlight, Mark, Network, Page, Panel, Point, Section, Series, Table,
    TreeFigure, shorten,
};
pub use dropped::warnings_of;
pub use folder::SaveError;
pub use render::Render;
pub use report::Report;
pub use tsv::write_tsv;
pub use words::{duration, printable};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_analysis as analysis;

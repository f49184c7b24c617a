use kuva::plot::{LegendEntry, LegendShape};

use super::canvas::{LABEL_LENGTH, label, to_svg};
use super::panel::{names, style};
use crate::{Mark, Panel};

/// Panels in a grid, with one legend.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// The line above them all.
    pub title: String,
    /// Row by row.
    pub panels: Vec<Panel>,
    /// The panels in a row.
    pub columns: usize,
}

impl Figure {
    /// One panel, without a title above it.
    pub fn of(panel: Panel) -> Self {
        Self { title: String::new(), panels: vec![panel], columns: 1 }
    }
    /// A whole SVG document. The same figure always gives the same text.
    pub fn to_svg(&self) -> String {
        let blank = [Panel::default()];
        let panels = if self.panels.is_empty() { &blank } else { self.panels.as_slice() };
        let legend = names(panels.iter().flat_map(|panel| &panel.series));
        let entry = |(number, name): (usize, &&str)| {
            let (colour, shape) = style(number);
            let mut own =
                panels.iter().flat_map(|panel| &panel.series).filter(|series| series.name == *name);
            let shape = match own.next_back().map(|series| series.mark) {
                Some(Mark::Line) => LegendShape::Line,
                Some(Mark::Area | Mark::Box) => LegendShape::Rect,
                Some(Mark::Faint) => LegendShape::Circle,
                _ => LegendShape::Marker(shape),
            };
            LegendEntry {
                label: label(name, LABEL_LENGTH),
                color: colour.into(),
                shape,
                dasharray: None,
            }
        };
        let columns = self.columns.clamp(1, panels.len());
        // Wide enough for the title, however few the panels.
        let width = (9.5 * self.title.chars().count() as f64 / columns as f64)
            .max(if columns == 1 { 620.0 } else { 420.0 });
        let height = if columns == 1 { 380.0 } else { 290.0 }
            + if panels.iter().any(Panel::needs_slant) { 110.0 } else { 0.0 };
        let mut figure = kuva::render::figure::Figure::new(panels.len().div_ceil(columns), columns)
            .with_structure((0..panels.len()).map(|cell| vec![cell]).collect())
            .with_cell_size(width, height)
            .with_plots(panels.iter().map(|panel| panel.plots(&legend)).collect())
            .with_layouts(panels.iter().map(Panel::layout).collect());
        if !self.title.is_empty() {
            figure = figure.with_title(label(&self.title, usize::MAX)).with_title_size(17);
        }
        if legend.iter().any(|name| !name.is_empty()) {
            let entries = legend.iter().enumerate().filter(|(_, name)| !name.is_empty()).map(entry);
            figure =
                figure.with_shared_legend_right_top().with_shared_legend_entries(entries.collect());
        }
        to_svg(&figure.render())
    }
}

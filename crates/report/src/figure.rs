use std::collections::HashMap;

use kuva::backend::svg::SvgBackend;
use kuva::plot::{LegendEntry, LegendShape};

use crate::Panel;
use crate::panel::{names, style};

const CLIP_PREFIX: &str = "kuva-clip-";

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
    /// A whole SVG document. The same figure always gives the same text.
    pub fn to_svg(&self) -> String {
        let blank = [Panel::default()];
        let panels = if self.panels.is_empty() { &blank } else { self.panels.as_slice() };
        let legend = names(panels.iter().flat_map(|panel| &panel.series));
        let entry = |(number, name): (usize, &&str)| {
            let (colour, shape) = style(number);
            LegendEntry {
                label: name.to_string(),
                color: colour.into(),
                shape: LegendShape::Marker(shape),
                dasharray: None,
            }
        };
        let columns = self.columns.clamp(1, panels.len());
        // Wide enough for the title, however few the panels.
        let width = (9.5 * self.title.chars().count() as f64 / columns as f64).max(440.0);
        let height = if panels.iter().any(Panel::needs_slant) { 420.0 } else { 300.0 };
        let figure = kuva::render::figure::Figure::new(panels.len().div_ceil(columns), columns)
            .with_structure((0..panels.len()).map(|cell| vec![cell]).collect())
            .with_title(&self.title)
            .with_title_size(17)
            .with_cell_size(width, height)
            .with_plots(panels.iter().map(|panel| panel.plots(&legend)).collect())
            .with_layouts(panels.iter().map(Panel::layout).collect())
            .with_shared_legend_right_top()
            .with_shared_legend_entries(legend.iter().enumerate().map(entry).collect());
        renumber_clips(&SvgBackend::default().render_scene(&figure.render()))
    }
}

/// kuva numbers clip paths from a counter that the whole process shares.
fn renumber_clips(svg: &str) -> String {
    let (mut parts, mut numbers) = (svg.split(CLIP_PREFIX), HashMap::new());
    let mut renumbered = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let next = numbers.len();
        let number = numbers.entry(&part[..part.len() - rest.len()]).or_insert(next);
        renumbered.extend([CLIP_PREFIX, &number.to_string(), rest]);
    }
    renumbered
}

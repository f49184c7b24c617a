//! A figure of a study's table, in the layout of its paper.

use ratiomics_report::{Figure, Mark, Panel, Point, Series};

use super::labels::label;
use super::table::{ALL, LEVEL, Row, distinct};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Lines through the estimates, along a numeric axis.
    Curves,
    /// Estimates with their intervals, along a numeric axis.
    Scatter,
    /// Estimates with their intervals, side by side.
    Points,
    /// Medians with their quartiles.
    Boxes,
}

/// Which rows a figure shows, and where. Beside the grid's own axes, it knows `method` and `measure`.
#[derive(Clone)]
pub struct Plot {
    style: Style,
    x: &'static str,
    series: &'static str,
    /// Each combination of these gets a panel, row by row.
    panels: Vec<&'static str>,
    columns: usize,
    filters: Vec<(&'static str, Vec<String>)>,
}

impl Plot {
    /// With a series for each method, in one panel. It leaves out the rows that pool cells.
    pub fn new(style: Style, measures: &[&str], x: &'static str) -> Self {
        let empty =
            Self { style, x, series: "method", panels: vec![], columns: 1, filters: vec![] };
        empty.only("measure", measures)
    }

    pub fn panels(self, axes: &[&'static str], columns: usize) -> Self {
        Self { panels: axes.to_vec(), columns, ..self }
    }

    pub fn series(self, series: &'static str) -> Self {
        Self { series, ..self }
    }

    /// Keeps these values of an axis, and shows them in this order.
    pub fn only(mut self, axis: &'static str, values: &[&str]) -> Self {
        self.filters.push((axis, values.iter().map(ToString::to_string).collect()));
        self
    }

    pub fn draw(&self, rows: &[Row]) -> Figure {
        let is_pooled = self.filters.iter().any(|(_, values)| values == &[ALL]);
        let shown = rows.iter().filter(|row| {
            row.is_pooled() == is_pooled
                && self
                    .filters
                    .iter()
                    .all(|(axis, values)| values.iter().any(|value| value == row.at(axis)))
        });
        let mut groups = vec![Vec::from_iter(shown)];
        for axis in &self.panels {
            groups = groups.iter().flat_map(|group| self.split(group, axis)).collect();
        }
        let panels =
            groups.iter().filter(|group| !group.is_empty()).map(|group| self.panel(group, rows));
        let has_published = groups.iter().flatten().any(|row| row.published.is_some());
        let title = if has_published { " (× published)" } else { "" };
        Figure { title: title.into(), panels: panels.collect(), columns: self.columns }
    }

    /// The rows at each value of an axis.
    fn split<'a>(&self, rows: &[&'a Row], axis: &str) -> Vec<Vec<&'a Row>> {
        let wanted =
            self.filters.iter().filter(|filter| filter.0 == axis).flat_map(|filter| &filter.1);
        let values =
            distinct(wanted.map(String::as_str).chain(rows.iter().map(|row| row.at(axis))));
        let at = |value| Vec::from_iter(rows.iter().copied().filter(|row| row.at(axis) == value));
        values.into_iter().map(at).filter(|rows| !rows.is_empty()).collect()
    }

    fn panel(&self, rows: &[&Row], all: &[Row]) -> Panel {
        let categories =
            Vec::from_iter(self.split(rows, self.x).iter().map(|rows| rows[0].at(self.x)));
        let x = |row: &Row| match self.style {
            Style::Curves | Style::Scatter => row.at(self.x).parse().ok(),
            _ => Some(categories.iter().position(|name| *name == row.at(self.x))? as f64),
        };
        let mut series = Vec::new();
        for own in self.split(rows, self.series) {
            let ours = Vec::from_iter(own.iter().filter_map(|row| {
                let interval = if self.style == Style::Boxes {
                    row.quartiles(all)
                } else {
                    row.value.interval
                };
                Some(Point { x: x(row)?, y: row.value.estimate?, interval })
            }));
            let theirs = own.iter().filter_map(|row| x(row).zip(row.published).map(Point::from));
            let name = label(self.series, own[0].at(self.series));
            let mut add = |mark, points| series.push(Series { name: name.clone(), points, mark });
            add(Mark::Cross, theirs.collect());
            if self.style == Style::Curves {
                add(Mark::Line, ours.clone());
            }
            add(if self.style == Style::Boxes { Mark::Box } else { Mark::Solid }, ours);
        }

        let place = self.panels.iter().filter(|&&axis| axis != "measure");
        let title = Vec::from_iter(place.map(|axis| label(axis, rows[0].at(axis)))).join(", ");
        let y_label =
            if self.x == "measure" { String::new() } else { label("measure", &rows[0].measure) };
        let (x_label, categories) = match self.style {
            Style::Curves | Style::Scatter => (label("axis", self.x), Vec::new()),
            _ => (String::new(), categories.iter().map(|value| label(self.x, value)).collect()),
        };
        with_scale(
            Panel { categories, series, ..Panel::new(title, x_label, y_label) },
            &rows[0].measure,
        )
    }
}

fn with_scale(panel: Panel, measure: &str) -> Panel {
    match measure {
        "power" | "mcc" | "f_score" | "clustering" => Panel { y_includes: vec![0.0, 1.0], ..panel },
        "type1_error" => Panel { y_includes: vec![0.0], reference: Some(LEVEL), ..panel },
        "p_value" | "adjusted_p" => Panel { is_log_y: true, reference: Some(LEVEL), ..panel },
        "auc" => Panel { reference: Some(0.5), ..panel },
        "error" | "lead" => Panel { reference: Some(0.0), ..panel },
        "ratios_as_published" | "combined_f" | "seconds" | "megabytes" | "mse" | "variance" => {
            Panel { is_log_y: true, ..panel }
        }
        _ => Panel { y_includes: vec![0.0], ..panel },
    }
}

//! What a study found: its table, further lists, and its figures.

use ratiomics_core::summary;
use ratiomics_report::Figure;

use super::plot::Plot;
use super::table::{QUARTILES, Row, Value, distinct};

/// A study's table, with one row for each cell of its grid, method and measure.
pub struct Report {
    /// The axes of the grid.
    pub axes: &'static [&'static str],
    pub rows: Vec<Row>,
    /// Each figure as SVG, with the end of its file's name. The study's main figure has none.
    pub figures: Vec<(String, String)>,
    /// What the next rows are measured on.
    data: String,
    pub not_run: Vec<String>,
    /// Further tables, each with the end of its file's name, header first.
    pub lists: Vec<(&'static str, Vec<Vec<String>>)>,
}

impl Report {
    pub fn new(axes: &'static [&'static str]) -> Self {
        Self {
            axes,
            rows: vec![],
            figures: vec![],
            data: "synthetic".into(),
            not_run: vec![],
            lists: vec![],
        }
    }

    /// Names the data of the rows that follow.
    pub fn on(&mut self, data: &str) {
        self.data = data.into();
    }

    pub fn add(
        &mut self,
        cell: &[&str],
        method: &str,
        measure: &str,
        value: Value,
        published: Option<f64>,
    ) {
        let cell = self.axes.iter().copied().zip(cell.iter().map(ToString::to_string)).collect();
        let (method, measure, data) = (method.into(), measure.into(), self.data.clone());
        self.rows.push(Row { cell, method, measure, value, published, data });
    }

    /// Adds the median of `values` and their quartiles, beside the `published` three.
    pub fn add_quartiles(
        &mut self,
        cell: &[&str],
        method: &str,
        measure: &str,
        values: &[f64],
        [median, quartiles @ ..]: [Option<f64>; 3],
    ) {
        self.add(cell, method, measure, Value::median(values), median);
        let sorted = summary::sorted(values.iter().copied());
        for ((end, proportion), published) in QUARTILES.into_iter().zip(quartiles) {
            let estimate = (!values.is_empty()).then(|| summary::quantile(&sorted, proportion));
            let value = Value { estimate, interval: None, replicates: values.len() };
            self.add(cell, method, &format!("{measure}{end}"), value, published);
        }
    }

    /// Draws the rows so far.
    pub fn plot(&mut self, name: &str, title: &str, plot: Plot) {
        let figure = plot.draw(&self.rows);
        self.figure(name, Figure { title: format!("{title}{}", figure.title), ..figure });
    }

    /// Adds a figure, whose title then says if it rests on a stand-in.
    pub fn figure(&mut self, name: &str, mut figure: Figure) {
        if self.rows.iter().any(|row| row.data.starts_with("stand-in")) {
            figure.title += "; with stand-in data";
        }
        if figure.panels.is_empty() {
            figure.title += "; not run";
        }
        self.figures.push((name.into(), figure.to_svg()));
    }

    /// Lists a case study whose file is absent from the data folder.
    pub fn skip(&mut self, what: &str, file: &str) {
        self.not_run.push(format!("not run: {what} needs {file} in --data"));
    }

    /// Adds a row to the table `<study>-<name>.tsv`.
    pub fn list(
        &mut self,
        name: &'static str,
        header: &[&str],
        cells: impl IntoIterator<Item = String>,
    ) {
        let place = self.lists.iter().position(|(own, _)| *own == name).unwrap_or_else(|| {
            self.lists.push((
                name,
                vec![header.iter().chain(&["data"]).map(ToString::to_string).collect()],
            ));
            self.lists.len() - 1
        });
        self.lists[place].1.push(cells.into_iter().chain([self.data.clone()]).collect());
    }

    /// Each data set that was used, and each that was absent.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let used = distinct(self.rows.iter().map(|row| &row.data));
        used.into_iter().map(|data| format!("data: {data}")).chain(self.not_run.iter().cloned())
    }
}

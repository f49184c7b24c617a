//! What a study found.

use ratiomics_core::summary;
use ratiomics_evaluate::Interval;

/// A measured number. There is none where no replicate gave one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    pub estimate: Option<f64>,
    pub interval: Option<(f64, f64)>,
    pub replicates: usize,
}

impl Value {
    /// The proportion of decisions that are 1, with Wilson's interval.
    pub fn rate(decisions: &[f64]) -> Self {
        let hits = decisions.iter().filter(|&&decision| decision == 1.0).count();
        Self::of(Interval::wilson(hits, decisions.len()), decisions.len())
    }

    /// The mean, with Student's interval.
    pub fn mean(values: &[f64]) -> Self {
        let estimate = (!values.is_empty()).then(|| summary::mean(values));
        Self { estimate, ..Self::of(Interval::mean(values), values.len()) }
    }

    /// The median, with the order statistics that hold it 95% of the time.
    pub fn median(values: &[f64]) -> Self {
        let sorted = summary::sorted(values.iter().copied());
        let [low, estimate, high] = [-0.98, 0.0, 0.98]
            .map(|z| summary::quantile(&sorted, 0.5 + z / (values.len() as f64).sqrt()));
        Self::of((!values.is_empty()).then_some(Interval { estimate, low, high }), values.len())
    }

    pub fn of(interval: Option<Interval>, replicates: usize) -> Self {
        Self {
            estimate: interval.map(|x| x.estimate),
            interval: interval.map(|x| (x.low, x.high)),
            replicates,
        }
    }

    pub fn single(estimate: Option<f64>) -> Self {
        Self { estimate, interval: None, replicates: 1 }
    }
}

pub struct Row {
    pub cell: Vec<String>,
    pub method: String,
    pub measure: &'static str,
    pub value: Value,
    pub published: Option<f64>,
    pub data: String,
}

/// A study's table, with one row for each cell of its grid, method and measure.
pub struct Report {
    /// The axes of the grid. In the figure the last runs along x, and the others make the panels.
    pub axes: &'static [&'static str],
    /// The measures that the figure shows.
    pub drawn: &'static [&'static str],
    pub rows: Vec<Row>,
    /// Further panels.
    pub panels: Vec<ratiomics_report::Panel>,
    /// What the next rows are measured on.
    data: String,
    pub not_run: Vec<String>,
    /// Further tables, each with the end of its file's name, header first.
    pub lists: Vec<(&'static str, Vec<Vec<String>>)>,
}

impl Report {
    pub fn new(axes: &'static [&'static str], drawn: &'static [&'static str]) -> Self {
        Self {
            axes,
            drawn,
            rows: vec![],
            panels: vec![],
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
        measure: &'static str,
        value: Value,
        published: Option<f64>,
    ) {
        let cell = cell.iter().map(ToString::to_string).collect();
        self.rows.push(Row {
            cell,
            method: method.into(),
            measure,
            value,
            published,
            data: self.data.clone(),
        });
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

/// Five significant digits, which is more than any simulation here can tell.
pub fn number(value: Option<f64>) -> String {
    let rounded = value.and_then(|value| format!("{value:.4e}").parse::<f64>().ok());
    rounded.map_or("NA".into(), |value| (value + 0.0).to_string())
}

/// The items without repeats, in the order of their first appearance.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

//! The rows of a study's table.

use ratiomics_core::summary;
use ratiomics_evaluate::Interval;

/// The level of every test.
pub const LEVEL: f64 = 0.05;
/// Stands for an axis over which a row is pooled.
pub const ALL: &str = "all";
/// What ends the names of the measures that hold another's quartiles.
pub const QUARTILES: [(&str, f64); 2] = [("_q25", 0.25), ("_q75", 0.75)];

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
    /// Each axis of the grid, with its value.
    pub cell: Vec<(&'static str, String)>,
    pub method: String,
    pub measure: String,
    pub value: Value,
    pub published: Option<f64>,
    pub data: String,
}

impl Row {
    /// Its value on an axis of the grid, or its `method` or `measure`.
    pub fn at(&self, axis: &str) -> &str {
        match axis {
            "method" => &self.method,
            "measure" => &self.measure,
            _ => self.cell.iter().find(|(own, _)| *own == axis).map_or("", |(_, value)| value),
        }
    }

    pub fn is_pooled(&self) -> bool {
        self.cell[0].1 == ALL
    }

    /// The quartiles that `rows` have for its measure.
    pub fn quartiles(&self, rows: &[Self]) -> Option<(f64, f64)> {
        let [low, high] = QUARTILES.map(|(end, _)| {
            let is_own = |row: &&Self| {
                row.measure.strip_suffix(end) == Some(&self.measure)
                    && row.method == self.method
                    && row.cell == self.cell
            };
            rows.iter().find(is_own)?.value.estimate
        });
        low.zip(high)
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

//! The papers' results, from the tables in the data folder.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};

/// The rows of a delimited file, by column name. An absent file has none.
#[derive(Default)]
pub struct Sheet {
    rows: Vec<HashMap<String, String>>,
}

impl Sheet {
    pub fn read(path: &Path, delimiter: u8) -> Result<Self> {
        let read = || {
            csv::ReaderBuilder::new().delimiter(delimiter).from_path(path)?.deserialize().collect()
        };
        let rows: csv::Result<_> = read();
        Ok(Self { rows: rows.with_context(|| format!("cannot read {}", path.display()))? })
    }

    /// The cells of a column, in the rows that hold all the given values.
    pub fn cells<'a>(
        &'a self,
        column: &'a str,
        filter: &'a [(&str, &str)],
    ) -> impl Iterator<Item = &'a str> {
        let matches = move |row: &&HashMap<String, String>| {
            filter.iter().all(|(name, value)| row.get(*name).is_some_and(|cell| cell == value))
        };
        self.rows.iter().filter(matches).filter_map(move |row| row.get(column)).map(String::as_str)
    }

    /// The mean of those cells, if any holds a number.
    pub fn number(&self, column: &str, filter: &[(&str, &str)]) -> Option<f64> {
        let numbers =
            Vec::from_iter(self.cells(column, filter).filter_map(|cell| cell.parse().ok()));
        (!numbers.is_empty()).then(|| ratiomics_core::summary::mean(&numbers))
    }
}

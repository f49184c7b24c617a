//! An estimate of ρ on real data, and its top pairs.

use std::collections::HashMap;

use anyhow::Result;
use ratiomics_core::{CountTable, pairs, summary};
use ratiomics_proportion::Scale;

use super::estimators::fit;
use crate::reproduce::lab::Lab;
use crate::reproduce::published::Sheet;
use crate::reproduce::report::Report;
use crate::reproduce::table::number;

/// The length of the paper's lists.
pub const TOP: usize = 100;
/// The length of its Tables 1 and 2.
pub const TABLE: usize = 25;
const HEADER: [&str; 6] = ["group", "estimator", "rank", "feature_1", "feature_2", "value"];

/// A value for each pair of features: ρ, or a difference in it.
pub struct Rho {
    pub estimator: &'static str,
    features: Vec<String>,
    pub values: Vec<f64>,
}

impl Rho {
    /// One for each estimator; in a shard, only its own.
    pub fn all(
        lab: &Lab,
        experiment: &str,
        table: &CountTable,
        estimators: &[&'static str],
    ) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for &estimator in estimators {
            let values = lab.once(&format!("{experiment}/{estimator}"), |_| {
                Ok(Self::fit(estimator, table)?.values)
            })?;
            all.extend(values.map(|values| Self::new(estimator, table, values)));
        }
        Ok(all)
    }

    pub fn fit(estimator: &'static str, table: &CountTable) -> Result<Self> {
        let reference = table.features().len() - 1;
        let scale = Scale::Alr { reference };
        let rho = fit(estimator, table, scale)?.on(scale)?.rho();
        Ok(Self::new(
            estimator,
            table,
            pairs::all(reference).map(|pair| (1e6 * rho[pair]).round() / 1e6).collect(),
        ))
    }

    fn new(estimator: &'static str, table: &CountTable, values: Vec<f64>) -> Self {
        Self {
            estimator,
            features: table.features()[..table.features().len() - 1].to_vec(),
            values,
        }
    }

    pub fn less(&self, other: &Self) -> Self {
        let values =
            self.values.iter().zip(&other.values).map(|(one, other)| one - other).collect();
        Self { values, features: self.features.clone(), ..*self }
    }

    /// The pairs that are furthest from 0, and not 0.
    pub fn top(&self, count: usize) -> impl Iterator<Item = (f64, [&str; 2])> {
        let pairs = Vec::from_iter(pairs::all(self.features.len()));
        let order = summary::argsort(&Vec::from_iter(self.values.iter().map(|value| -value.abs())));
        let describe = move |place: usize| {
            (
                self.values[place],
                <[usize; 2]>::from(pairs[place]).map(|j| self.features[j].as_str()),
            )
        };
        order.into_iter().take(count).map(describe).filter(|(value, _)| *value != 0.0)
    }

    pub fn shared(&self, count: usize, other: &Self, other_count: usize) -> f64 {
        let theirs = Vec::from_iter(other.top(other_count).map(|(_, pair)| pair));
        self.top(count).filter(|(_, pair)| theirs.contains(pair)).count() as f64
    }

    /// How many of its top pairs are in a published list, if there is one.
    pub fn shared_with(&self, sheet: &Sheet, filter: &[(&str, &str)]) -> Option<f64> {
        let theirs = Vec::from_iter(sheet.cells("id_1", filter).zip(sheet.cells("id_2", filter)));
        let is_theirs = |&(_, [one, other]): &(f64, [&str; 2])| {
            theirs.contains(&(one, other)) || theirs.contains(&(other, one))
        };
        (!theirs.is_empty()).then(|| self.top(TOP).filter(is_theirs).count() as f64)
    }

    pub fn list(
        &self,
        report: &mut Report,
        list: &'static str,
        group: &str,
        symbols: &HashMap<&str, &str>,
    ) {
        for (rank, (value, pair)) in (1..).zip(self.top(TOP)) {
            let [one, other] = pair.map(|id| symbols.get(id).copied().unwrap_or(id));
            let cells =
                [group, self.estimator, &format!("{rank}"), one, other, &number(Some(value))];
            report.list(list, &HEADER, cells.map(String::from));
        }
    }
}

use ratiomics_core::summary;

use super::rows::Sequential;
use crate::PermuteError;
use crate::p_value::Ties;

/// What is certain about each row's sum of weight / p-value while some columns are still open.
pub(super) struct Bounds {
    /// Each row's sum over the finished columns.
    known: Vec<f64>,
    /// Whether each row is at least as extreme as the observed one in every open column.
    dominates: Vec<bool>,
    open_columns: usize,
    open_weight: f64,
    /// The least and the most that the open columns can add to the observed sum.
    observed: (f64, f64),
    /// The open component that can add most, and how much.
    pub most_uncertain: (usize, f64),
}

impl Bounds {
    pub fn new(components: &[Sequential], weights: &[f64]) -> Result<Self, PermuteError> {
        let (rows, mut weights) = (components[0].rows, weights.iter());
        let mut bounds = Self {
            known: vec![0.0; rows],
            dominates: vec![true; rows],
            open_columns: 0,
            open_weight: 0.0,
            observed: (0.0, 0.0),
            most_uncertain: (0, -1.0),
        };
        for (place, component) in components.iter().enumerate() {
            let columns = (0..component.width).zip(weights.by_ref());
            if component.is_open() {
                let most =
                    columns.map(|(column, &weight)| bounds.open(component, column, weight)).sum();
                if most > bounds.most_uncertain.1 {
                    bounds.most_uncertain = (place, most);
                }
                continue;
            }
            let null = component.so_far()?;
            for (column, weight) in columns {
                let terms = null.row_p_values(column).into_iter().map(|p| weight / p);
                bounds.known.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        }
        Ok(bounds)
    }

    /// Takes an open column into account, and returns the most that it can add to the observed sum.
    fn open(&mut self, component: &Sequential, column: usize, weight: f64) -> f64 {
        let seen = component.exceedances(column).chain(std::iter::repeat(false));
        self.dominates.iter_mut().zip(seen).for_each(|(dominates, seen)| *dominates &= seen);
        let best_rank = component.exceedances(column).filter(|&exceeds| exceeds).count().max(1);
        let most = weight * component.rows as f64 / best_rank as f64;
        let ties = Ties::of(component.column(column));
        let below =
            component.column(column).filter(|&x| x < ties.floor(component.values[column])).count();
        self.observed.0 += weight * component.rows as f64 / (component.rows - below) as f64;
        self.observed.1 += most;
        self.open_columns += 1;
        self.open_weight += weight;
        most
    }

    /// The rows that are sure to reach the observed sum, which is one of them.
    pub fn fewest_extreme(&self) -> usize {
        let is_sure = |row: &usize| {
            let lead = self.known[*row] - self.known[0];
            lead + self.open_weight >= self.observed.1 || lead >= 0.0 && self.dominates[*row]
        };
        1 + (1..self.known.len()).filter(is_sure).count()
    }

    /// The most rows that could reach it together.
    ///
    /// Fewer than r rows have a rank below r in a column. So among any k rows, one has a rank of at
    /// least k / C in all C open columns, which limits what they can add to it.
    pub fn most_extreme(&self) -> usize {
        let ties = Ties::of([self.known.len() as f64]);
        let bar = ties.floor(ties.floor(self.known[0] + self.observed.0));
        let gaps = summary::sorted(self.known[1..].iter().map(|known| bar - known));
        let reach = |count: usize| {
            self.open_weight * self.known.len() as f64 / count.div_ceil(self.open_columns) as f64
        };
        // The rows nearest the bar need least. Of the first n, those from `first` on all need its gap.
        let can_reach = |n: &usize| (0..*n).all(|first| gaps[first] <= reach(n - first));
        1 + Vec::from_iter(1..=gaps.len()).partition_point(can_reach)
    }
}

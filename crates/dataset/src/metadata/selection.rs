//! Which samples meet a [`Condition`].

use std::collections::BTreeSet;

use ratiomics_core::Variable;

use super::columns::Metadata;
use super::labels::{are_surely_one, group};
use crate::{Condition, DataProblem, DatasetError, Labels, VariableKind, excerpt};

impl Metadata {
    /// For each row, the first of the `conditions` that it does not meet.
    pub(crate) fn unmet<'a>(
        &self,
        conditions: &'a [Condition],
    ) -> Result<Vec<Option<&'a Condition>>, DatasetError> {
        let mut unmet = vec![None; self.rows.len()];
        for condition in conditions {
            let column = self.column(&condition.column)?;
            let rows =
                Vec::from_iter((0..unmet.len()).filter(|&row| !self.is_missing(row, column)));
            let mut is_met = vec![false; unmet.len()];
            rows.iter()
                .zip(self.clone().select(&rows).meets(condition)?)
                .for_each(|(&row, meets)| is_met[row] = meets);
            for (first, _) in unmet.iter_mut().zip(is_met).filter(|(_, is_met)| !is_met) {
                first.get_or_insert(condition);
            }
        }
        Ok(unmet)
    }

    /// For metadata in which every row has a value.
    fn meets(&self, condition: &Condition) -> Result<Vec<bool>, DatasetError> {
        let Condition { column, operator, value } = condition;
        let numbers = || match self.variable(column, Some(VariableKind::Continuous))? {
            Variable::Continuous(numbers) => Ok(numbers),
            Variable::Categorical(_) => unreachable!("numbers were asked for"),
        };
        if let Some(bound) = condition.bound() {
            return Ok(numbers()?
                .into_iter()
                .map(|number| condition.holds_for(number, bound))
                .collect());
        }
        let cells = self.text(column)?;
        let is_label = self.kinds[self.column(column)?] == Some(VariableKind::Categorical);
        let numbers = numbers().ok().filter(|_| !is_label);
        let rows_with = |text: &str| match (&numbers, text.parse::<f64>()) {
            (Some(numbers), Ok(number)) => {
                (0..cells.len()).filter(|&row| numbers[row] == number).collect()
            }
            _ => self.rows_labelled(&cells, text),
        };
        // A label may hold a comma itself.
        let wanted = if rows_with(value).is_empty() {
            value.split(',').map(str::trim).collect()
        } else {
            vec![&**value]
        };
        let mut is_among = vec![false; cells.len()];
        for text in wanted {
            let rows: Vec<usize> = rows_with(text);
            if rows.is_empty() {
                let available = excerpt(BTreeSet::from_iter(&cells), 12);
                return Err(self.error(
                    0,
                    DataProblem::UnknownValue {
                        column: column.clone(),
                        value: text.into(),
                        available,
                    },
                ));
            }
            rows.into_iter().for_each(|row| is_among[row] = true);
        }
        Ok(is_among.into_iter().map(|is_among| is_among != (operator == "!=")).collect())
    }

    /// The rows with this `label`, in any spelling that surely means the same.
    fn rows_labelled(&self, cells: &[&str], label: &str) -> Vec<usize> {
        let alike = |rule| {
            let groups = group([label].into_iter().chain(cells.iter().copied()), rule);
            Vec::from_iter((0..cells.len()).filter(|&row| groups.codes()[row + 1] == 0))
        };
        let rows = alike(self.labels);
        let spellings = Vec::from_iter(rows.iter().map(|&row| cells[row].to_owned()));
        if self.labels.is_some() || are_surely_one(&spellings) {
            rows
        } else {
            alike(Some(Labels::Exact))
        }
    }
}

//! From the tests of one term to the rows of its tables.

use std::collections::BTreeMap;
use std::ops::Range;

use ratiomics_core::Variable;
use ratiomics_differential::{Effect, FeatureTest};
use ratiomics_omnibus::Study;

use super::result::Difference;
use super::units::Units;

/// All tests of one term.
pub struct Tests<'a> {
    pub study: &'a Study,
    pub units: &'a Units,
    /// The groups, with the reference first.
    pub levels: &'a [String],
    /// The name of each effect in `whole`.
    pub columns: Vec<String>,
    /// Each unit against the term as a whole.
    pub whole: Vec<FeatureTest>,
    /// For three or more groups, each unit in each level against the reference.
    pub pairs: Vec<(String, Vec<FeatureTest>)>,
}

impl Tests<'_> {
    /// The rows of some `units`, from the smallest q-value, and how many of those units were found.
    pub fn rows(&self, units: Range<usize>) -> (Vec<Difference>, usize) {
        let mut order = Vec::from_iter(units);
        order.sort_by(|&one, &other| {
            let (one, other) = (&self.whole[one], &self.whole[other]);
            one.q_value.total_cmp(&other.q_value).then(one.p_value.total_cmp(&other.p_value))
        });
        let rows = Vec::from_iter(order.into_iter().map(|unit| self.rows_of(unit)));
        (rows.concat(), rows.iter().filter(|rows| rows[0].is_found()).count())
    }

    /// One row, and where the term has several columns, one more for each level or column.
    fn rows_of(&self, unit: usize) -> Vec<Difference> {
        let (blank, whole) = (self.blank(unit), &self.whole[unit]);
        let tested = |test: &FeatureTest| Difference {
            p_value: Some(test.p_value),
            // A level is found only where the term is.
            q_value: Some(test.q_value.max(whole.q_value)),
            ..blank.clone()
        };
        let of_interaction =
            if self.study.interaction().is_some() { &self.columns[..] } else { &[] };
        if self.levels.len() <= 2 && self.columns.len() == 1 {
            let level = self.levels.get(1).or(of_interaction.first());
            return vec![measured(tested(whole), whole.effects[0], level)];
        }
        let of_pairs = self.pairs.iter().map(|(level, tests)| {
            measured(tested(&tests[unit]), tests[unit].effects[0], Some(level))
        });
        let of_columns = of_interaction
            .iter()
            .zip(&whole.effects)
            .map(|(name, &effect)| measured(blank.clone(), effect, Some(name)));
        [tested(whole)].into_iter().chain(of_pairs).chain(of_columns).collect()
    }

    fn blank(&self, unit: usize) -> Difference {
        let (ids, members) = (self.study.table().features(), &self.units.members[unit]);
        let of_clade = members.iter().filter(|_| unit >= self.units.features);
        Difference {
            feature: self.units.names[unit].clone(),
            level: None,
            log2_fold_change: None,
            interval: None,
            p_value: None,
            q_value: None,
            prevalence: prevalence(self.study, members),
            members: of_clade.map(|&feature| ids[feature].clone()).collect(),
        }
    }
}

fn measured(row: Difference, effect: Effect, level: Option<&String>) -> Difference {
    Difference {
        level: level.cloned(),
        log2_fold_change: Some(effect.log2_fold_change),
        interval: Some(effect.interval),
        ..row
    }
}

/// The proportion of each group's samples that have any of the `features`.
fn prevalence(study: &Study, features: &[usize]) -> BTreeMap<String, f64> {
    let rows = study.table().values().rows();
    let has = rows.map(|row| f64::from(features.iter().any(|&feature| row[feature] > 0.0)));
    match study.outcome().variable() {
        Variable::Categorical(factor) => factor.means(has),
        Variable::Continuous(values) => {
            [("all".into(), has.sum::<f64>() / values.len() as f64)].into()
        }
    }
}

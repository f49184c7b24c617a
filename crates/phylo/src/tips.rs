//! Matching a table's features with the tips of a tree.

use std::collections::HashMap;

use ratiomics_core::{CountTable, Matrix};

use crate::{Tree, TreeError};

impl Tree {
    /// The tip of each feature. Names match exactly, except that an unquoted `A_b` also matches `A b`.
    pub fn tips_of(&self, features: &[String]) -> Result<Vec<usize>, TreeError> {
        let nodes = self.nodes();
        let loose = self.tips(0).filter(|&tip| nodes[tip].underscores_may_be_spaces);
        let loose: HashMap<_, _> = loose.map(|tip| (nodes[tip].label.as_str(), tip)).collect();
        let exact: HashMap<_, _> = self.tip_names(0).zip(self.tips(0)).collect();
        let tip_of = |feature: &str| {
            exact.get(feature).or_else(|| loose.get(feature.replace(' ', "_").as_str()))
        };

        let (mut tips, mut missing, mut taken) = (Vec::new(), Vec::new(), vec![None; nodes.len()]);
        for feature in features {
            let Some(&tip) = tip_of(feature) else {
                missing.push(feature);
                continue;
            };
            if let Some(other) = taken[tip].replace(feature) {
                return Err(TreeError::SharedTip(other.clone(), feature.clone()));
            }
            tips.push(tip);
        }
        let Some(&example) = missing.first() else { return Ok(tips) };
        let tip = self.tip_names(0).next().unwrap_or_default().into();
        Err(TreeError::MissingFeatures {
            missing: missing.len(),
            features: features.len(),
            example: example.clone(),
            tip,
        })
    }

    /// The summed abundance of each node's tips, with one row for each sample and one column for
    /// each node. Column 0, the root's, is the sample's total.
    pub fn abundances(&self, table: &CountTable) -> Result<Matrix, TreeError> {
        let tips = self.tips_of(table.features())?;
        Ok(table.values().map_rows(self.nodes().len(), |values, sums| {
            tips.iter().zip(values).for_each(|(&tip, &value)| sums[tip] = value);
            self.sum_over_clades(sums);
        }))
    }
}

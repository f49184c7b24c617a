use std::collections::BTreeMap;

use crate::{DataError, Partition};

/// A categorical variable: a [`Partition`] whose levels have names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factor {
    levels: Vec<String>,
    partition: Partition,
}

impl Factor {
    /// Takes one label for each sample.
    pub fn new(labels: impl IntoIterator<Item: Into<String>>) -> Self {
        let labels: Vec<String> = labels.into_iter().map(Into::into).collect();
        let partition = Partition::new(&labels);
        let levels = partition.firsts().into_iter().map(|first| labels[first].clone()).collect();
        Self { levels, partition }
    }

    /// The name of each level of [`Factor::partition`], so in order of first appearance.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }

    /// The division of the samples.
    pub fn partition(&self) -> &Partition {
        &self.partition
    }

    /// The label of one sample.
    pub fn label(&self, sample: usize) -> &str {
        &self.levels[self.partition.codes()[sample] as usize]
    }

    /// The mean of the samples' `values` in each level, by its name.
    pub fn means(&self, values: impl IntoIterator<Item = f64>) -> BTreeMap<String, f64> {
        self.levels.iter().cloned().zip(self.partition.means(values)).collect()
    }

    /// The factor of the given samples, in the given order. Unused levels disappear.
    pub fn select(&self, samples: &[usize]) -> Self {
        Self::new(samples.iter().map(|&sample| self.label(sample)))
    }
}

/// A [`Factor`] whose groups can be compared: two or more, each with at least two samples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Groups(Factor);

impl Groups {
    /// Checks the number and the sizes of the groups.
    pub fn new(factor: Factor) -> Result<Self, DataError> {
        let lone = factor.partition.sizes().iter().position(|&size| size == 1);
        match (factor.levels(), lone) {
            ([], _) => Err(DataError::NoGroups),
            ([only], _) => Err(DataError::OneGroup(only.clone())),
            (levels, Some(lone)) => Err(DataError::GroupOfOne(levels[lone].clone())),
            (_, None) => Ok(Self(factor)),
        }
    }

    /// The groups with their names.
    pub fn factor(&self) -> &Factor {
        &self.0
    }

    /// The groups without their names.
    pub fn partition(&self) -> &Partition {
        &self.0.partition
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_need_two_samples_each() {
        let groups = |labels: &str| Groups::new(Factor::new(labels.chars()));
        assert_eq!(groups(""), Err(DataError::NoGroups));
        assert_eq!(groups("aaa"), Err(DataError::OneGroup("a".into())));
        assert_eq!(groups("abbac"), Err(DataError::GroupOfOne("c".into())));
        assert_eq!(groups("baab").unwrap().factor().levels(), ["b", "a"]);
    }
}

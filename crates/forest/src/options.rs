use crate::ForestError;

/// How a node's threshold is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Splits {
    /// The best of every threshold midway between neighbouring values of each candidate.
    #[default]
    Best,
    /// The best of one uniform threshold for each candidate: extremely randomised trees.
    Random,
}

/// How to grow a forest. Each tree takes a bootstrap sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The number of trees; 500 by default.
    pub trees: usize,
    /// The features drawn at each node; by default the square root of their number, rounded down.
    pub mtry: Option<usize>,
    /// A node with at most this many draws is a leaf. By default 10 for probabilities, 5 for
    /// regression and 1 for classes.
    pub leaf_size: Option<usize>,
    /// How thresholds are found.
    pub splits: Splits,
}

impl Default for Options {
    fn default() -> Self {
        Self { trees: 500, mtry: None, leaf_size: None, splits: Splits::Best }
    }
}

impl Options {
    /// Checks the options for a forest on this many features.
    pub fn check(&self, features: usize) -> Result<(), ForestError> {
        ForestError::check_range("the number of trees", 10_000_000, self.trees)?;
        ForestError::check_range("mtry", features, self.mtry.unwrap_or(1))
    }
}

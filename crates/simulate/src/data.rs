use ratiomics_core::{CountTable, Covariates, Factor, Matrix, Partition, Variable};
use ratiomics_phylo::Tree;

/// A simulated study.
#[derive(Clone, Debug, PartialEq)]
pub struct Simulated {
    /// The counts or proportions.
    pub table: CountTable,
    /// The outcome of each sample.
    pub outcome: Variable,
    /// The strata that a valid test must respect.
    pub strata: Option<Partition>,
    /// The subjects that a valid test must respect.
    pub subjects: Option<Partition>,
    /// The covariates that a valid test must adjust for.
    pub covariates: Option<Covariates>,
    /// A tree that holds the features.
    pub tree: Option<Tree>,
}

impl Simulated {
    /// A study of independent samples.
    pub(crate) fn new(values: Matrix, outcome: Variable) -> Self {
        Self::of_table(
            CountTable::with_numbered_ids(values).expect("generators draw abundances"),
            outcome,
        )
    }

    pub(crate) fn of_table(table: CountTable, outcome: Variable) -> Self {
        Self { table, outcome, strata: None, subjects: None, covariates: None, tree: None }
    }
}

/// Names the two groups `A` (false) and `B` (true).
pub(crate) fn two_groups(in_second: impl IntoIterator<Item = bool>) -> Variable {
    Variable::Categorical(Factor::new(in_second.into_iter().map(|b| if b { "B" } else { "A" })))
}

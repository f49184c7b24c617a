use ratiomics_core::{CountTable, Matrix};
use ratiomics_forest::{Features, ForestError, Response};
use ratiomics_permute::{NullOutcome, PermuteError};
use ratiomics_phylo::Tree;
use ratiomics_transform::{TransformError, closure};

use crate::{Options, Predictors, RfTestError};

/// Everything about a table and its tree that does not depend on the outcome.
#[derive(Clone, Debug)]
pub struct Prepared {
    pub(crate) options: Options,
    pub(crate) names: Vec<String>,
    pub(crate) tree: Option<Tree>,
    /// One column for each feature, or for each node of the tree after its root.
    pub(crate) abundances: Matrix,
    pub(crate) forests: Vec<(Predictors, Features)>,
}

impl Prepared {
    /// Takes a table whose rare features have been filtered out; the paper keeps those that are
    /// present in two samples. With a tree, which may have further tips, each branch is a feature.
    pub fn new(
        table: &CountTable,
        tree: Option<&Tree>,
        options: &Options,
    ) -> Result<Self, RfTestError> {
        if table.features().len() < 2 {
            return Err(RfTestError::OneFeature);
        }
        let tree = tree.map(|tree| tree.pruned(table.features())).transpose()?;
        let abundances = match &tree {
            Some(tree) => branch_abundances(table, tree)?,
            None => closure(table)?,
        };
        options.forest.check(abundances.column_count())?;

        let mut forests = Vec::new();
        if options.predictors != Predictors::Presence {
            forests.push((Predictors::Abundance, Features::new(&abundances)?));
        }
        if options.predictors != Predictors::Abundance {
            forests
                .push((Predictors::Presence, Features::new(&abundances.clone().map(f64::ceil))?));
        }
        // ranger's leaves hold ten draws, so in a study of ten samples no tree would ever split.
        let (mut options, samples) = (*options, abundances.row_count());
        let small_leaf = (samples < 20 && !options.hard_votes).then_some(samples / 4);
        options.forest.leaf_size = options.forest.leaf_size.or(small_leaf);
        Ok(Self { options, names: table.features().to_vec(), tree, abundances, forests })
    }

    /// The number of features or branches that the forest chooses from.
    pub fn predictor_count(&self) -> usize {
        self.abundances.column_count()
    }

    /// The tree, pruned to the features.
    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_ref()
    }

    /// What the forest is to predict.
    pub(crate) fn response(&self, outcome: &NullOutcome) -> Result<Response, RfTestError> {
        let response: Result<_, ForestError> = match outcome {
            NullOutcome::Groups(groups) if self.options.hard_votes => {
                Ok(Response::classification(groups))
            }
            NullOutcome::Groups(groups) => Ok(Response::probability(groups)),
            NullOutcome::Indicators(columns) => {
                // As for probabilities, one indicator stands for both of two groups.
                let columns = &columns[usize::from(columns.len() == 2)..];
                Response::multivariate(&Matrix::from_rows(columns)?.transposed())
            }
            NullOutcome::Numbers(values) => Response::regression(values),
            NullOutcome::Columns(_) => return Err(PermuteError::NeedsLinear.into()),
        };
        Ok(response?)
    }
}

/// Sums come before the division, so that equal abundances of counts are equal to the bit.
fn branch_abundances(table: &CountTable, tree: &Tree) -> Result<Matrix, RfTestError> {
    let sums = tree.abundances(table)?;
    if let Some(sample) = sums.column(0).position(|total| total == 0.0) {
        return Err(TransformError::EmptySample(table.samples()[sample].clone()).into());
    }
    Ok(sums.map_rows(sums.column_count() - 1, |sums, abundances| {
        abundances
            .iter_mut()
            .zip(&sums[1..])
            .for_each(|(abundance, sum)| *abundance = sum / sums[0]);
    }))
}

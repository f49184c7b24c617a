use ratiomics_core::{DataError, Seed, summary};
use ratiomics_forest::Forest;
use ratiomics_model::ModelMatrix;
use ratiomics_permute::{NullHypothesis, NullModel, NullOutcome};

use crate::{ForestOptions, Prepared, RfTestError};

/// The trees that [`important_clades`] grows, where the test's forests have this many. Importance is
/// spread over thousands of features, so it needs more trees than an error does.
pub fn importance_trees(trees: usize) -> usize {
    10 * trees.clamp(50, 1000)
}

/// A clade, or without a tree a single feature, that helps the forest predict the outcome.
#[derive(Clone, Debug, PartialEq)]
pub struct Clade {
    /// Its node in [`Prepared::tree`], if there is a tree.
    pub node: Option<usize>,
    /// Its features, most abundant first.
    pub tips: Vec<String>,
    /// How much a tree's out-of-bag error rises when the clade is shuffled.
    pub importance: f64,
    /// Its relative abundance in each sample.
    pub abundances: Vec<f64>,
    /// For groups, the level in which its abundance ranks highest.
    pub highest_in: Option<usize>,
    /// For a continuous outcome, Spearman's correlation with it, after any covariates and blocks.
    pub trend: Option<f64>,
}

/// Up to `most` clades by falling permutation importance, of which none lies within another.
///
/// They describe the forest, and are not tested: even a forest of noise has favourites.
pub fn important_clades(
    prepared: &Prepared,
    hypothesis: &NullHypothesis,
    most: usize,
    seed: Seed,
) -> Result<Vec<Clade>, RfTestError> {
    DataError::check_shape("outcomes", prepared.abundances.row_count(), hypothesis.sample_count())?;
    let outcome = hypothesis.observed();
    let (response, options) = (prepared.response(&outcome)?, prepared.options.forest);
    let options = ForestOptions { trees: importance_trees(options.trees), ..options };
    let mut importances = vec![0.0; prepared.predictor_count()];
    for (predictors, features) in &prepared.forests {
        let seed = seed.purpose(predictors.name());
        let found = Forest::fit(features, &response, &options, seed)?
            .permutation_importance(features, seed.purpose("shuffles"))?;
        importances
            .iter_mut()
            .zip(found)
            .for_each(|(sum, one)| *sum += one.mean / prepared.forests.len() as f64);
    }

    let are_nested = |one: usize, other: usize| {
        prepared
            .tree()
            .is_some_and(|tree| tree.clade(one.min(other) + 1).contains(&(one.max(other) + 1)))
    };
    let mut chosen: Vec<usize> = Vec::new();
    for column in summary::argsort(&importances).into_iter().rev() {
        if chosen.len() < most
            && importances[column] > 0.0
            && !chosen.iter().any(|&other| are_nested(column, other))
        {
            chosen.push(column);
        }
    }
    Ok(chosen
        .into_iter()
        .map(|column| describe(prepared, column, importances[column], &outcome, hypothesis))
        .collect())
}

fn describe(
    prepared: &Prepared,
    column: usize,
    importance: f64,
    outcome: &NullOutcome,
    hypothesis: &NullHypothesis,
) -> Clade {
    let abundances = Vec::from_iter(prepared.abundances.column(column));
    let mut ranks = summary::ranks(&abundances);
    ModelMatrix::new(&hypothesis.blocks()).residualise(&mut ranks);
    let highest = |levels: Vec<f64>| summary::argsort(&levels).pop();
    let slope = |column: &Vec<f64>| summary::dot(&ranks, column) / summary::dot(column, column);
    let (highest_in, trend) = match outcome {
        NullOutcome::Groups(groups) => (highest(groups.means(ranks)), None),
        // A group that shares no block with another has no slope.
        NullOutcome::Indicators(columns) => {
            (highest(columns.iter().map(|column| slope(column).max(f64::MIN)).collect()), None)
        }
        // The residuals of two groups are positive in the second.
        NullOutcome::Numbers(values) if hypothesis.model().is_some_and(NullModel::is_binary) => {
            (Some(usize::from(slope(values) > 0.0)), None)
        }
        NullOutcome::Numbers(values) => {
            (None, Some(summary::correlation(&ranks, &summary::ranks(values))))
        }
        NullOutcome::Columns(_) => (None, None),
    };
    let tips = match prepared.tree() {
        None => vec![prepared.names[column].clone()],
        Some(tree) => {
            let tips = Vec::from_iter(tree.tips(column + 1));
            let abundances = Vec::from_iter(
                tips.iter().map(|tip| prepared.abundances.column(tip - 1).sum::<f64>()),
            );
            summary::argsort_descending(&abundances)
                .into_iter()
                .map(|tip| tree.nodes()[tips[tip]].label.clone())
                .collect()
        }
    };
    Clade {
        node: prepared.tree().map(|_| column + 1),
        tips,
        importance,
        abundances,
        highest_in,
        trend,
    }
}

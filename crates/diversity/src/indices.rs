//! The indices of a table.

use ratiomics_core::{CountTable, Matrix};
use ratiomics_phylo::{Tree, TreeError};
use rayon::prelude::*;

use crate::subsample::Subsample;

ratiomics_core::choice! {
    /// A measure of the diversity within one sample.
    pub enum Index {
        /// The number of features.
        Richness = "richness",
        /// Shannon's entropy, in natural logarithms.
        Shannon = "shannon",
        /// One over the chance that two reads are of one feature.
        InverseSimpson = "inverse_simpson",
        /// Faith's phylogenetic diversity: the length of the branches from the root to the features.
        FaithPd = "faith_pd",
    }
}

/// Each index of each sample, with Faith's if the `tree` has branch lengths.
///
/// With a `depth`, the table must hold counts, and each index is its mean over all ways to draw that many
/// reads; the inverse Simpson index is one over such a mean. A sample with fewer reads is taken as it is.
pub fn indices(
    table: &CountTable,
    tree: Option<&Tree>,
    depth: Option<u64>,
) -> Result<Vec<(Index, Vec<f64>)>, TreeError> {
    let subsample = |total: f64| Subsample {
        total,
        drawn: depth.map_or(total, |depth| total.min(depth as f64)),
    };
    let subsamples = Vec::from_iter(table.depths().into_iter().map(subsample));
    let sums =
        |counts: &Matrix, term: &(dyn Fn(Subsample, usize, f64) -> f64 + Sync)| -> Vec<f64> {
            let sum = |(counts, &own): (&[f64], &Subsample)| {
                counts
                    .iter()
                    .enumerate()
                    .filter(|(_, count)| **count > 0.0)
                    .map(|(column, &count)| term(own, column, count))
                    .sum()
            };
            counts.values().par_chunks(counts.column_count()).zip(&subsamples).map(sum).collect()
        };
    let counts = table.values();
    let mut all = vec![
        (Index::Richness, sums(counts, &|own, _, count| own.chance_of_any(count))),
        (Index::Shannon, sums(counts, &|own, _, count| own.entropy(count))),
        (
            Index::InverseSimpson,
            sums(counts, &|own, _, count| own.square(count)).into_iter().map(f64::recip).collect(),
        ),
    ];
    if let Some((tree, lengths)) = tree.and_then(|tree| Some((tree, tree.lengths()?))) {
        let branch =
            |own: Subsample, node: usize, count| lengths[node].max(0.0) * own.chance_of_any(count);
        all.push((Index::FaithPd, sums(&tree.abundances(table)?, &branch)));
    }
    Ok(all)
}

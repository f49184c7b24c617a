//! The sets of features that are tested beside the features themselves.

use std::collections::{BTreeMap, HashSet};

use ratiomics_core::CountTable;
use ratiomics_dataset::Taxonomy;
use ratiomics_omnibus::AnalysisError;
use ratiomics_phylo::Tree;

/// The name and the columns of each taxon and clade that holds several of the `common` features, and under half of the
/// reads. A larger one is itself the majority that changes are measured against.
pub fn clades(
    table: &CountTable,
    common: &[usize],
    taxonomy: &Taxonomy,
    tree: Option<&Tree>,
) -> Result<Vec<(String, Vec<usize>)>, AnalysisError> {
    let mut taxa = BTreeMap::<String, Vec<usize>>::new();
    for &feature in common {
        let Some(lineage) = taxonomy.lineage(&table.features()[feature]) else { continue };
        for end in lineage.match_indices(';').map(|(end, _)| end).chain([lineage.len()]) {
            taxa.entry(lineage[..end].into()).or_default().push(feature);
        }
    }
    // Of several names for the same features, the finest comes first.
    let mut all = Vec::from_iter(taxa.into_iter().rev());
    if let Some(tree) = tree {
        let ids = Vec::from_iter(common.iter().map(|&feature| table.features()[feature].clone()));
        let tree = tree.pruned(&ids)?;
        let feature_of = BTreeMap::from_iter(tree.tips_of(&ids)?.into_iter().zip(common));
        let clade = |node| {
            (format!("clade {node}"), tree.tips(node).map(|tip| *feature_of[&tip]).collect())
        };
        all.extend((0..tree.nodes().len()).map(clade));
    }
    let (totals, mut seen) = (table.values().column_sums(), HashSet::new());
    let half = totals.iter().sum::<f64>() / 2.0;
    all.retain_mut(|(_, members): &mut (_, Vec<usize>)| {
        members.sort_unstable();
        members.len() > 1
            && members.iter().map(|&feature| totals[feature]).sum::<f64>() < half
            && seen.insert(members.clone())
    });
    Ok(all)
}

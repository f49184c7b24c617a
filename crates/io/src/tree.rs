use std::path::Path;

use ratiomics_phylo::Tree;

use crate::source::read_text;
use crate::{Problem, ReadError, ReadOptions};

/// Reads a Newick tree, roots it at its midpoint if it has no root, and prunes it to `features`.
pub(crate) fn read_tree(
    path: &Path,
    features: &[String],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Tree, ReadError> {
    let text =
        read_text(path, &["tree.nwk"], options).map_err(|problem| ReadError::new(path, problem))?;
    let mut tree: Tree =
        text.parse().map_err(|error| ReadError::new(path, Problem::Newick(error)))?;

    let is_declared_rooted =
        text.trim_start().get(..4).is_some_and(|start| start.eq_ignore_ascii_case("[&R]"));
    if !tree.is_rooted()
        && !is_declared_rooted
        && let Some(rooted) = tree.midpoint_rooted()
    {
        notes.push("the tree has no root, so it was rooted at its midpoint".into());
        tree = rooted;
    }
    tree.pruned(features).map_err(|error| {
        ReadError::new(
            path,
            if options.rank.is_some() { Problem::RankWithTree } else { error.into() },
        )
    })
}

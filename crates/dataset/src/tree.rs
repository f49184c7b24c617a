//! Fitting a tree to the features.

use std::collections::HashMap;

use ratiomics_phylo::Tree;

use crate::raw::RawTable;
use crate::{Axis, DataProblem};

/// A tree as it was given.
#[derive(Clone, Debug)]
pub struct RawTree {
    /// What errors call it.
    pub origin: String,
    /// The tree.
    pub tree: Tree,
    /// Whether its base is its root, even if three or more branches meet there.
    pub is_declared_rooted: bool,
}

impl From<Tree> for RawTree {
    fn from(tree: Tree) -> Self {
        Self { origin: "the tree".into(), tree, is_declared_rooted: false }
    }
}

impl RawTree {
    /// Roots the tree at its midpoint if it has no root.
    pub(crate) fn rooted(self, notes: &mut Vec<String>) -> Tree {
        if !self.tree.is_rooted()
            && !self.is_declared_rooted
            && let Some(rooted) = self.tree.midpoint_rooted()
        {
            notes.push("the tree has no root, so it was rooted at its midpoint".into());
            return rooted;
        }
        self.tree
    }
}

/// The genome bin that a tip or a MetaPhlAn 4 clade stands for. That of `t__SGB12_group` is `12`.
fn bin(name: &str) -> &str {
    let name = name.rsplit_once("t__").map_or(name, |(_, bin)| bin);
    name.trim_start_matches("SGB").trim_end_matches("_group")
}

/// The tips of MetaPhlAn 4's trees are genome bins, which its tables list below the species. For such
/// a tree, keeps the bins of a `table` with its samples in rows, and names the tips as the table does.
pub(crate) fn match_genome_bins(
    table: &mut RawTable,
    tree: Tree,
    notes: &mut Vec<String>,
) -> Result<Tree, DataProblem> {
    let has_species = table.columns.iter().any(|id| id.contains("|s__") || id.contains("t__SGB"));
    let numbered = tree.tip_names(0).filter(|tip| bin(tip).parse::<u64>().is_ok()).count();
    if !has_species || 2 * numbered <= tree.tips(0).count() {
        return Ok(tree);
    }
    let is_bin = Vec::from_iter(
        table.columns.iter().map(|id| id.contains("t__SGB") || id.contains("t__EUK")),
    );
    if !is_bin.contains(&true) {
        return Err(DataProblem::NoGenomeBins);
    }
    table.retain(Axis::Columns, |clade| is_bin[clade]);
    let tips = HashMap::<_, _>::from_iter(tree.tip_names(0).map(bin).zip(tree.tips(0)));
    let is_absent = |id: &String| id.contains("t__EUK") && !tips.contains_key(bin(id));
    let marks = Vec::from_iter(table.columns.iter().map(is_absent));
    table.leave_out(Axis::Columns, &marks, "the eukaryotes, which the tree lacks", notes);
    notes.push(format!(
        "kept the {} genome bins (t__), since the tree's tips are those",
        table.columns.len()
    ));

    let mut nodes = tree.nodes().to_vec();
    for id in &table.columns {
        tips.get(bin(id)).inspect(|&&tip| nodes[tip].label.clone_from(id));
    }
    Ok(Tree::new(nodes)?)
}

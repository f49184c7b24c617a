//! A tree in Newick format.

use ratiomics_dataset::RawTree;

use crate::Problem;
use crate::limits::MOST_NODES;

pub fn read(text: &str, origin: String) -> Result<RawTree, Problem> {
    if text.bytes().filter(|byte| matches!(byte, b'(' | b',')).count() >= MOST_NODES {
        let (most, remedy) = (MOST_NODES as u64, "prune it to the study's features");
        return Err(Problem::OverLimit { what: "the tree", most, unit: "nodes", remedy });
    }
    let is_declared_rooted =
        text.trim_start().get(..4).is_some_and(|start| start.eq_ignore_ascii_case("[&R]"));
    Ok(RawTree { origin, tree: text.parse()?, is_declared_rooted })
}

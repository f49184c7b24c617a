use std::collections::HashSet;
use std::ops::Range;

use crate::TreeError;

/// A node, with the branch above it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// The position of its parent. The root has none.
    pub parent: Option<usize>,
    /// The length of the branch, if known.
    pub length: Option<f64>,
    /// A tip's name, or an inner node's name or support value. May be empty.
    pub label: String,
    /// Whether the label's underscores may stand for spaces, as in unquoted Newick.
    pub underscores_may_be_spaces: bool,
}

/// A tree whose tips have different names.
///
/// Nodes are numbered in preorder: the root is 0, and a clade is a run of consecutive nodes. Methods
/// panic on a node that does not exist.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    nodes: Vec<Node>,
    /// For each node, the first node after its clade.
    clade_ends: Vec<usize>,
}

impl Tree {
    /// Takes nodes in any order, and renumbers them. Siblings keep their order.
    pub fn new(mut nodes: Vec<Node>) -> Result<Self, TreeError> {
        let (mut children, mut waiting) = (vec![Vec::new(); nodes.len()], Vec::new());
        for (position, node) in nodes.iter().enumerate().rev() {
            if let Some(length) = node.length.filter(|length| !length.is_finite()) {
                return Err(TreeError::InvalidLength(length));
            }
            match node.parent {
                Some(parent) => children.get_mut(parent).ok_or(TreeError::NotATree)?.push(position),
                None => waiting.push((position, None)),
            }
        }
        let roots = waiting.len();
        let mut preorder = Vec::with_capacity(nodes.len());
        while let Some((position, parent)) = waiting.pop() {
            waiting.extend(children[position].iter().map(|&child| (child, Some(preorder.len()))));
            preorder.push(Node { parent, ..std::mem::take(&mut nodes[position]) });
        }
        if roots != 1 || preorder.len() != nodes.len() {
            return Err(TreeError::NotATree);
        }

        let mut clade_ends = Vec::from_iter(1..=preorder.len());
        for (position, node) in preorder.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                clade_ends[parent] = clade_ends[parent].max(clade_ends[position]);
            }
        }
        let (tree, mut seen) = (Self { nodes: preorder, clade_ends }, HashSet::new());
        let repeated = tree.tip_names(0).find(|&name| !seen.insert(name)).map(String::from);
        repeated.map_or(Ok(tree), |name| Err(TreeError::DuplicateTip(name)))
    }

    /// The nodes in preorder.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// A node and all below it.
    pub fn clade(&self, node: usize) -> Range<usize> {
        node..self.clade_ends[node]
    }

    /// Whether a node has no children.
    pub fn is_tip(&self, node: usize) -> bool {
        self.clade_ends[node] == node + 1
    }

    /// The children of a node.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        let within = move |child: usize| (child < self.clade_ends[node]).then_some(child);
        std::iter::successors(within(node + 1), move |&child| within(self.clade_ends[child]))
    }

    /// The tips of a clade; for node 0, of the whole tree.
    pub fn tips(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.clade(node).filter(|&node| self.is_tip(node))
    }

    /// The names of [`Tree::tips`].
    pub fn tip_names(&self, node: usize) -> impl Iterator<Item = &str> + Clone {
        self.tips(node).map(|tip| self.nodes[tip].label.as_str())
    }

    /// Whether the root splits in two. Programs write an unrooted tree with three or more branches
    /// at its base.
    pub fn is_rooted(&self) -> bool {
        self.children(0).count() <= 2
    }

    /// The length of the branch above each node, with 0 for the root, if all are known.
    pub fn lengths(&self) -> Option<Vec<f64>> {
        self.nodes.iter().map(|node| node.parent.map_or(Some(0.0), |_| node.length)).collect()
    }

    /// Adds each node's value to its parent's, from the tips up, so that each holds its clade's sum.
    pub fn sum_over_clades(&self, values: &mut [f64]) {
        for (position, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                values[parent] += values[position];
            }
        }
    }
}

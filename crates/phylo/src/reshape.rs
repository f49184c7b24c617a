//! Pruning and rooting.

use crate::{Node, Tree, TreeError};

impl Tree {
    /// The smallest tree that connects `features`, with its tips named exactly as they are.
    ///
    /// Branches that no longer fork are joined, so every path between tips keeps its length.
    pub fn pruned(&self, features: &[String]) -> Result<Self, TreeError> {
        let mut nodes = self.nodes().to_vec();
        let mut wanted = vec![0.0; nodes.len()];
        for (tip, feature) in self.tips_of(features)?.into_iter().zip(features) {
            wanted[tip] = 1.0;
            nodes[tip].underscores_may_be_spaces &= nodes[tip].label == *feature;
            nodes[tip].label.clone_from(feature);
        }
        self.sum_over_clades(&mut wanted);

        // For each old node, the kept node that its children hang from, and the length up to that.
        let mut hooks: Vec<(Option<usize>, Option<f64>)> = vec![(None, None); nodes.len()];
        let mut kept = Vec::new();
        for (position, node) in
            nodes.into_iter().enumerate().filter(|&(position, _)| wanted[position] > 0.0)
        {
            let (parent, above) = node.parent.map_or((None, None), |parent| hooks[parent]);
            let length = above.zip(node.length).map(|(above, own)| above + own);
            if self.children(position).any(|child| wanted[child] == wanted[position]) {
                hooks[position] = (parent, length);
            } else {
                hooks[position] = (Some(kept.len()), Some(0.0));
                kept.push(Node { parent, length, ..node });
            }
        }
        Self::new(kept)
    }

    /// The tree rooted halfway along its longest path between tips, if it has branch lengths.
    ///
    /// Inner labels are taken for support values, and stay with their branches.
    pub fn midpoint_rooted(&self) -> Option<Self> {
        // Pruning to all tips removes any root that does not fork.
        let tree = self.pruned(&Vec::from_iter(self.tip_names(0).map(String::from))).ok()?;
        let lengths = Vec::from_iter(tree.lengths()?.into_iter().map(|length| length.max(0.0)));
        let Some((mut node, mut left)) = tree.longest_path(&lengths) else { return Some(tree) };
        while left > lengths[node]
            && let Some(parent) = tree.nodes()[node].parent.filter(|&parent| parent != 0)
        {
            left -= lengths[node];
            node = parent;
        }
        tree.rooted_above(node, left.min(lengths[node])).ok()
    }

    /// The deeper end of the longest path between tips, and half that path's length.
    fn longest_path(&self, lengths: &[f64]) -> Option<(usize, f64)> {
        // For each node, its farthest tip so far and the distance to it.
        let mut deepest =
            Vec::from_iter((0..lengths.len()).map(|node| self.is_tip(node).then_some((node, 0.0))));
        let mut longest: Option<(usize, f64)> = None;
        for (position, node) in self.nodes().iter().enumerate().skip(1).rev() {
            let (parent, (tip, depth)) = (node.parent?, deepest[position]?);
            let mut deeper = (tip, depth + lengths[position]);
            if let Some(other) = deepest[parent] {
                let half = deeper.1.midpoint(other.1);
                deeper = if deeper.1 >= other.1 { deeper } else { other };
                longest = longest.filter(|longest| longest.1 > half).or(Some((deeper.0, half)));
            }
            deepest[parent] = Some(deeper);
        }
        longest
    }

    /// The tree with a new root at `height` above `node`.
    fn rooted_above(&self, node: usize, height: f64) -> Result<Self, TreeError> {
        let (old, mut nodes) = (self.nodes(), self.nodes().to_vec());
        let root = nodes.len();
        nodes.push(Node::default());
        (nodes[node].parent, nodes[node].length) = (Some(root), Some(height));

        // Each ancestor now hangs from its former child, by that child's former branch.
        let (mut child, mut parent, mut spent) = (node, root, height);
        while let Some(ancestor) = old[child].parent {
            let support = if self.is_tip(child) { Node::default() } else { old[child].clone() };
            nodes[ancestor] = Node {
                parent: Some(parent),
                length: old[child].length.map(|length| length - spent),
                ..support
            };
            (child, parent, spent) = (ancestor, ancestor, 0.0);
        }
        // The old root may no longer fork.
        Self::new(nodes)?.pruned(&Vec::from_iter(self.tip_names(0).map(String::from)))
    }
}

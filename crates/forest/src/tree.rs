use std::ops::Range;

use crate::growing::Sink;
use crate::set;
use crate::split::Split;

/// A stored tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tree {
    /// In preorder, so the node above a fork's threshold comes right after it.
    nodes: Vec<Node>,
    predictions: Vec<f64>,
    pub out_of_bag: Vec<u16>,
    /// While growing: the forks whose lower side has not begun.
    open_forks: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
enum Node {
    Fork { split: Split, below: usize },
    Leaf { prediction: Range<usize> },
}

impl Tree {
    /// The prediction that is reached from `node`. `is_above` is asked at each fork on the way.
    pub fn predict(
        &self,
        mut node: usize,
        mut is_above: impl FnMut(usize, &Split) -> bool,
    ) -> &[f64] {
        loop {
            node = match &self.nodes[node] {
                Node::Leaf { prediction } => return &self.predictions[prediction.clone()],
                Node::Fork { split, .. } if is_above(node, split) => node + 1,
                Node::Fork { below, .. } => *below,
            };
        }
    }

    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Fork { split, .. } => Some(split),
            Node::Leaf { .. } => None,
        })
    }

    /// An empty tree with room to grow somewhat larger than this one, so that it seldom has to move.
    fn successor(&mut self) -> Self {
        let room = |used: usize| used + used / 4 + 4;
        Self {
            nodes: Vec::with_capacity(room(self.nodes.len())),
            predictions: Vec::with_capacity(room(self.predictions.len())),
            out_of_bag: Vec::with_capacity(room(self.out_of_bag.len())),
            open_forks: std::mem::take(&mut self.open_forks),
        }
    }

    fn add_fork(&mut self, split: &Split) {
        self.open_forks.push(self.nodes.len());
        self.nodes.push(Node::Fork { split: *split, below: 0 });
    }

    fn add_leaf(&mut self, prediction: &[f64], node: &[u64], drawn: &[u64]) {
        let start = self.predictions.len();
        self.predictions.extend(prediction);
        let left_out = node.iter().zip(drawn).map(|(node, drawn)| node & !drawn);
        set::for_each_in(left_out, |sample| self.out_of_bag.push(sample as u16));
        self.nodes.push(Node::Leaf { prediction: start..self.predictions.len() });
        let next = self.nodes.len();
        if let Some(Node::Fork { below, .. }) =
            self.open_forks.pop().map(|fork| &mut self.nodes[fork])
        {
            *below = next;
        }
    }
}

impl Sink for Vec<Tree> {
    fn begin_tree(&mut self) {
        let tree = self.last_mut().map(Tree::successor).unwrap_or_default();
        self.push(tree);
    }

    fn split(&mut self, split: &Split) {
        self.last_mut().into_iter().for_each(|tree| tree.add_fork(split));
    }

    fn leaf(&mut self, prediction: &[f64], node: &[u64], drawn: &[u64]) {
        self.last_mut().into_iter().for_each(|tree| tree.add_leaf(prediction, node, drawn));
    }
}

use kuva::render::render::TextAnchor;

use super::canvas::{Canvas, colour, label_width};

const ROW: f64 = 19.0;
/// The furthest that an arc reaches out.
const REACH: f64 = 300.0;

/// A link between two nodes of a [`Network`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// The node that it starts at, and the one that it ends at.
    pub ends: (usize, usize),
    /// Its place among the network's kinds.
    pub kind: usize,
    /// From 0 to 1, which sets its thickness.
    pub weight: f64,
}

impl Edge {
    /// Its weight, whatever was given, from 0 to 1.
    pub(super) fn strength(&self) -> f64 {
        self.weight.clamp(0.0, 1.0).max(0.0)
    }
}

/// A network as an arc diagram. Each node has a line to itself, so that no name hides another,
/// however long. Nodes without an edge are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    /// The name of each node.
    pub nodes: Vec<String>,
    /// The edges. Any with an end that is no node is left out.
    pub edges: Vec<Edge>,
    /// What each colour means.
    pub kinds: Vec<String>,
    /// Whether edges end in arrows.
    pub is_directed: bool,
}

impl Network {
    pub(super) fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| edge.ends.0.max(edge.ends.1) < self.nodes.len())
    }

    /// Depth first from each hub, which keeps the arcs of a tree from crossing.
    pub(super) fn order(&self) -> Vec<usize> {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for &Edge { ends: (from, to), .. } in self.edges() {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        let mut waiting = Vec::from_iter(
            (0..self.nodes.len()).rev().filter(|&node| !neighbours[node].is_empty()),
        );
        waiting.sort_by_key(|&node| neighbours[node].len());
        let (mut order, mut is_placed) = (Vec::new(), vec![false; self.nodes.len()]);
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut is_placed[node], true) {
                order.push(node);
                waiting.extend(neighbours[node].iter().rev());
            }
        }
        order
    }

    /// A whole SVG document.
    pub fn to_svg(&self) -> String {
        let order = self.order();
        let (x, top) = (
            label_width(order.iter().map(|&node| &self.nodes[node])) + 30.0,
            30.0 + 18.0 * self.kinds.len() as f64,
        );
        let width = (x + REACH + 40.0).max(label_width(&self.kinds) + 60.0);
        let (mut canvas, mut heights) =
            (Canvas::new(width, top + ROW * order.len() as f64), vec![0.0; self.nodes.len()]);
        order.iter().zip(0..).for_each(|(&node, row)| heights[node] = top + ROW * f64::from(row));

        canvas.legend(&self.kinds, true);
        for edge @ &Edge { ends: (from, to), kind, .. } in self.edges() {
            let (start, end) = (heights[from], heights[to]);
            let reach = 22.0 + (end - start).abs() * (REACH / (ROW * order.len() as f64)).min(0.7);
            let (tip, bend) =
                (x + if self.is_directed { 12.0 } else { 0.0 }, x + reach * 4.0 / 3.0);
            let arc = format!("M{x:.1} {start}C{bend:.1} {start} {bend:.1} {end} {tip:.1} {end}");
            canvas.stroke(arc, colour(kind), 1.0 + 2.0 * edge.strength(), kind % 2 == 1);
            if self.is_directed {
                canvas.fill(format!("M{:.1} {end}l9 -4.5v9z", x + 4.0), colour(kind));
            }
        }
        for &node in &order {
            canvas.fill(
                format!("M{:.1} {}a4 4 0 1 0 8 0a4 4 0 1 0 -8 0", x - 4.0, heights[node]),
                "#333333",
            );
            canvas.text((x - 10.0, heights[node]), &self.nodes[node], TextAnchor::End);
        }
        canvas.into_svg()
    }
}

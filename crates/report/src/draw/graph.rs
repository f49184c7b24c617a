//! A network laid out in the plane, with each name beside its node.

use std::f64::consts::TAU;

use kuva::plot::network::{NetworkLayout, NetworkPlot};
use kuva::render::render::TextAnchor;

use super::canvas::{Canvas, colour, label_width};
use super::network::{Edge, Network};

const LINE_HEIGHT: f64 = 15.0;
/// The places around a node at which its name is tried.
const DIRECTIONS: u32 = 12;

type Place = (f64, f64);

/// The room that a node or a name takes.
#[derive(Clone, Copy)]
struct Room {
    centre: Place,
    half: Place,
}

impl Room {
    fn overlap(&self, other: &Self) -> f64 {
        let along = |gap: f64, one: f64, other: f64| {
            (one + other - gap.abs()).clamp(0.0, 2.0 * one.min(other))
        };
        along(self.centre.0 - other.centre.0, self.half.0, other.half.0)
            * along(self.centre.1 - other.centre.1, self.half.1, other.half.1)
    }
}

impl Network {
    /// A whole SVG document, in Kamada and Kawai's layout. A node grows with the weight of its edges.
    pub fn to_graph_svg(&self) -> String {
        let order = self.order();
        let margin = (
            label_width(order.iter().map(|&node| &self.nodes[node])) + 30.0,
            50.0 + 18.0 * self.kinds.len() as f64,
        );
        let side = 130.0 * (order.len() as f64).sqrt();
        let size = (1.3 * side, side);
        let nodes = self.nodes_within(&order, margin, size);
        let width = (size.0 + 2.0 * margin.0).max(label_width(&self.kinds) + 60.0);
        let mut canvas = Canvas::new(width, size.1 + margin.1 + 40.0);
        canvas.legend(&self.kinds, true);

        let mut taken = Vec::from_iter(order.iter().map(|&node| nodes[node]));
        for edge in self.edges() {
            let (from, to) = (nodes[edge.ends.0], nodes[edge.ends.1]);
            self.draw_edge(&mut canvas, edge, from.centre, to);
            // Names keep clear of edges where they can, but mind each other far more.
            taken.extend((1..8).map(|step| {
                let along = |start: f64, end: f64| start + (end - start) * f64::from(step) / 8.0;
                Room {
                    centre: (along(from.centre.0, to.centre.0), along(from.centre.1, to.centre.1)),
                    half: (2.0, 2.0),
                }
            }));
        }
        for &node in &order {
            let Room { centre: (x, y), half: (radius, _) } = nodes[node];
            let arc = |step: f64| format!("a{radius:.1} {radius:.1} 0 1 0 {step:.1} 0");
            canvas.fill(
                format!("M{:.1} {y:.1}{}{}", x - radius, arc(2.0 * radius), arc(-2.0 * radius)),
                "#555555",
            );
            let name = free_room(nodes[node], label_width([&self.nodes[node]]), &taken);
            canvas.text(name.centre, &self.nodes[node], TextAnchor::Middle);
            taken.push(name);
        }
        canvas.into_svg()
    }

    /// The room of every node, within the rectangle of this `size` that starts at `corner`.
    fn nodes_within(&self, order: &[usize], corner: Place, size: Place) -> Vec<Room> {
        // kuva tells nodes apart by their names, and ours may repeat.
        let plot =
            order.iter().fold(NetworkPlot::new(), |plot, node| plot.with_node(node.to_string()));
        let links =
            self.edges().map(|edge| (edge.ends.0.to_string(), edge.ends.1.to_string(), 1.0));
        let places =
            plot.with_edges(links).with_layout(NetworkLayout::KamadaKawai).compute_positions();

        let mut nodes = vec![Room { centre: corner, half: (0.0, 0.0) }; self.nodes.len()];
        for (&node, (x, y)) in order.iter().zip(places) {
            let own = self.edges().filter(|edge| edge.ends.0 == node || edge.ends.1 == node);
            let radius = 3.0 + 3.0 * own.map(Edge::strength).sum::<f64>().sqrt();
            nodes[node] = Room {
                centre: (corner.0 + size.0 * x, corner.1 + size.1 * y),
                half: (radius, radius),
            };
        }
        nodes
    }

    fn draw_edge(&self, canvas: &mut Canvas, edge: &Edge, (x, y): Place, to: Room) {
        let (sin, cos) = (to.centre.1 - y).atan2(to.centre.0 - x).sin_cos();
        let before_end = |back: f64, aside: f64| {
            let back = back + to.half.0;
            format!(
                "{:.1} {:.1}",
                to.centre.0 - back * cos - aside * sin,
                to.centre.1 - back * sin + aside * cos
            )
        };
        let (head, width) =
            (if self.is_directed { 12.0 } else { 0.0 }, 1.0 + 3.0 * edge.strength());
        canvas.stroke(
            format!("M{x:.1} {y:.1}L{}", before_end(head, 0.0)),
            colour(edge.kind),
            width,
            edge.kind % 2 == 1,
        );
        if self.is_directed {
            let [tip, left, right] = [(1.0, 0.0), (head, 5.0), (head, -5.0)]
                .map(|(back, aside)| before_end(back, aside));
            canvas.fill(format!("M{tip}L{left}L{right}z"), colour(edge.kind));
        }
    }
}

/// The room beside a node in which a name of this width hides least.
fn free_room(node: Room, width: f64, taken: &[Room]) -> Room {
    let (half, gap) = ((width / 2.0, LINE_HEIGHT / 2.0), node.half.0 + 3.0);
    let beside = |direction: u32| {
        let (sin, cos) = (TAU * f64::from(direction) / f64::from(DIRECTIONS)).sin_cos();
        // On the square around the node, so that the name never covers it.
        let reach = sin.abs().max(cos.abs());
        Room {
            centre: (
                node.centre.0 + (half.0 + gap) * cos / reach,
                node.centre.1 + (half.1 + gap) * sin / reach,
            ),
            half,
        }
    };
    let hidden = |room: &Room| taken.iter().map(|other| room.overlap(other)).sum::<f64>();
    (0..DIRECTIONS)
        .map(beside)
        .min_by(|one, other| hidden(one).total_cmp(&hidden(other)))
        .unwrap_or(node)
}

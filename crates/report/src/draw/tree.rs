use std::fmt::Write;

use kuva::render::render::TextAnchor;

use super::canvas::{Canvas, colour, label_width};

const WIDTH: f64 = 380.0;
const HEIGHT: f64 = 620.0;

/// A clade to mark on a [`TreeFigure`].
#[derive(Clone, Debug, PartialEq)]
pub struct Highlight {
    /// The node at its base.
    pub node: usize,
    /// Its name.
    pub name: String,
    /// Its place among the figure's kinds.
    pub kind: usize,
}

/// A rooted tree of any size, with its tips aligned, and a few clades in colour and named.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TreeFigure {
    /// The parent of each node, in preorder, so the root comes first and has none.
    pub parents: Vec<Option<usize>>,
    /// The clades to mark.
    pub highlights: Vec<Highlight>,
    /// What each colour means.
    pub kinds: Vec<String>,
}

#[derive(Clone, Copy)]
struct Place {
    /// The numbers of its first and last tip.
    tips: (f64, f64),
    kind: Option<usize>,
}

impl TreeFigure {
    fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node].filter(|&parent| parent < node)
    }

    /// The place of each node, and the number of tips.
    fn places(&self, highlights: &[&Highlight]) -> (Vec<Place>, f64) {
        let (count, mut tips) = (self.parents.len(), 0.0);
        let mut places = Vec::<Place>::new();
        for node in 0..count {
            let own = highlights.iter().find(|one| one.node == node).map(|one| one.kind);
            places.push(Place {
                tips: (tips, tips),
                kind: own.or(self.parent(node).and_then(|parent| places[parent].kind)),
            });
            tips += f64::from(node + 1 == count || self.parent(node + 1) != Some(node));
        }
        for (node, parent) in (0..count).rev().filter_map(|node| Some((node, self.parent(node)?))) {
            places[parent].tips.1 = places[parent].tips.1.max(places[node].tips.1);
        }
        (places, tips)
    }

    /// A whole SVG document.
    pub fn to_svg(&self) -> String {
        let mut highlights =
            Vec::from_iter(self.highlights.iter().filter(|one| one.node < self.parents.len()));
        let ((places, tips), top) =
            (self.places(&highlights), 24.0 + 18.0 * self.kinds.len() as f64);
        let height = (20.0 * tips).min(HEIGHT).max(22.0 * highlights.len() as f64);
        let y = |tip: f64| top + height * (tip + 0.5) / tips;
        // By the logarithm of a clade's size, so that a long ladder does not squeeze the rest.
        let point = |node: usize| {
            let (first, last) = places[node].tips;
            (
                12.0 + WIDTH * (1.0 - (last - first + 1.0).ln() / tips.max(2.0).ln()),
                y(first.midpoint(last)),
            )
        };
        let names = label_width(highlights.iter().map(|one| &one.name));
        let mut canvas = Canvas::new(
            (WIDTH + 90.0 + names).max(label_width(&self.kinds) + 60.0),
            top + height + 12.0,
        );
        canvas.legend(&self.kinds, false);

        let mut paths = std::collections::BTreeMap::<_, String>::new();
        for (node, parent) in (0..places.len()).filter_map(|node| Some((node, self.parent(node)?)))
        {
            let ((from_x, from_y), (x, y)) = (point(parent), point(node));
            let is_visible = height * (places[parent].tips.1 - places[parent].tips.0) / tips >= 0.2;
            if is_visible {
                let _ = write!(
                    paths.entry(places[node].kind).or_default(),
                    "M{from_x:.1} {from_y:.1}V{y:.1}H{x:.1}"
                );
            }
        }
        for (kind, path) in paths {
            canvas.stroke(
                path,
                kind.map_or("#b0b0b0", colour),
                if kind.is_some() { 1.3 } else { 0.6 },
                false,
            );
        }

        highlights.sort_by(|one, other| point(one.node).1.total_cmp(&point(other.node).1));
        for (row, one) in highlights.iter().enumerate() {
            let ((first, last), middle) = (places[one.node].tips, point(one.node).1);
            let (x, name_y) =
                (WIDTH + 18.0, top + height * (row as f64 + 0.5) / highlights.len() as f64);
            canvas.stroke(
                format!("M{x} {:.1}V{:.1}", y(first) - 1.5, y(last) + 1.5),
                colour(one.kind),
                5.0,
                false,
            );
            canvas.stroke(
                format!("M{x} {middle:.1}h8L{} {name_y:.1}h6", x + 48.0),
                colour(one.kind),
                1.0,
                false,
            );
            canvas.text((x + 58.0, name_y), &one.name, TextAnchor::Start);
        }
        canvas.into_svg()
    }
}

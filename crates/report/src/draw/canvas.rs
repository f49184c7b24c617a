//! What all figures share: colours, safe text, and the step from kuva's shapes to SVG.

use std::collections::HashMap;

use kuva::backend::svg::SvgBackend;
use kuva::render::render::{PathData, Primitive, Scene, TextAnchor};

/// Okabe and Ito's colours, without their yellow, which is faint on white.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
pub(crate) const CLIP_PREFIX: &str = "kuva-clip-";
const FONT_SIZE: u32 = 12;
/// Enough for the mean letter of the widest of the usual sans-serif fonts.
const LETTER_WIDTH: f64 = 7.2;
/// The most letters in a label.
pub(crate) const LABEL_LENGTH: usize = 56;

pub(crate) fn colour(number: usize) -> &'static str {
    COLOURS[number % COLOURS.len()]
}

/// Cuts text to `most` letters. Both ends stay, since lineages differ at the end and hashes at the start.
pub fn shorten(text: &str, most: usize) -> String {
    let mut letters = Vec::from_iter(text.chars());
    if letters.len() > most.max(1) {
        letters.splice(most / 3..letters.len() + most / 3 + 1 - most.max(1), ['…']);
    }
    String::from_iter(letters)
}

/// Text as kuva must be given it, cut to `most` letters.
pub(crate) fn label(text: &str, most: usize) -> String {
    // XML cannot hold control characters, even escaped.
    let is_illegal = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    // kuva reads what stands between dollar signs as mathematics.
    shorten(text, most).replace(is_illegal, " ").replace('$', "\\$")
}

/// The room that the longest of some labels needs.
pub(crate) fn label_width<'a>(labels: impl IntoIterator<Item = &'a String>) -> f64 {
    LETTER_WIDTH
        * labels.into_iter().map(|text| text.chars().count().min(LABEL_LENGTH)).max().unwrap_or(0)
            as f64
}

/// A drawing in pixels, for the figures whose labels need a layout of their own.
pub(crate) struct Canvas(Scene);

impl Canvas {
    pub fn new(width: f64, height: f64) -> Self {
        let mut scene = Scene::new(width.ceil(), height.ceil());
        scene.font_family = Some("DejaVu Sans, Verdana, Arial, sans-serif".into());
        Self(scene)
    }

    /// Text that is centred on the height `y`.
    pub fn text(&mut self, (x, y): (f64, f64), text: &str, anchor: TextAnchor) {
        self.turned_text((x, y + 4.0), text, anchor, None);
    }

    pub fn turned_text(
        &mut self,
        (x, y): (f64, f64),
        text: &str,
        anchor: TextAnchor,
        rotate: Option<f64>,
    ) {
        let content = label(text, LABEL_LENGTH);
        self.0.add(Primitive::Text {
            x,
            y,
            content,
            size: FONT_SIZE,
            anchor,
            rotate,
            bold: false,
            color: None,
        });
    }

    /// Takes the `d` of an SVG path.
    pub fn stroke(&mut self, d: String, colour: &str, width: f64, is_dashed: bool) {
        let stroke_dasharray = is_dashed.then(|| "6 3".into());
        let path = PathData {
            d,
            fill: None,
            stroke: colour.into(),
            stroke_width: width,
            opacity: None,
            stroke_dasharray,
        };
        self.0.add(Primitive::Path(Box::new(path)));
    }

    pub fn fill(&mut self, d: String, colour: &str) {
        let path = PathData {
            d,
            fill: Some(colour.into()),
            stroke: colour.into(),
            stroke_width: 0.3,
            opacity: None,
            stroke_dasharray: None,
        };
        self.0.add(Primitive::Path(Box::new(path)));
    }

    /// One line for each name, from the top left. Every second one is dashed, if any are.
    pub fn legend(&mut self, names: &[String], has_dashes: bool) {
        for (number, name) in names.iter().enumerate() {
            let y = 16.0 + 18.0 * number as f64;
            self.stroke(format!("M12 {y}h26"), colour(number), 3.0, has_dashes && number % 2 == 1);
            self.text((46.0, y), name, TextAnchor::Start);
        }
    }

    pub fn into_svg(self) -> String {
        to_svg(&self.0)
    }
}

pub(crate) fn to_svg(scene: &Scene) -> String {
    // With a view box, a page can scale the figure.
    let start = format!("<svg viewBox=\"0 0 {} {}\" ", scene.width, scene.height);
    let svg = SvgBackend::default().render_scene(scene).replacen("<svg ", &start, 1);

    // kuva numbers clip paths from a counter that the whole process shares.
    let mut numbers = HashMap::new();
    rename_clips(&svg, |number| {
        let next = numbers.len();
        numbers.entry(number.to_owned()).or_insert(next).to_string()
    })
}

/// Replaces the number of each clip path, where it is defined and where it is used.
pub(crate) fn rename_clips(svg: &str, mut rename: impl FnMut(&str) -> String) -> String {
    let mut parts = svg.split(CLIP_PREFIX);
    let mut renamed = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        renamed.extend([CLIP_PREFIX, &rename(&part[..part.len() - rest.len()]), rest]);
    }
    renamed
}

use std::fmt::Write;

use kuva::render::render::TextAnchor;

use super::canvas::{Canvas, label_width};

/// The shades on either side of 0. Cells of one shade share a path, which keeps the file small.
const STEPS: i32 = 10;
/// Beyond this many rows, names would not fit.
const MOST_NAMED: usize = 60;

/// A square matrix of values from −1 (blue) through 0 (white) to 1 (red).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeatMap {
    /// The name of each row, and of each column. Up to 60 are shown.
    pub names: Vec<String>,
    /// Row by row.
    pub values: Vec<f64>,
    /// What the values are.
    pub quantity: String,
}

fn shade(step: i32) -> String {
    let end = if step < 0 { [33, 102, 172] } else { [178, 24, 43] };
    let [red, green, blue] = end.map(|end| 255 + (end - 255) * step.abs() / STEPS);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl HeatMap {
    /// A whole SVG document.
    pub fn to_svg(&self) -> String {
        let (size, is_named) = (self.names.len().max(1), self.names.len() <= MOST_NAMED);
        let cell = if is_named { (480 / size).clamp(14, 32) } else { (720 / size).max(2) };
        let (margin, side) =
            (12 + if is_named { label_width(&self.names) as usize } else { 0 }, cell * size);
        let mut canvas =
            Canvas::new((margin + side + 90) as f64, (12 + side + margin).max(250) as f64);

        let mut paths = vec![String::new(); 2 * STEPS as usize + 1];
        for (row, values) in self.values.chunks(size).take(size).enumerate() {
            let steps = Vec::from_iter(
                values
                    .iter()
                    .map(|value| (value.clamp(-1.0, 1.0) * f64::from(STEPS)).round() as i32),
            );
            let (mut x, y) = (margin, 12 + row * cell);
            for run in steps.chunk_by(i32::eq) {
                let width = cell * run.len();
                let _ =
                    write!(paths[(run[0] + STEPS) as usize], "M{x} {y}h{width}v{cell}h-{width}z");
                x += width;
            }
        }
        let key = (margin + side + 20) as f64;
        for (step, mut path) in (-STEPS..).zip(paths) {
            let y = 36.0 + 9.0 * f64::from(STEPS - step);
            let _ = write!(path, "M{key} {y}h16v9h-16z");
            if step != 0 {
                canvas.fill(path, &shade(step));
            }
            if step % 5 == 0 {
                canvas.text(
                    (key + 22.0, y + 4.5),
                    &(f64::from(step) / f64::from(STEPS)).to_string(),
                    TextAnchor::Start,
                );
            }
        }
        canvas.text((key, 20.0), &self.quantity, TextAnchor::Start);
        canvas.stroke(format!("M{margin} 12h{side}v{side}h-{side}z"), "#999999", 1.0, false);
        for (place, name) in self.names.iter().enumerate().filter(|_| is_named) {
            let middle = cell as f64 * (place as f64 + 0.5);
            canvas.text((margin as f64 - 6.0, 12.0 + middle), name, TextAnchor::End);
            canvas.turned_text(
                (margin as f64 + middle + 4.0, side as f64 + 18.0),
                name,
                TextAnchor::End,
                Some(-90.0),
            );
        }
        canvas.into_svg()
    }
}

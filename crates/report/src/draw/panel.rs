use kuva::plot::{LinePlot, MarkerShape, ScatterPlot};
use kuva::render::annotations::ReferenceLine;
use kuva::render::layout::Layout;
use kuva::render::plots::Plot;

use super::canvas::{LABEL_LENGTH, colour, label};
/// Shapes tell series apart in grey too, and once the colours repeat.
const SHAPES: [MarkerShape; 5] = [
    MarkerShape::Circle,
    MarkerShape::Square,
    MarkerShape::Triangle,
    MarkerShape::Diamond,
    MarkerShape::TriangleDown,
];
/// The fraction of a category's width that its series spread over.
const SPREAD: f64 = 0.7;

/// One point. Any that is not finite is left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Along x, or the number of a category, from 0.
    pub x: f64,
    /// Along y.
    pub y: f64,
    /// The ends of an error bar along y.
    pub interval: Option<(f64, f64)>,
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y, interval: None }
    }
}

impl Point {
    /// Its box and the line across that, in one stroke.
    fn outline(&self, half_width: f64) -> Vec<(f64, f64)> {
        let (left, right, (low, high)) =
            (self.x - half_width, self.x + half_width, self.interval.unwrap_or((self.y, self.y)));
        vec![
            (left, self.y),
            (right, self.y),
            (right, high),
            (left, high),
            (left, low),
            (right, low),
            (right, self.y),
        ]
    }
}

/// How a series is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    /// Solid marks.
    #[default]
    Solid,
    /// Small, translucent marks, for thousands of points.
    Faint,
    /// Crosses, for values to compare with.
    Cross,
    /// A line through the points.
    Line,
    /// The same, filled down to the x axis.
    Area,
    /// A box over each point's interval, with a line at the point: quartiles and median. It needs categories.
    Box,
}

/// Points that belong together. Series of one name have one colour throughout a figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its name in the legend, where it has no entry if that is empty.
    pub name: String,
    /// Its points.
    pub points: Vec<Point>,
    /// How they are drawn.
    pub mark: Mark,
}

impl Series {
    /// With solid marks.
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item: Into<Point>>) -> Self {
        Self {
            name: name.into(),
            points: points.into_iter().map(Into::into).collect(),
            mark: Mark::Solid,
        }
    }

    /// The outline of a histogram of `values`, in about √n bins.
    pub fn histogram(name: impl Into<String>, values: &[f64]) -> Self {
        let ([low, high], bins) =
            (padded(values.iter().copied()), values.len().isqrt().clamp(5, 40));
        let (width, mut counts) = ((high - low) / bins as f64, vec![0.0; bins]);
        values
            .iter()
            .for_each(|value| counts[(((value - low) / width) as usize).min(bins - 1)] += 1.0);
        let bar = |(bin, count): (u32, f64)| {
            [(0, 0.0), (0, count), (1, count), (1, 0.0)]
                .map(|(side, y)| (low + f64::from(bin + side) * width, y))
        };
        Self { mark: Mark::Area, ..Self::new(name, (0..).zip(counts).flat_map(bar)) }
    }
}

/// One pair of axes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    /// The line above it.
    pub title: String,
    /// The names of the x and the y axis.
    pub labels: [String; 2],
    /// If there are any, they take the place of numbers along x, with the series side by side.
    pub categories: Vec<String>,
    /// What it shows.
    pub series: Vec<Series>,
    /// Values that the y axis must reach, besides the points.
    pub y_includes: Vec<f64>,
    /// Whether x has no scale, since it only keeps the points apart.
    pub hides_x: bool,
    /// Whether y is logarithmic, which leaves out values of 0 or less.
    pub is_log_y: bool,
    /// The height of a dashed line.
    pub reference: Option<f64>,
}

/// The colour and the shape of the figure's `number`th series.
pub(crate) fn style(number: usize) -> (&'static str, MarkerShape) {
    (colour(number), SHAPES[number % SHAPES.len()])
}

/// The distinct names of some series, in their order.
pub(crate) fn names<'a>(series: impl IntoIterator<Item = &'a Series>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    series.into_iter().map(|one| one.name.as_str()).filter(|name| seen.insert(*name)).collect()
}

impl Panel {
    /// An empty panel.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        Self { title: title.into(), labels: [x_label.into(), y_label.into()], ..Self::default() }
    }

    fn can_show(&self, y: f64) -> bool {
        y.is_finite() && (y > 0.0 || !self.is_log_y)
    }

    /// The points of a series that can be drawn, where they are drawn.
    fn placed(&self, series: &Series) -> Vec<Point> {
        let names = names(&self.series);
        let slot = names.iter().position(|name| *name == series.name).unwrap_or(0);
        // kuva counts categories from 1.
        let shift = 1.0 + SPREAD * ((slot as f64 + 0.5) / names.len() as f64 - 0.5);
        let shift = if self.categories.is_empty() { 0.0 } else { shift };
        let place = |&Point { x, y, interval }: &Point| Point {
            x: x + shift,
            y,
            interval: interval.filter(|&(low, high)| self.can_show(low) && self.can_show(high)),
        };
        series
            .points
            .iter()
            .filter(|point| point.x.is_finite() && self.can_show(point.y))
            .map(place)
            .collect()
    }

    /// Takes the names of all series in the figure.
    pub(crate) fn plots(&self, legend: &[&str]) -> Vec<Plot> {
        let half_box = 0.4 * SPREAD / names(&self.series).len() as f64;
        let plots = |series: &Series| {
            let points = self.placed(series);
            let (colour, shape) =
                style(legend.iter().position(|name| *name == series.name).unwrap_or(0));
            let places = || points.iter().map(|point| (point.x, point.y));
            let line = |places: Vec<(f64, f64)>, width| {
                LinePlot::new().with_data(places).with_color(colour).with_stroke_width(width)
            };
            let mut plot = ScatterPlot::new().with_data(places()).with_color(colour);
            for (drawn, point) in plot.data.iter_mut().zip(&points) {
                drawn.y_err = point.interval.map(|(low, high)| (point.y - low, high - point.y));
            }
            let one = match series.mark {
                Mark::Box => {
                    return Vec::from_iter(
                        points.iter().map(|point| Plot::Line(line(point.outline(half_box), 1.5))),
                    );
                }
                Mark::Line => Plot::Line(line(places().collect(), 2.5)),
                Mark::Area => Plot::Line(line(places().collect(), 1.0).with_fill()),
                Mark::Solid => Plot::Scatter(plot.with_marker(shape).with_size(3.5)),
                Mark::Faint => Plot::Scatter(plot.with_size(1.5).with_marker_opacity(0.35)),
                Mark::Cross => Plot::Scatter(plot.with_marker(MarkerShape::Cross).with_size(5.0)),
            };
            vec![one]
        };
        self.series.iter().flat_map(plots).collect()
    }

    pub(crate) fn layout(&self) -> Layout {
        let points = Vec::from_iter(self.series.iter().flat_map(|series| self.placed(series)));
        let ends = points.iter().flat_map(|point| point.interval.map_or([point.y; 2], Into::into));
        let heights = ends
            .chain(self.y_includes.iter().copied())
            .chain(self.reference)
            .filter(|&y| self.can_show(y));
        let mut y = match self.is_log_y {
            true => padded(heights.map(f64::ln)).map(f64::exp),
            false => padded(heights),
        };
        if !self.is_log_y && self.series.iter().any(|series| series.mark == Mark::Area) {
            y[0] = 0.0;
        }
        let x = match self.categories.len() {
            0 => padded(points.iter().map(|point| point.x)),
            count => [0.5, count as f64 + 0.5],
        };
        let mut layout = Layout::new(x.into(), y.into())
            .with_title(label(&self.title, 2 * LABEL_LENGTH))
            .with_title_size(13)
            .with_title_wrap(48)
            .with_x_label(label(&self.labels[0], LABEL_LENGTH))
            .with_y_label(label(&self.labels[1], LABEL_LENGTH))
            .with_x_axis_min(x[0])
            .with_x_axis_max(x[1])
            .with_y_axis_min(y[0])
            .with_y_axis_max(y[1]);
        layout.suppress_x_ticks = self.hides_x;
        if self.is_log_y {
            layout = layout.with_log_y();
        }
        if let Some(height) = self.reference {
            layout =
                layout.with_reference_line(ReferenceLine::horizontal(height).with_color("#777777"));
        }
        if self.needs_slant() {
            layout = layout.with_x_tick_rotate(-40.0);
        }
        if self.categories.is_empty() {
            layout
        } else {
            layout.with_x_categories(self.categories.iter().map(|name| label(name, 36)).collect())
        }
    }

    /// Whether the names of the categories would run into each other.
    pub(crate) fn needs_slant(&self) -> bool {
        self.categories.iter().any(|name| (name.chars().count() + 1) * self.categories.len() > 48)
    }
}

/// A range a little wider than the values, and never empty.
fn padded(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], [value, _]: [f64; 2]| [low.min(value), high.max(value)];
    let [low, high] = values.map(|value| [value; 2]).reduce(widen).unwrap_or([0.0; 2]);
    let margin = if high > low { 0.05 * (high - low) } else { 0.5 };
    [low - margin, high + margin]
}

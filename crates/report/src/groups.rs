//! One value of each sample, against an outcome.

use ratiomics_analysis::core::{Variable, summary};
use ratiomics_analysis::words::sort_naturally;

use crate::{Mark, Panel, Point, Series};

/// A box and the points of each group in natural order, or the points along a number called `x`.
pub fn panel(title: &str, [x, y]: [&str; 2], outcome: &Variable, values: &[f64]) -> Panel {
    let factor = match outcome {
        Variable::Categorical(factor) => factor,
        Variable::Continuous(numbers) => {
            let series = vec![Series::new("", numbers.iter().copied().zip(values.iter().copied()))];
            return Panel { series, ..Panel::new(title, x, y) };
        }
    };
    let mut categories = factor.levels().to_vec();
    sort_naturally(&mut categories);
    let (mut boxes, mut points) = (Vec::new(), Vec::new());
    for (place, level) in (0..).map(f64::from).zip(&categories) {
        let own = Vec::from_iter(
            (0..values.len())
                .filter(|&sample| factor.label(sample) == level)
                .map(|sample| values[sample]),
        );
        let sorted = summary::sorted(own.iter().copied());
        let [low, y, high] =
            [0.25, 0.5, 0.75].map(|proportion| summary::quantile(&sorted, proportion));
        boxes.push(Point { x: place, y, interval: Some((low, high)) });
        // Steps of the golden ratio spread any number of points evenly.
        points.extend(
            (0..)
                .zip(own)
                .map(|(k, value)| (place + 0.4 * ((f64::from(k) * 0.618).fract() - 0.5), value)),
        );
    }
    let series =
        vec![Series { mark: Mark::Box, ..Series::new("", boxes) }, Series::new("", points)];
    Panel { categories, series, ..Panel::new(title, "", y) }
}

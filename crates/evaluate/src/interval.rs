use ratiomics_core::summary;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The 97.5% point of the standard normal distribution.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// An estimate with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The estimate.
    pub estimate: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// A proportion with Wilson's score interval. There is none without trials, or with more hits.
    pub fn wilson(hits: usize, trials: usize) -> Option<Self> {
        let (n, estimate) = (trials as f64, hits as f64 / trials as f64);
        let (centre, shrink) = (estimate + Z * Z / (2.0 * n), 1.0 + Z * Z / n);
        let half = Z * (estimate * (1.0 - estimate) / n + (Z / (2.0 * n)).powi(2)).sqrt();
        (trials > 0 && hits <= trials).then(|| Self {
            estimate,
            low: ((centre - half) / shrink).clamp(0.0, estimate),
            high: ((centre + half) / shrink).clamp(estimate, 1.0),
        })
    }

    /// A mean with Student's interval. It needs two values.
    pub fn mean(values: &[f64]) -> Option<Self> {
        let n = values.len() as f64;
        let t = StudentsT::new(0.0, 1.0, n - 1.0).ok()?.inverse_cdf(0.975);
        Some(Self::around(
            summary::mean(values),
            t * summary::standard_deviation(values) / n.sqrt(),
        ))
    }

    /// The difference between two rates on the same trials, the first less the second, with Agresti
    /// and Min's (2005) interval.
    pub fn paired_difference(trials: impl IntoIterator<Item = (bool, bool)>) -> Option<Self> {
        let (mut first, mut second, mut count) = (0.0, 0.0, 0.0);
        for (one, other) in trials {
            first += f64::from(one && !other);
            second += f64::from(other && !one);
            count += 1.0;
        }
        // Half a trial in each of the four cells keeps the interval open when no pair disagrees.
        let (n, lead): (f64, f64) = (count + 2.0, first - second);
        let half = Z * (first + second + 1.0 - lead * lead / n).sqrt() / n;
        let estimate = lead / count;
        (count > 0.0).then(|| Self { estimate, ..Self::around(lead / n, half).within(-1.0, 1.0) })
    }

    /// The mean of the estimates, and of each end. There is none without any `intervals`.
    pub fn average(intervals: &[Self]) -> Option<Self> {
        let mean =
            |part: fn(&Self) -> f64| summary::mean(&Vec::from_iter(intervals.iter().map(part)));
        (!intervals.is_empty()).then(|| Self {
            estimate: mean(|x| x.estimate),
            low: mean(|x| x.low),
            high: mean(|x| x.high),
        })
    }

    pub(crate) fn around(estimate: f64, half_width: f64) -> Self {
        Self { estimate, low: estimate - half_width, high: estimate + half_width }
    }

    pub(crate) fn within(self, least: f64, most: f64) -> Self {
        Self { low: self.low.max(least), high: self.high.min(most), ..self }
    }
}

//! How well scores put the positives above the negatives.

use ratiomics_core::{Partition, summary};
use statrs::distribution::{ContinuousCDF, Normal};

use crate::Interval;
use crate::interval::Z;

/// The area under the ROC curve, with DeLong's interval: the chance that a positive scores above a
/// negative, ties counting half. It needs two of each.
pub fn auc(positives: &[f64], negatives: &[f64]) -> Option<Interval> {
    let variance =
        |values: &Vec<f64>| summary::standard_deviation(values).powi(2) / values.len() as f64;
    let placements = placements(positives, negatives)?;
    Some(area(&placements, placements.iter().map(variance).sum()))
}

/// [`auc`] where the samples come in clusters, such as subjects, with Obuchowski's (1997) interval.
/// `clusters` divides the positives followed by the negatives, into at least two levels.
pub fn clustered_auc(
    positives: &[f64],
    negatives: &[f64],
    clusters: &Partition,
) -> Option<Interval> {
    let placements = placements(positives, negatives)?;
    // What each sample adds to the area's error. A high negative lowers the area.
    let influences = placements.iter().zip([1.0, -1.0]).flat_map(|(values, sign)| {
        let mean = summary::mean(values);
        values.iter().map(move |value| sign * (value - mean) / values.len() as f64)
    });
    let (sums, count) = (clusters.sums(influences), clusters.level_count() as f64);
    let is_whole = clusters.sample_count() == positives.len() + negatives.len();
    (is_whole && count > 1.0)
        .then(|| area(&placements, summary::dot(&sums, &sums) * count / (count - 1.0)))
}

/// For each positive and each negative, the proportion of the other class below it.
fn placements(positives: &[f64], negatives: &[f64]) -> Option<[Vec<f64>; 2]> {
    let ranks = summary::ranks(&[positives, negatives].concat());
    let among = |pooled: &[f64], own: &[f64], others: usize| {
        Vec::from_iter(pooled.iter().zip(summary::ranks(own)).map(|(a, b)| (a - b) / others as f64))
    };
    let (first, second) = ranks.split_at(positives.len());
    (positives.len().min(negatives.len()) >= 2).then(|| {
        [among(first, positives, negatives.len()), among(second, negatives, positives.len())]
    })
}

fn area(placements: &[Vec<f64>; 2], variance: f64) -> Interval {
    Interval::around(summary::mean(&placements[0]), Z * variance.sqrt()).within(0.0, 1.0)
}

/// The corners of the ROC curve, as (false positive rate, true positive rate) from (0, 0) to (1, 1).
/// Equal scores enter together. It needs a positive and a negative.
pub fn roc_curve(positives: &[f64], negatives: &[f64]) -> Option<Vec<(f64, f64)>> {
    let [hits, misses] =
        [positives, negatives].map(|scores| summary::sorted(scores.iter().copied()));
    let mut bars = summary::sorted(hits.iter().chain(&misses).copied());
    bars.dedup();
    let rate = |sorted: &[f64], bar| at_least(sorted, bar) / sorted.len() as f64;
    let corners = bars.into_iter().rev().map(|bar| (rate(&misses, bar), rate(&hits, bar)));
    (!hits.is_empty() && !misses.is_empty())
        .then(|| [(0.0, 0.0)].into_iter().chain(corners).collect())
}

fn at_least(sorted: &[f64], bar: f64) -> f64 {
    (sorted.len() - sorted.partition_point(|&x| x < bar)) as f64
}

/// The area under the precision–recall curve, as the mean precision at the positives. Equal scores
/// enter together. It needs a positive.
pub fn average_precision(positives: &[f64], negatives: &[f64]) -> Option<f64> {
    let [hits, misses] =
        [positives, negatives].map(|scores| summary::sorted(scores.iter().copied()));
    let precision =
        |&bar: &f64| at_least(&hits, bar) / (at_least(&hits, bar) + at_least(&misses, bar));
    (!hits.is_empty()).then(|| hits.iter().map(precision).sum::<f64>() / hits.len() as f64)
}

/// The result of [`wilcoxon`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankSum {
    /// The pairs in which the first sample's value is larger, ties counting half: R's W.
    pub statistic: f64,
    /// The p-value against "the first sample tends to be larger".
    pub p_greater: f64,
    /// The two-sided p-value.
    pub p_two_sided: f64,
}

/// The Wilcoxon rank-sum test, by the normal approximation with corrections for ties and continuity.
/// There is no result if a sample is empty or all values are equal.
pub fn wilcoxon(first: &[f64], second: &[f64]) -> Option<RankSum> {
    let ranks = summary::ranks(&[first, second].concat());
    let (m, n) = (first.len() as f64, second.len() as f64);
    let statistic = ranks[..first.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0;
    let deviation = (m * n / (m + n)).sqrt() * summary::standard_deviation(&ranks);
    let (null, excess) = (Normal::new(0.0, deviation).ok()?, statistic - m * n / 2.0);
    Some(RankSum {
        statistic,
        p_greater: null.sf(excess - 0.5),
        p_two_sided: (2.0 * null.sf(excess.abs() - 0.5)).min(1.0),
    })
}

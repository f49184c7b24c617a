use std::borrow::Cow;

use rand::RngExt;
use rand_distr::{Binomial, Distribution};
use ratiomics_core::{CountTable, DataError, Generator, Partition, Seed};

use crate::{Scale, TransformError};

/// Draws `depths[i]` of the reads of sample `i`, without replacement. A sample with no more reads
/// than that stays whole. The order of the samples and features changes nothing.
pub fn rarefy_each(
    table: &CountTable,
    depths: &[u64],
    seed: Seed,
) -> Result<CountTable, TransformError> {
    DataError::check_shape("depths", table.samples().len(), depths.len())?;
    if !table.holds_counts() || table.depths().iter().any(|&depth| depth > 2f64.powi(53)) {
        return Err(TransformError::NeedsCounts("rarefying"));
    }
    redraw(table, seed, |sample, counts, generator| subsample(counts, depths[sample], generator))
}

/// The table with estimated counts rounded, for methods that need whole reads. Any other stays as it is.
pub fn whole_reads(table: &CountTable, seed: Seed) -> Result<Cow<'_, CountTable>, TransformError> {
    if table.holds_counts() || Scale::of(table)? != Scale::EstimatedCounts {
        return Ok(Cow::Borrowed(table));
    }
    round_counts(table, seed).map(Cow::Owned)
}

/// Rounds each count up or down at random, so that its mean is the estimate.
fn round_counts(table: &CountTable, seed: Seed) -> Result<CountTable, TransformError> {
    redraw(table, seed.purpose("rounding"), |_, counts, generator| {
        for count in counts.iter_mut().filter(|count| count.fract() > 0.0) {
            *count = count.floor() + f64::from(generator.random_bool(count.fract()));
        }
    })
}

/// Lets `draw` change each sample's values, with samples and features in the order of their IDs.
fn redraw(
    table: &CountTable,
    seed: Seed,
    draw: impl Fn(usize, &mut [f64], &mut Generator),
) -> Result<CountTable, TransformError> {
    let ((samples, features), mut values) = (table.order_by_id(), table.values().clone());
    for (rank, sample) in (0..).zip(samples) {
        let row = values.row_mut(sample);
        let mut sorted = Vec::from_iter(features.iter().map(|&feature| row[feature]));
        draw(sample, &mut sorted, &mut seed.child(rank).generator());
        features.iter().zip(sorted).for_each(|(&feature, value)| row[feature] = value);
    }
    Ok(table.with_values(values)?)
}

/// Draws `depth` reads from every sample, and drops those that have fewer. Estimated counts are
/// rounded first.
///
/// Also returns where the remaining samples stood in `table`.
pub fn rarefy(
    table: &CountTable,
    depth: u64,
    seed: Seed,
) -> Result<(CountTable, Vec<usize>), TransformError> {
    let table = &*whole_reads(table, seed)?;
    let depths = table.depths();
    let rarefied = rarefy_each(table, &vec![depth; depths.len()], seed)?;
    let kept = Vec::from_iter((0..depths.len()).filter(|&sample| depths[sample] >= depth as f64));
    if kept.is_empty() {
        let deepest = depths.into_iter().fold(0.0, f64::max) as u64;
        return Err(TransformError::TooDeep { depth, deepest });
    }
    Ok((rarefied.select_samples(&kept)?, kept))
}

/// The depths for [`rarefy_each`], so that all groups have about the same distribution of depth.
///
/// A sample at some quantile of its own group gets the lowest depth that any group has at that
/// quantile. One shallow sample therefore costs each other group about one sample's reads, where
/// rarefying would cost every sample's.
pub fn matched_depths(depths: &[f64], groups: &Partition) -> Result<Vec<u64>, TransformError> {
    DataError::check_shape("depths", groups.sample_count(), depths.len())?;
    let mut members = groups.members();
    for samples in &mut members {
        samples.sort_by(|&one, &other| depths[one].total_cmp(&depths[other]));
    }
    let mut matched = vec![0; depths.len()];
    for samples in &members {
        for (rank, &sample) in samples.iter().enumerate() {
            let proportion = (rank as f64 + 0.5) / samples.len() as f64;
            let at_quantile =
                |other: &Vec<usize>| depths[other[(proportion * other.len() as f64) as usize]];
            matched[sample] = members.iter().map(at_quantile).fold(f64::MAX, f64::min) as u64;
        }
    }
    Ok(matched)
}

/// Replaces `counts` by a multivariate hypergeometric draw of `wanted` reads.
///
/// Tossing a coin for each read picks a uniform subset of about the right size. If it is too large
/// the answer lies within it; if too small, it is part of the answer. Either way the error shrinks
/// to about its square root, so a few rounds of binomial draws suffice at any depth.
fn subsample(counts: &mut [f64], mut wanted: u64, generator: &mut Generator) {
    let present = counts.iter().enumerate().filter(|&(_, &count)| count > 0.0);
    let mut undecided = Vec::from_iter(present.map(|(feature, &count)| (feature, count as u64)));
    counts.fill(0.0);
    while wanted > 0 && !undecided.is_empty() {
        let total: u64 = undecided.iter().map(|&(_, count)| count).sum();
        let chance = (wanted as f64 / total as f64).min(1.0);
        let toss = |count| Binomial::new(count, chance).expect("the chance is within [0, 1]");
        let picks =
            Vec::from_iter(undecided.iter().map(|&(_, count)| toss(count).sample(generator)));
        let still_wanted = wanted.checked_sub(picks.iter().sum());
        for ((feature, count), picked) in undecided.iter_mut().zip(picks) {
            if still_wanted.is_some() {
                counts[*feature] += picked as f64;
                *count -= picked;
            } else {
                *count = picked;
            }
        }
        wanted = still_wanted.unwrap_or(wanted);
        undecided.retain(|&(_, count)| count > 0);
    }
}

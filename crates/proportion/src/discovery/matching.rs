//! Giving two groups the same counting noise, which would otherwise weaken ρ more in one of them.

use ratiomics_core::{CountTable, Matrix, Partition, Seed, summary};
use ratiomics_permute::model::ModelMatrix;
use ratiomics_transform::{matched_depths, rarefy_each};

use super::logs::log_reads;
use crate::ProportionError;

/// A feature is rarefied where its groups differ by more than this many standard errors. Matching
/// chance differences too would make the groups more alike than permuted ones, and at 3 too many
/// real differences of sparse features escape.
const CLEAR_DIFFERENCE: f64 = 2.0;
/// Each round closes most of the gap that the last has left.
const ROUNDS: u64 = 3;

/// Rarefies two groups to the same depths, and then each feature to the same abundance. Neither
/// changes the covariance of the true log-ratios. The samples of one of the `units` are not independent.
/// The groups are compared at equal values of the covariates in the `model`.
pub(super) fn matched(
    reads: Matrix,
    groups: &Partition,
    units: &Partition,
    model: &ModelMatrix,
    seed: Seed,
) -> Result<Matrix, ProportionError> {
    // Just off a half, where the ratios of small counts fall and the table's unit would decide.
    let table = CountTable::with_numbered_ids(reads.map(|reads| (reads + 0.500_123).floor()))?;
    let (depths, mut targets) = (table.depths(), vec![0; groups.sample_count()]);
    for cell in model.strata().members() {
        let matched = matched_depths(
            &Vec::from_iter(cell.iter().map(|&sample| depths[sample])),
            &groups.select(&cell),
        )?;
        cell.into_iter().zip(matched).for_each(|(sample, depth)| targets[sample] = depth);
    }
    let table = rarefy_each(&table, &targets, seed.purpose("depths"))?;

    let (mut reads, members) = (table.values().transposed(), groups.members());
    let units = Vec::from_iter(members.iter().map(|members| units.select(members)));
    let indicator = groups.indicators().concat();
    let mut contrast = indicator.clone();
    model.residualise(&mut contrast);
    let length = summary::dot(&contrast, &contrast);
    for feature in 0..reads.row_count() {
        let reads = reads.row_mut(feature);
        // The logarithms keep the groups' difference, and lose the covariates' effects.
        let mut logs = Vec::from_iter(reads.iter().map(|&reads| log_reads(reads)));
        let effect = summary::dot(&logs, &contrast) / length;
        model.residualise(&mut logs);
        logs.iter_mut()
            .zip(&indicator)
            .zip(&contrast)
            .for_each(|((log, own), left)| *log += effect * (own - left));

        let [one, other] = [0, 1]
            .map(|group| units[group].means(members[group].iter().map(|&sample| logs[sample])));
        let variance = |logs: &[f64]| summary::standard_deviation(logs).powi(2) / logs.len() as f64;
        let gap = summary::mean(&one) - summary::mean(&other);
        if gap.abs() > CLEAR_DIFFERENCE * (variance(&one) + variance(&other)).sqrt() {
            let higher = usize::from(gap < 0.0);
            let sign = if indicator[members[higher][0]] > 0.0 { 1.0 } else { -1.0 };
            let weights = Vec::from_iter(contrast.iter().map(|own| sign * own / length));
            level(reads, &members[higher], &weights, seed.child(feature as u64))?;
        }
    }
    Ok(reads.transposed())
}

/// Rarefies one feature's reads in the `higher` samples until their logarithms have no excess left.
/// The `weights` of all samples measure that excess.
fn level(
    reads: &mut [f64],
    higher: &[usize],
    weights: &[f64],
    seed: Seed,
) -> Result<(), ProportionError> {
    for round in 0..ROUNDS {
        let excess: f64 =
            reads.iter().zip(weights).map(|(&reads, weight)| weight * log_reads(reads)).sum();
        // Only the samples that have reads can lose any.
        let present: f64 = higher
            .iter()
            .filter(|&&sample| reads[sample] > 0.0)
            .map(|&sample| weights[sample])
            .sum();
        let kept = (-excess / present.max(1.0 / higher.len() as f64)).exp();
        // As one row, whose reads are drawn from all its samples.
        let own = Vec::from_iter(higher.iter().map(|&sample| reads[sample]));
        let row = CountTable::with_numbered_ids(Matrix::from_rows([own])?)?;
        let row = rarefy_each(&row, &[(kept * row.depths()[0]).round() as u64], seed.child(round))?;
        higher.iter().zip(row.values().values()).for_each(|(&sample, &kept)| reads[sample] = kept);
    }
    Ok(())
}

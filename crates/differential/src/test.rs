//! The steps from counts to q-values.

use std::borrow::Cow;

use ratiomics_core::{DataError, Matrix, Partition, summary};
use ratiomics_model::{ModelError, ModelMatrix};
use ratiomics_permute::{Adjustment, PermuteError, Plan};
use rayon::prelude::*;

use crate::detection::{Depths, Detection, undoing};
use crate::effects::{Effect, Regression};
use crate::factors::Factors;
use crate::score::{Fold, Scores};
use crate::{Contrast, Reads, pooled, shift};

/// Each round finds the shift that is left once that of the last has been undone.
const SHIFT_ROUNDS: usize = 2;
/// A feature's factors come from the other folds. Its own noise would otherwise shrink it under the
/// permutations, but not where it stands out in the observed data and so is left out of the factors.
const FOLDS: usize = 3;
/// A feature or a factor seems changed from this many standard errors on. Such a factor is the term's
/// effect on the whole community, and is not shrunk.
const CHANGED: f64 = 3.3;

/// The test of one feature.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureTest {
    /// For the term as a whole.
    pub p_value: f64,
    /// From [`q_values`], over all columns of the [`Reads`].
    pub q_value: f64,
    /// Larger for a feature that is measured more precisely. It does not depend on the p-value.
    pub weight: f64,
    /// One for each of the term's columns.
    pub effects: Vec<Effect>,
}

/// Benjamini and Hochberg's adjustment of some tests, by their weights (Genovese, Roeder and Wasserman 2006).
pub fn q_values<'a>(
    tests: impl IntoIterator<Item = &'a FeatureTest>,
) -> Result<Vec<f64>, PermuteError> {
    let (p_values, weights): (Vec<f64>, Vec<f64>) =
        tests.into_iter().map(|test| (test.p_value, test.weight)).unzip();
    let mean = summary::mean(&weights);
    let weighted = Vec::from_iter(
        p_values.iter().zip(weights).map(|(p, weight)| (p * mean / weight).min(1.0)),
    );
    Ok(Adjustment::BenjaminiHochberg
        .apply(&weighted)?
        .into_iter()
        .zip(p_values)
        .map(|(q, p)| q.max(p))
        .collect())
}

/// Tests each column of the `reads`. Leave out the rarest features first, which only cost power.
pub fn test(
    reads: &Reads,
    contrast: &Contrast,
    plan: &Plan,
) -> Result<Vec<FeatureTest>, PermuteError> {
    let Contrast { hypothesis, nuisance, .. } = contrast;
    let (samples, features) =
        (hypothesis.sample_count(), reads.counts.column_count().saturating_sub(reads.sums));
    let lengths = contrast.columns.iter().chain(&contrast.main_effects).map(Vec::len);
    let given = [reads.counts.row_count(), reads.depths.len(), nuisance.strata().sample_count()];
    lengths
        .chain(given)
        .chain(contrast.subjects.map(Partition::sample_count))
        .try_for_each(|length| DataError::check_shape("samples", samples, length))?;
    DataError::check_shape("or more features", 2, features.min(2))?;
    reads.counts.check_finite()?;

    let (depths, each, none) =
        (Depths::new(&reads.depths), Partition::new(0..samples), Factors::default());
    let units = contrast.subjects.unwrap_or(&each);
    let detect = |counts: &[f64]| Detection::new(counts.iter().copied(), &depths, nuisance);
    let detections: Vec<_> =
        reads.counts.transposed().values().par_chunks(samples).map(detect).collect();
    let all = vec![1.0; samples];
    let bases = without_main_effects(&detections, &contrast.main_effects, &[], units, &all);

    let (columns, scales) = scaled(&contrast.columns);
    let regression = |factors| {
        Regression::new(&columns, nuisance, factors, units)
            .ok_or(ModelError::Aliased("outcome".into()))
    };
    let plain = regression(&none)?;
    let residuals_at = |shifts: &[f64]| -> Vec<_> {
        let kept = undoing(&columns, shifts);
        let residuals = |(detection, base): (&Detection, &Cow<[f64]>)| {
            let (values, slope) = detection.values(&Vec::from_iter(
                kept.iter().zip(base.iter()).map(|(own, base)| own * base),
            ));
            plain.whitened(values.into_iter().map(|value| value / slope.max(0.01)).collect())
        };
        detections.par_iter().zip(&bases).map(residuals).collect()
    };
    let mut shifts = vec![0.0; columns.len()];
    for _ in 0..SHIFT_ROUNDS {
        let fits = Vec::from_iter(
            residuals_at(&shifts)[..features].iter().map(|own| plain.coefficients(own)),
        );
        for (column, shift) in shifts.iter_mut().enumerate() {
            *shift += shift::mode(&Vec::from_iter(fits.iter().map(|fit| fit[column])));
        }
    }

    let mut residuals = Matrix::from_rows(residuals_at(&shifts))?;
    centre_on_majority(&mut residuals, features, &plain);
    let (factors, members) = factors_by_fold(&residuals, features, &plain);
    for (factors, members) in factors.iter().zip(&members) {
        members.iter().for_each(|&feature| factors.whiten(residuals.row_mut(feature)));
    }
    let folds = factors
        .iter()
        .zip(&members)
        .map(|(factors, own)| Fold::new(factors, own.clone(), &residuals));
    let null = hypothesis.test_outcomes(Scores { folds: folds.collect(), nuisance })?.run(plan)?;
    let variances = sums_of_squares(&residuals);
    let p_values = pooled::p_values(null.values(), &summary::argsort(&variances));

    let typical = summary::median(variances.iter().copied()).max(f64::MIN_POSITIVE);
    let unfinished = |(p_value, variance): (f64, &f64)| FeatureTest {
        p_value,
        q_value: 1.0,
        weight: (2.0 + variance / typical).recip(),
        effects: Vec::new(),
    };
    let mut tests = Vec::from_iter(p_values.into_iter().zip(&variances).map(unfinished));
    let bases =
        without_main_effects(&detections, &contrast.main_effects, &contrast.columns, units, &all);
    for (factors, members) in factors.iter().zip(members) {
        let regression = regression(factors)?;
        let effects = |&feature: &usize| {
            let changes = regression
                .solve(&detections[feature], &bases[feature], &shifts)
                .into_iter()
                .enumerate();
            changes
                .map(|(column, (change, variance))| {
                    regression.effect(column, change - shifts[column], variance, scales[column])
                })
                .collect()
        };
        let effects: Vec<_> = members.par_iter().map(effects).collect();
        members
            .into_iter()
            .zip(effects)
            .for_each(|(feature, effects)| tests[feature].effects = effects);
    }
    let adjusted = q_values(&tests)?;
    tests.iter_mut().zip(adjusted).for_each(|(test, q)| test.q_value = q);
    Ok(tests)
}

/// The columns with the spread of two equal groups, so that their unit does not matter, and their divisors.
fn scaled(columns: &[Vec<f64>]) -> (Vec<Vec<f64>>, Vec<f64>) {
    let scale = |column: &Vec<f64>| {
        let scale = 2.0 * summary::standard_deviation(column);
        (column.iter().map(|value| value / scale).collect(), scale)
    };
    columns.iter().map(scale).unzip()
}

fn sums_of_squares(residuals: &Matrix) -> Vec<f64> {
    residuals.rows().map(|row| summary::dot(row, row)).collect()
}

/// For each feature, the proportion of each sample's reads that is left once its `main_effects` are undone.
/// Without any, that is `all`. They are fitted alone for a test, and `beside` the interaction for its size.
fn without_main_effects<'a>(
    detections: &[Detection],
    main_effects: &[Vec<f64>],
    beside: &[Vec<f64>],
    units: &Partition,
    all: &'a [f64],
) -> Vec<Cow<'a, [f64]>> {
    let (whole, none) = (Partition::whole(units.sample_count()), Factors::default());
    let (columns, intercept) =
        (scaled(&[main_effects, beside].concat()).0, ModelMatrix::new(&whole));
    let regression = (!main_effects.is_empty())
        .then(|| Regression::new(&columns, &intercept, &none, units))
        .flatten();
    let Some(regression) = regression else { return vec![all.into(); detections.len()] };
    let left = |detection: &Detection| {
        let changes = regression.solve(detection, all, &vec![0.0; columns.len()]);
        undoing(
            &columns[..main_effects.len()],
            &Vec::from_iter(changes.into_iter().map(|(change, _)| change)),
        )
        .into()
    };
    detections.par_iter().map(left).collect()
}

/// Takes the mean of the unchanged `features` out of each sample. The shift has already made that 0 along
/// the observed term. This does the same for every permutation, which then carries the shift's error too.
fn centre_on_majority(residuals: &mut Matrix, features: usize, plain: &Regression) {
    let fits = Vec::from_iter(residuals.rows().take(features).map(|row| plain.coefficients(row)));
    let (mut means, columns) = (vec![0.0; residuals.column_count()], plain.columns.len());
    for column in 0..columns {
        let weights = shift::weights(&Vec::from_iter(fits.iter().map(|fit| fit[column])), 0.0);
        for (row, weight) in residuals.rows().zip(weights) {
            means
                .iter_mut()
                .zip(row)
                .for_each(|(mean, value)| *mean += weight * value / columns as f64);
        }
    }
    for row in residuals.values_mut().chunks_mut(means.len()) {
        row.iter_mut().zip(&means).for_each(|(value, mean)| *value -= mean);
    }
}

/// Deals the rows into folds, and finds each fold's factors from the unchanged `features` of the others.
fn factors_by_fold(
    residuals: &Matrix,
    features: usize,
    plain: &Regression,
) -> (Vec<Factors>, Vec<Vec<usize>>) {
    let order = summary::argsort(&sums_of_squares(residuals));
    let seems_unchanged =
        |row: usize| row < features && plain.is_within(residuals.row(row), CHANGED);
    let unchanged =
        Vec::from_iter(order.iter().copied().enumerate().filter(|&(_, row)| seems_unchanged(row)));
    let fold = |fold: usize| {
        let others = unchanged
            .iter()
            .filter(|(rank, _)| rank % FOLDS != fold)
            .map(|&(_, row)| residuals.row(row));
        (
            Factors::new(others).only(|direction| plain.is_within(direction, CHANGED)),
            order.iter().copied().skip(fold).step_by(FOLDS).collect(),
        )
    };
    (0..FOLDS.min(order.len())).into_par_iter().map(fold).unzip()
}

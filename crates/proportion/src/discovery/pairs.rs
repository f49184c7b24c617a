//! Is a pair correlated otherwise than independent features would be?

use ratiomics_core::{CountTable, Matrix, pairs, summary};

use super::null::{Null, permutation_count};
use super::shuffle::Series;
use super::{Permutations, Sorted, Test, logs};
use crate::basis::sparse_basis;
use crate::covariates::mean_model;
use crate::reads::in_reads;
use crate::{ProportionError, symmetric};

impl Permutations<'_> {
    /// Tests every pair of features, in [condensed order](pairs), against tables in which each
    /// feature is shuffled on its own. Three features cannot depart from independence, and get `None`.
    pub fn test_pairs(&self, table: &CountTable) -> Result<Option<Vec<Test>>, ProportionError> {
        let Sorted { table, samples, places, subjects } = Sorted::new(table, self)?;
        let size = places.len();
        if size == 3 {
            return Ok(None);
        }
        let model = mean_model(self.covariates, &samples)?;
        let series =
            Series::new(&logs::adjusted(&in_reads(&table)?, &model), &subjects, model.strata());
        let statistics = |values| Moments::new(values, series.subject_count);

        let (mut null, permutations) = (Null::new(), permutation_count(self.count, table.shape())?);
        self.progress.begin("Permuting features", permutations);
        null.add((permutations, size), self.seed.purpose("pairs"), self.progress, |generator| {
            statistics(series.shuffled(generator)).standardise(|_, excess| excess)
        })?;

        // Features that do move together drag the geometric mean along, and then no pair looks as it
        // would if all were independent. So an excess counts only as far as the sparse basis has it too.
        let moments = statistics(series.values.clone());
        let basis = sparse_basis(&moments.products, series.subject_count);
        let observed = moments
            .standardise(|pair, excess| excess.clamp(basis[pair].min(0.0), basis[pair].max(0.0)));
        // Residuals on a number have fewer degrees of freedom than they have once they are shuffled.
        let shrinkage =
            (1.0 - model.columns().len() as f64 / series.subject_count as f64).max(0.0).sqrt();
        let tests =
            null.tests(&Vec::from_iter(observed.into_iter().map(|score| shrinkage * score)))?;
        let in_input_order =
            |(j, k): (usize, usize)| tests[pairs::index(size, places[j], places[k])];
        Ok(Some(pairs::all(size).map(in_input_order).collect()))
    }
}

/// What it takes to put the covariances of all pairs on one scale.
struct Moments {
    /// The summed products of the centred log-ratios.
    products: Matrix,
    skews: Vec<f64>,
    /// The part of each feature's sum of squares that lies between subjects.
    between: Vec<f64>,
    /// The variance of a correlation between subjects, and of one within them.
    variances: (f64, f64),
}

impl Moments {
    /// Takes the values of a [`Series`].
    fn new(mut values: Matrix, subjects: usize) -> Self {
        values.centre_columns();
        let (size, count) = (values.row_count(), values.column_count());
        let sums = Vec::from_iter(values.rows().map(|row| summary::dot(row, row)));
        // A log-ratio that never varies must not have its rounding errors scaled up.
        let least = 1e-12 * summary::mean(&sums) + f64::MIN_POSITIVE.sqrt().sqrt();
        let (mut skews, mut between) = (Vec::new(), Vec::new());
        let (mut squares, mut fourths) = (vec![0.0; count], 0.0);
        for (row, sum) in values.rows().zip(sums) {
            let scale = (sum + least).recip();
            skews.push(summary::sum_by(row, |x| x * x * x) * scale * (scale * count as f64).sqrt());
            between.push(summary::sum_by(&row[..subjects], |x| x * x) * scale);
            fourths += summary::sum_by(row, |x| (x * x * scale).powi(2));
            squares.iter_mut().zip(row).for_each(|(square, x)| *square += x * x * scale);
        }
        // Shallow and outlying samples are extreme in many features at once, which shuffling undoes.
        // So the variance of a correlation is measured, on average over the pairs, and not assumed.
        let measured = (summary::dot(&squares, &squares) - fourths) / (size * (size - 1)) as f64;
        let (typical, within) = (summary::mean(&between), (count - subjects).max(1) as f64);
        let expected = typical.powi(2) / subjects as f64 + (1.0 - typical).powi(2) / within;
        let inflation = measured / expected;
        let products = values.transposed().column_products(1.0);
        Self {
            products: symmetric::add_to_diagonal(products, vec![least; size]),
            skews,
            between,
            variances: (inflation / subjects as f64, inflation / within),
        }
    }

    /// For each pair, the excess of its products over those of independent features, in standard
    /// errors, after `limit` has had its say.
    ///
    /// Independent log-abundances with variances ω have centred log-ratios with the covariance
    /// H diag(ω) H, and ω is fitted to the observed variances.
    fn standardise(&self, limit: impl Fn((usize, usize), f64) -> f64) -> Vec<f64> {
        let (variances, size) = (symmetric::diagonal(&self.products), self.skews.len());
        let d = size as f64;
        let mean = summary::mean(&variances) * d / (d - 1.0);
        let own = Vec::from_iter(variances.iter().map(|clr| (d * clr - mean) / (d - 2.0)));
        let floored =
            Vec::from_iter(own.iter().zip(&variances).map(|(own, clr)| own.max(0.1 * clr)));
        let (sum, squares) = (floored.iter().sum::<f64>(), summary::dot(&floored, &floored));

        // Fitting ω mixes into a pair's excess the chance covariances of the pairs that share one of
        // its features, and of those that share none.
        let apart = 2.0 / ((d - 1.0) * (d - 2.0));
        let (itself, sharing) = ((d - 3.0) / (d - 1.0), (d - 3.0) * apart / 2.0);
        let mut statistics = Vec::with_capacity(pairs::count(size));
        for (j, products) in self.products.rows().enumerate() {
            let (a, own_j, skew, between) = (floored[j], own[j], self.skews[j], self.between[j]);
            let (products, own, floored) = (&products[..size], &own[..size], &floored[..size]);
            let (skews, betweens) = (&self.skews[..size], &self.between[..size]);
            statistics.extend((j + 1..size).map(|k| {
                let b = floored[k];
                let (others, other_squares) = (sum - a - b, squares - a * a - b * b);
                let variance = itself.powi(2) * a * b
                    + sharing.powi(2) * (a + b) * others
                    + apart.powi(2) * (others * others - other_squares) / 2.0;
                let chance = between * betweens[k] * self.variances.0
                    + (1.0 - between) * (1.0 - betweens[k]) * self.variances.1;
                let excess = limit((j, k), products[k] - (mean - own_j - own[k]) / d);
                let correlation = excess / variance.sqrt();
                // Bernstein's allowance for skew: two rare features meet in a few samples far more
                // often than normal ones would, and would otherwise fill the tail of the null.
                let skewness = (skew * skews[k] * correlation / 3.0).max(0.0);
                correlation / (chance * (1.0 + skewness) + f64::MIN_POSITIVE).sqrt()
            }));
        }
        statistics
    }
}

//! Does a pair's ρ differ between two groups?

use ratiomics_core::{CountTable, DataError, Design, Factor, Matrix, Partition, pairs, summary};
use ratiomics_permute::Exchangeable;

use super::matching::matched;
use super::null::{Null, permutation_count};
use super::{Permutations, Sorted, Test, check_subjects, logs};
use crate::covariance::rho;
use crate::covariates::{mean_model, unit_cells};
use crate::features::{check_size, members_by_name};
use crate::reads::in_reads;
use crate::{ProportionError, Scale, symmetric};

impl Permutations<'_> {
    /// Tests every pair of the scale's features between every two groups, against permuted groups.
    ///
    /// The groups are taken in the order of their names. Their pairs are in [condensed order](pairs),
    /// and so are the pairs of features within each. A subject's samples of one group move together.
    pub fn test_differences(
        &self,
        table: &CountTable,
        groups: &Factor,
        scale: Scale,
    ) -> Result<Vec<Test>, ProportionError> {
        let Sorted { table, samples, places, subjects } = Sorted::new(table, self)?;
        DataError::check_shape("group labels", samples.len(), groups.partition().sample_count())?;
        let (groups, reads) = (groups.select(&samples), in_reads(&table)?);
        let levels = members_by_name(&groups);
        for (level, members) in &levels {
            check_size(members.len(), places.len())
                .and_then(|()| check_subjects(&subjects.select(members)))
                .map_err(|error| error.in_group(level))?;
        }
        let columns = Vec::from_iter(scale.features(places.len())?.into_iter().map(|j| places[j]));
        let origin = match scale {
            Scale::Clr => None,
            Scale::Alr { reference } => Some(places[reference]),
        };

        let comparisons = pairs::count(levels.len());
        let permutations =
            permutation_count(self.count, (samples.len() * comparisons, places.len()))?;
        self.progress.begin("Permuting groups", comparisons.saturating_mul(permutations));
        let (mut null, mut observed) = (Null::new(), Vec::new());
        for (index, (first, second)) in (0..).zip(pairs::all(levels.len())) {
            let seed = self.seed.purpose("differences").child(index);
            let both = [&levels[first].1[..], &levels[second].1].concat();
            let groups = groups.partition().select(&both);
            let subjects = subjects.select(&both);
            let units = Partition::new(subjects.codes().iter().zip(groups.codes()));
            let model = mean_model(
                self.covariates,
                &Vec::from_iter(both.iter().map(|&place| samples[place])),
            )?;
            let clr = logs::adjusted(
                &matched(reads.select_rows(&both), &groups, &units, &model, seed)?,
                &model,
            );
            let contrast = Contrast::new(Matrix::from_fn(both.len(), columns.len(), |i, j| {
                clr[(i, columns[j])] - origin.map_or(0.0, |origin| clr[(i, origin)])
            }));

            let leaders = units.firsts();
            let (unit_groups, unit_subjects) = (groups.select(&leaders), subjects.select(&leaders));
            let cells = unit_cells(&units, model.strata());
            let design = Exchangeable::new(&unit_groups, Some(&cells), Some(&unit_subjects))?;
            let statistics = |sources: &[u32]| {
                let group = |unit: u32| unit_groups.codes()[sources[unit as usize] as usize];
                contrast.statistics(|sample| group(units.codes()[sample]) == 0)
            };
            observed.extend(statistics(&Vec::from_iter(0..leaders.len() as u32)));
            let shape = (permutations, columns.len());
            null.add(shape, seed.purpose("groups"), self.progress, |generator| {
                statistics(&design.draw(generator))
            })?;
        }
        null.tests(&observed)
    }
}

/// The log-ratios of two groups together, ready to be split in any way.
struct Contrast {
    /// The columns are centred.
    values: Matrix,
    products: Matrix,
    /// For each pair, one over the standard deviation of one sample's influence on Fisher's z of ρ.
    precisions: Vec<f64>,
    /// Added to each sum of squares, so that log-ratios that never vary have ρ = 0.
    least: f64,
}

impl Contrast {
    fn new(values: Matrix) -> Self {
        let (products, samples) = (values.column_products(1.0), values.row_count() as f64);
        let least = 1e-10 * summary::mean(&symmetric::diagonal(&products)) + 1e-100;
        let squares = values.clone().map(|x| x * x).column_products(1.0);
        let cubes = values.transposed().map(|x| x * x * x).times(values.view());
        let precision = |(j, k)| {
            let (a, b) = (products[(j, j)] + least, products[(k, k)] + least);
            let rho = rho(a, b, products[(j, k)]);
            // The summed squares of 2xy − ρ(x² + y²).
            let influence = 4.0 * (squares[(j, k)] - rho * (cubes[(j, k)] + cubes[(k, j)]))
                + rho * rho * (squares[(j, j)] + squares[(k, k)] + 2.0 * squares[(j, k)]);
            (1.0 - rho * rho) * (a + b) / (samples * influence.max(0.0) + least * (a + b)).sqrt()
        };
        let precisions = pairs::all(values.column_count()).map(precision).collect();
        Self { values, products, precisions, least }
    }

    /// For each pair, the first group's ρ less the second's, in standard errors.
    fn statistics(&self, is_first: impl Fn(usize) -> bool) -> Vec<f64> {
        let (first, second): (Vec<_>, Vec<_>) =
            (0..self.values.row_count()).partition(|&sample| is_first(sample));
        // Only the smaller group is multiplied out. The other has what is left.
        let (fewer, more, sign) =
            if first.len() <= second.len() { (first, second, 1.0) } else { (second, first, -1.0) };
        let (few, many) = (fewer.len() as f64, more.len() as f64);
        let mut subgroup = self.values.select_rows(&fewer);
        let means = subgroup.centre_columns();
        let (subgroup, size) = (subgroup.column_products(1.0), means.len());
        // The products of the two groups' means, which belong to neither's covariance.
        let weight = few * (few + many) / many;
        let rest = |j: usize| self.products[(j, j)] - subgroup[(j, j)] - weight * means[j].powi(2);
        let own = Vec::from_iter((0..size).map(|j| subgroup[(j, j)] + self.least));
        let other = Vec::from_iter((0..size).map(|j| rest(j).max(0.0) + self.least));
        let scale = sign * (few * many / (few + many)).sqrt();

        let mut statistics = Vec::with_capacity(self.precisions.len());
        for j in 0..size {
            let (subgroup, all) = (&subgroup.row(j)[..size], &self.products.row(j)[..size]);
            let (own, other, means) = (&own[..size], &other[..size], &means[..size]);
            let (own_j, other_j, mean) = (own[j], other[j], weight * means[j]);
            statistics.extend((j + 1..size).map(|k| {
                let a = rho(own_j, own[k], subgroup[k]);
                let b = rho(other_j, other[k], all[k] - subgroup[k] - mean * means[k]);
                // The tanh of the difference in Fisher's z.
                scale * (a - b) / (1.0 + 1e-9 - a * b)
            }));
        }
        statistics.iter_mut().zip(&self.precisions).for_each(|(one, precision)| *one *= precision);
        statistics
    }
}

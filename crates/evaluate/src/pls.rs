use ratiomics_core::{DataError, Learner, Matrix, Partition, Seed, summary};

use crate::EvaluateError;

/// Partial least squares discriminant analysis, as R's caret does it: the features are centred but
/// not scaled, and the probabilities are the softmax of the predicted class indicators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlsDa {
    /// The most components to fit; 2 by default.
    pub components: usize,
}

impl Default for PlsDa {
    fn default() -> Self {
        Self { components: 2 }
    }
}

/// A fitted [`PlsDa`].
#[derive(Clone, Debug, PartialEq)]
pub struct PlsModel {
    /// One row for each sample, and one column for each component.
    pub scores: Matrix,
    /// One row for each feature, and one column for each class.
    pub coefficients: Matrix,
    /// In the same shape: the size of each component's change to a coefficient, weighted by that
    /// component's proportion of the fall in the class's squared error. This is not VIP.
    pub importance: Matrix,
    feature_means: Vec<f64>,
    class_proportions: Vec<f64>,
}

impl Learner for PlsDa {
    type Model = PlsModel;
    type Error = EvaluateError;

    fn fit(
        &self,
        values: &Matrix,
        classes: &Partition,
        _: Seed,
    ) -> Result<PlsModel, EvaluateError> {
        let (samples, features, width) =
            (values.row_count(), values.column_count(), classes.level_count());
        DataError::check_shape("class labels", samples, classes.sample_count())?;
        values.check_finite()?;
        let mut indicators =
            Matrix::from_fn(samples, width, |i, k| f64::from(classes.codes()[i] as usize == k));
        let mut x = values.clone();
        let (feature_means, class_proportions) = (x.centre_columns(), indicators.centre_columns());
        let y = indicators.transposed();
        let times = |matrix: &Matrix, vector: &[f64]| {
            Vec::from_iter(matrix.rows().map(|row| summary::dot(row, vector)))
        };

        // Deflating YᵀX is the same as deflating X, and far smaller.
        let mut cross = y.times(x.view());
        let negligible = 1e-20 * summary::dot(cross.values(), cross.values());
        let (mut coefficients, mut importance) =
            (Matrix::zeros(features, width), Matrix::zeros(features, width));
        let (mut earlier, mut scores, mut falls) =
            (Vec::<[Vec<f64>; 2]>::new(), Vec::new(), vec![0.0; width]);
        while scores.len() < self.components
            && summary::dot(cross.values(), cross.values()) > negligible
        {
            let weights = leading_direction(&cross)?;
            let mut direction = weights.clone();
            for [before, loadings] in &earlier {
                let overlap = summary::dot(loadings, &weights);
                direction.iter_mut().zip(before).for_each(|(r, before)| *r -= overlap * before);
            }
            let score = times(&x, &direction);
            let size = summary::dot(&score, &score);
            let loadings =
                Matrix::new(1, samples, score.clone())?.times(x.view()).map(|sum| sum / size);
            for (class, covariance) in times(&y, &score).into_iter().enumerate() {
                let (slope, fall) = (covariance / size, covariance * covariance / size);
                falls[class] += fall;
                for (j, &r) in direction.iter().enumerate() {
                    coefficients[(j, class)] += r * slope;
                    importance[(j, class)] += fall * (r * slope).abs();
                    cross[(class, j)] -= covariance * loadings[(0, j)];
                }
            }
            earlier.push([direction, loadings.values().to_vec()]);
            scores.push(score);
        }
        let proportion = |j, k: usize| importance[(j, k)] / falls[k].max(f64::MIN_POSITIVE);
        Ok(PlsModel {
            scores: Matrix::from_fn(samples, scores.len(), |i, a| scores[a][i]),
            importance: Matrix::from_fn(features, width, proportion),
            coefficients,
            feature_means,
            class_proportions,
        })
    }

    fn predict(&self, model: &PlsModel, values: &Matrix) -> Result<Matrix, EvaluateError> {
        DataError::check_shape("features", model.feature_means.len(), values.column_count())?;
        values.check_finite()?;
        let mut centred = values.clone();
        centred.subtract_from_columns(&model.feature_means);
        let predicted = centred.times(model.coefficients.view());
        Ok(predicted.map_rows(model.class_proportions.len(), |offsets, odds| {
            let largest = offsets.iter().copied().fold(0.0, f64::max);
            for ((odds, offset), proportion) in
                odds.iter_mut().zip(offsets).zip(&model.class_proportions)
            {
                *odds = (proportion + offset - largest).exp();
            }
            let total: f64 = odds.iter().sum();
            odds.iter_mut().for_each(|odds| *odds /= total);
        }))
    }

    /// The mean of [`PlsModel::importance`] over the classes.
    fn importance(&self, model: &PlsModel) -> Result<Vec<f64>, EvaluateError> {
        Ok(model.importance.rows().map(summary::mean).collect())
    }
}

/// The leading right singular vector.
fn leading_direction(cross: &Matrix) -> Result<Vec<f64>, EvaluateError> {
    let svd = cross.view().thin_svd().map_err(|_| EvaluateError::NoConvergence)?;
    let sign = summary::dominant_sign(svd.V().col(0).iter().copied());
    Ok(svd.V().col(0).iter().map(|value| sign * value).collect())
}

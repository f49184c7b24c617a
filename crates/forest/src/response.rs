use ratiomics_core::{Matrix, Partition, summary};

use crate::ForestError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Probability,
    Classification,
    Regression,
}

/// What a forest is to predict.
///
/// Classes become indicator columns. The Gini impurity is their variance, so one rule splits for
/// every kind of response.
#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    pub(crate) kind: Kind,
    /// One row for each class or number, or a single one for the second of two classes.
    pub(crate) targets: Matrix,
    /// For two classes, the target as whole numbers.
    pub(crate) cases: Vec<u32>,
    /// The median of the targets, and their range about it.
    origin: f64,
    pub(crate) unit: f64,
}

impl Response {
    fn new(kind: Kind, targets: Matrix) -> Self {
        let origin = summary::median(targets.values().iter().copied());
        let unit =
            targets.values().iter().map(|value| (value - origin).abs()).fold(1e-150, f64::max);
        let cases = targets.values().iter().map(|&value| u32::from(value > 0.0)).collect();
        Self { kind, targets, cases, origin, unit }
    }

    /// A target in single precision, which is enough to choose a cut, whatever its origin and scale.
    #[inline(always)]
    pub(crate) fn to_rough(&self, value: f64) -> f32 {
        ((value - self.origin) / self.unit) as f32
    }

    /// The probability of each class. The error is the Brier score, and half of it for two classes.
    pub fn probability(classes: &Partition) -> Self {
        let first = usize::from(classes.level_count() <= 2);
        let indicator =
            |row, sample: usize| f64::from(classes.codes()[sample] as usize == first + row);
        let rows = classes.level_count().max(2) - first;
        Self::new(Kind::Probability, Matrix::from_fn(rows, classes.sample_count(), indicator))
    }

    /// The class, by the trees' votes. The error is the proportion misclassified.
    pub fn classification(classes: &Partition) -> Self {
        Self { kind: Kind::Classification, ..Self::probability(classes) }
    }

    /// A number. The error is the mean squared error.
    pub fn regression(values: &[f64]) -> Result<Self, ForestError> {
        Self::multivariate(&Matrix::new(values.len(), 1, values.to_vec())?)
    }

    /// Several numbers, with one row for each sample. The error is the sum of their mean squared errors.
    pub fn multivariate(values: &Matrix) -> Result<Self, ForestError> {
        values.check_finite()?;
        Ok(Self::new(Kind::Regression, values.transposed()))
    }

    pub(crate) fn sample_count(&self) -> usize {
        self.targets.column_count()
    }

    /// The number of values in a prediction.
    pub(crate) fn width(&self) -> usize {
        self.targets.row_count()
    }

    pub(crate) fn is_binary(&self) -> bool {
        self.kind != Kind::Regression && self.width() == 1
    }

    pub(crate) fn default_leaf_size(&self) -> usize {
        match self.kind {
            Kind::Probability => 10,
            Kind::Classification => 1,
            Kind::Regression => 5,
        }
    }

    /// Turns class proportions into a vote, divided among ties. Leaves any other prediction as it is.
    pub(crate) fn decide(&self, prediction: &mut [f64]) {
        if self.kind != Kind::Classification {
            return;
        }
        let unlisted = if self.is_binary() { 1.0 - prediction[0] } else { f64::MIN };
        let top = prediction.iter().copied().fold(unlisted, f64::max) - 1e-12;
        let winners =
            prediction.iter().chain([&unlisted]).filter(|&&proportion| proportion >= top).count();
        prediction
            .iter_mut()
            .for_each(|proportion| *proportion = f64::from(*proportion >= top) / winners as f64);
    }

    /// The error of a decided prediction for one sample.
    pub(crate) fn loss(&self, sample: usize, prediction: &[f64]) -> f64 {
        let pairs = self.targets.column(sample).zip(prediction);
        match self.kind {
            Kind::Classification if self.is_binary() => {
                pairs.map(|(y, vote)| (y - vote).abs()).sum()
            }
            Kind::Classification => 1.0 - pairs.map(|(y, vote)| y * vote).sum::<f64>(),
            Kind::Probability | Kind::Regression => {
                pairs.map(|(y, value)| (y - value).powi(2)).sum()
            }
        }
    }

    /// The mean error of a decided prediction over all samples, given the targets' moments.
    pub(crate) fn blind_loss(&self, prediction: &[f64], moments: &[(f64, f64)]) -> f64 {
        let pairs = moments.iter().zip(prediction);
        match self.kind {
            Kind::Classification if self.is_binary() => {
                pairs.map(|((y, _), vote)| y + vote - 2.0 * y * vote).sum()
            }
            Kind::Classification => 1.0 - pairs.map(|((y, _), vote)| y * vote).sum::<f64>(),
            _ => pairs.map(|((mean, variance), value)| variance + (mean - value).powi(2)).sum(),
        }
    }
}

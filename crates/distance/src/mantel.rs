use ratiomics_core::{DataError, Relabelling, Statistic, pairs, summary};

use crate::{DistanceError, DistanceMatrix};

/// Mantel's correlation between two sets of distances among the same samples, as a [`Statistic`].
/// Its design should tell all samples apart. For Spearman's, pass [`DistanceMatrix::ranked`].
#[derive(Clone, Debug)]
pub struct Mantel {
    fixed: Vec<f64>,
    moved: DistanceMatrix,
}

impl Mantel {
    /// The samples of `moved` are the ones relabelled.
    pub fn new(fixed: &DistanceMatrix, moved: DistanceMatrix) -> Result<Self, DistanceError> {
        DataError::check_shape("samples", fixed.sample_count(), moved.sample_count())?;
        Ok(Self { fixed: fixed.condensed().to_vec(), moved })
    }
}

impl Statistic for Mantel {
    type Scratch = Vec<f64>;

    fn sample_count(&self) -> usize {
        self.moved.sample_count()
    }

    fn evaluate(&self, batch: &[Relabelling], moved: &mut Vec<f64>, values: &mut [f64]) {
        for (value, Relabelling { sources, .. }) in values.iter_mut().zip(batch) {
            moved.clear();
            moved.extend(
                pairs::all(sources.len())
                    .map(|(i, k)| self.moved.get(sources[i] as usize, sources[k] as usize)),
            );
            *value = summary::correlation(&self.fixed, moved);
        }
    }
}

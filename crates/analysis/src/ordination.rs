use ratiomics_core::{Matrix, Variable};
use ratiomics_distance::LeadingAxes;
use ratiomics_omnibus::Distance;

use crate::Table;

/// The first principal coordinates of some samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Ordination {
    /// The distance between the samples.
    pub distance: Distance,
    /// Their IDs.
    pub samples: Vec<String>,
    /// A row for each sample, and a column for each axis.
    pub coordinates: Matrix,
    /// The proportion of the variation along each axis.
    pub proportions: Vec<f64>,
    /// The outcome of each sample, if there is one.
    pub outcome: Option<Variable>,
}

impl Ordination {
    pub(crate) fn new(
        distance: Distance,
        samples: &[String],
        axes: LeadingAxes,
        outcome: Option<Variable>,
    ) -> Self {
        let LeadingAxes { coordinates, proportions } = axes;
        Self { distance, samples: samples.to_vec(), coordinates, proportions, outcome }
    }

    pub(crate) fn table(&self) -> Table<'_> {
        let axes = Vec::from_iter((1..=self.proportions.len()).map(|axis| format!("axis{axis}")));
        Table::of_matrix("pcoa", "sample", (&self.samples, &axes), &self.coordinates)
    }
}

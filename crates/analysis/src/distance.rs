//! The distances between samples, and their principal coordinates.

use ratiomics_dataset::{Dataset, Needs};
use ratiomics_distance::{DistanceMatrix, Kernel};
use ratiomics_omnibus::Distance;
use ratiomics_transform::{Filtered, Prevalence};
use serde::{Deserialize, Serialize};

use crate::request::usable;
use crate::{Context, Dropped, Error, Header, Ordination, Request, Table, Tables};

/// Asks for the distances between all samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DistanceRequest {
    /// The distance.
    pub distance: Distance,
    /// The filter of rare features. By default 0.1 for Aitchison distance, and otherwise none.
    pub min_prevalence: Option<Prevalence>,
    /// A metadata column to go with the principal coordinates.
    pub outcome: Option<String>,
    /// The number of principal coordinates; 10 by default.
    pub axes: usize,
}

impl Default for DistanceRequest {
    fn default() -> Self {
        Self { distance: Distance::default(), min_prevalence: None, outcome: None, axes: 10 }
    }
}

/// The answer to a [`DistanceRequest`]. Its tables are `distances`, `pcoa` and `dropped`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DistanceResult {
    /// The versions.
    #[serde(flatten)]
    pub header: Header,
    /// The distance.
    pub distance: Distance,
    /// The number of samples.
    pub samples: usize,
    /// The number of features that passed the filter.
    pub features: usize,
    /// What was left out.
    #[serde(flatten)]
    pub dropped: Dropped,
    /// The proportion of the variation along each principal coordinate.
    #[serde(rename = "axis_shares", skip_serializing_if = "Option::is_none")]
    pub axis_proportions: Option<Vec<f64>>,
    /// The samples' IDs, and the distances between them.
    #[serde(skip)]
    pub distances: Option<(Vec<String>, DistanceMatrix)>,
    /// The principal coordinates.
    #[serde(skip)]
    pub ordination: Option<Ordination>,
}

impl Request for DistanceRequest {
    type Output = DistanceResult;

    fn needs(&self) -> Needs {
        let min_prevalence = self.min_prevalence.unwrap_or(self.distance.prevalence());
        Needs { columns: Vec::from_iter(self.outcome.clone()), min_prevalence }
    }

    fn run(&self, data: &Dataset, context: &Context) -> Result<DistanceResult, Error> {
        let (data, mut dropped) = usable(self, data)?;
        let Filtered { table, samples: kept, .. } =
            dropped.filter(&data.table, self.needs().min_prevalence)?;
        let variable = |column| data.require_metadata()?.variable(column, None);
        let outcome = self.outcome.as_deref().map(variable).transpose()?;

        let (distance, shape, has_axes) = (self.distance, table.shape(), self.axes > 0);
        let memory = distance.memory_estimate(shape).with_distances(shape.0, has_axes.into());
        memory.check(context.memory, shape)?;
        let distances =
            context.step("Distances", || Ok(distance.matrix(&table, data.tree.as_ref())?))?;
        let ordinate = || {
            let axes = Kernel::of_distances(distances.clone()).leading_axes(self.axes)?;
            let outcome = outcome.map(|outcome| outcome.select(&kept));
            Ok(Ordination::new(distance, table.samples(), axes, outcome))
        };
        let ordination = has_axes.then(|| context.step("Ordination", ordinate)).transpose()?;
        Ok(DistanceResult {
            header: Header::new("distance"),
            distance,
            samples: shape.0,
            features: shape.1,
            dropped,
            axis_proportions: ordination.as_ref().map(|ordination| ordination.proportions.clone()),
            distances: Some((table.samples().to_vec(), distances)),
            ordination,
        })
    }
}

impl Tables for DistanceResult {
    fn tables(&self) -> Vec<Table<'_>> {
        let square = self.distances.iter().map(|(ids, distances)| {
            // scikit-bio and QIIME 2 need the corner cell to be empty.
            let table = Table::of("distances", ids).text("", |id| id.as_str());
            table.grid(ids, |one, other| distances.get(one, other)).into()
        });
        square
            .chain(self.ordination.iter().map(Ordination::table))
            .chain([self.dropped.table()])
            .collect()
    }
}

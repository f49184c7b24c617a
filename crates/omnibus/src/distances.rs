//! The distances that a study can be tested on.

use std::collections::HashMap;

use ratiomics_core::{CountTable, Matrix, pairs};
use ratiomics_distance::{DistanceError, DistanceMatrix, Kernel, Ordination, UniFrac};
use ratiomics_phylo::Tree;
use ratiomics_transform::{Prevalence, ZeroReplacement, closure};

use crate::AnalysisError;

ratiomics_core::choice! {
    /// A distance between samples.
    pub enum Distance {
        /// Euclidean on centred log-ratios, after multiplicative zero replacement.
        Aitchison = "aitchison",
        /// Bray–Curtis on proportions.
        Bray = "bray",
        /// Jaccard on presence.
        Jaccard = "jaccard",
        /// Unweighted UniFrac.
        UniFrac = "unifrac",
        /// Normalised weighted UniFrac.
        WeightedUniFrac = "weighted-unifrac",
        /// Generalised UniFrac with α = 0.5.
        GeneralizedUniFrac = "generalized-unifrac",
        /// The table already holds distances: it has a feature for each sample, with the same ID.
        Given = "given",
    }
}

impl Distance {
    /// The filter that it needs. Only log-ratios suffer from rare features.
    pub fn prevalence(self) -> Prevalence {
        if self == Self::Aitchison { Prevalence::TENTH } else { Prevalence::ANY }
    }

    /// The distances between the samples of a table that has been filtered.
    pub fn matrix(
        self,
        table: &CountTable,
        tree: Option<&Tree>,
    ) -> Result<DistanceMatrix, AnalysisError> {
        let unifrac = |kind| {
            DistanceMatrix::unifrac(table, tree.ok_or(DistanceError::NeedsTree("UniFrac"))?, kind)
        };
        Ok(match self {
            Self::Aitchison => DistanceMatrix::euclidean(&clr(table)?),
            Self::Bray => DistanceMatrix::bray_curtis(&closure(table)?),
            Self::Jaccard => DistanceMatrix::jaccard(table.values()),
            Self::UniFrac => unifrac(UniFrac::Unweighted),
            Self::WeightedUniFrac => unifrac(UniFrac::Weighted),
            Self::GeneralizedUniFrac => unifrac(UniFrac::Generalized(0.5)),
            Self::Given => return given(table),
        }?)
    }

    /// The same distances in the form that PERMANOVA and ordination work on.
    pub fn kernel(self, table: &CountTable, tree: Option<&Tree>) -> Result<Kernel, AnalysisError> {
        Ok(if self == Self::Aitchison {
            Kernel::of_points(&clr(table)?)?
        } else {
            Kernel::of_distances(self.matrix(table, tree)?)
        })
    }

    pub(crate) fn ordination(
        self,
        table: &CountTable,
        tree: Option<&Tree>,
    ) -> Result<Ordination, AnalysisError> {
        if self == Self::Aitchison && table.features().len() < table.samples().len() {
            return Ok(Ordination::of_points(clr(table)?));
        }
        Ok(Ordination::principal(&self.matrix(table, tree)?)?)
    }
}

fn clr(table: &CountTable) -> Result<Matrix, AnalysisError> {
    if table.features().len() < 2 {
        return Err(AnalysisError::NoRatio);
    }
    Ok(ZeroReplacement::Multiplicative.apply(table)?.clr())
}

fn given(table: &CountTable) -> Result<DistanceMatrix, AnalysisError> {
    let (ids, position): (_, HashMap<_, _>) =
        (table.samples(), table.features().iter().zip(0..).collect());
    let columns = ids
        .iter()
        .map(|id| position.get(id).copied().ok_or_else(|| AnalysisError::NotSquare(id.clone())));
    let columns: Vec<usize> = columns.collect::<Result<_, _>>()?;
    let get = |i: usize, k: usize| table.values()[(i, columns[k])];
    let slack = 1e-6 * table.values().values().iter().copied().fold(0.0, f64::max);
    let flawed = (0..ids.len()).map(|i| (i, i)).find(|&(i, _)| get(i, i) > slack);
    match flawed
        .or_else(|| pairs::all(ids.len()).find(|&(i, k)| (get(i, k) - get(k, i)).abs() > slack))
    {
        Some((i, k)) => Err(AnalysisError::NotDistances(ids[i].clone(), ids[k].clone())),
        None => Ok(DistanceMatrix::new(
            ids.len(),
            pairs::all(ids.len()).map(|(i, k)| get(i, k).midpoint(get(k, i))).collect(),
        )?),
    }
}

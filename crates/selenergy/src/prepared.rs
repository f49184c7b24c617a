use ratiomics_core::{CountTable, DataError, Partition, summary};
use ratiomics_distance::{CombinedObjective, EnergyObjective};
use ratiomics_select::{Dcv, ForwardSearch, ScoredRatio, Selection, maximum_spanning_tree};
use ratiomics_transform::{Composition, ZeroReplacement};

use crate::{Arm, SelEnergyError};

/// The search starts from three independent ratios.
const FEWEST_FEATURES: usize = 4;

/// Everything about a table that does not depend on its labels.
#[derive(Clone, Debug)]
pub struct Prepared {
    features: Vec<String>,
    samples: usize,
    dcv: Dcv,
}

impl Prepared {
    /// Replaces the zeros of a table whose rare features have been filtered out.
    ///
    /// The features are put in the order of their IDs, which then settles ties between ratios, so
    /// that the order of the table changes nothing.
    pub fn new(table: &CountTable) -> Result<Self, SelEnergyError> {
        let (composition, features) = Self::composition(table)?;
        Self::from_composition(&composition, &features)
    }

    /// The first step of [`Prepared::new`]: the features in the order of their IDs, and those IDs.
    pub fn composition(table: &CountTable) -> Result<(Composition, Vec<String>), SelEnergyError> {
        let mut order = Vec::from_iter(0..table.features().len());
        order.sort_by_key(|&feature| &table.features()[feature]);
        let table = table.select_features(&order)?;
        Ok((ZeroReplacement::Multiplicative.apply(&table)?, table.features().to_vec()))
    }

    /// Takes a composition as it is, with one name for each feature.
    pub fn from_composition(
        composition: &Composition,
        features: &[String],
    ) -> Result<Self, SelEnergyError> {
        DataError::check_shape("feature names", composition.feature_count(), features.len())?;
        if features.len() < FEWEST_FEATURES {
            return Err(SelEnergyError::TooFewFeatures(features.len()));
        }
        let dcv = Dcv::new(composition)?;
        if !dcv.has_varying_ratio() {
            return Err(SelEnergyError::NoVariation);
        }
        Ok(Self { features: features.to_vec(), samples: composition.sample_count(), dcv })
    }

    /// The features that a [`ScoredRatio`] counts in.
    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.samples
    }

    /// The scorer of all log-ratios.
    pub fn dcv(&self) -> &Dcv {
        &self.dcv
    }

    /// The best-scoring ratios that connect all features without a cycle, best first.
    pub fn spanning_tree(&self, groups: &Partition) -> Result<Vec<ScoredRatio>, SelEnergyError> {
        Ok(maximum_spanning_tree(self.features.len(), &self.dcv.scores(groups)?)?)
    }

    /// The values of a log-ratio, centred and scaled to a standard deviation of 1.
    pub fn standardised(&self, ratio: &ScoredRatio) -> Vec<f64> {
        let mut values = self.dcv.log_ratio(ratio.numerator, ratio.denominator);
        summary::standardise(&mut values);
        values
    }

    /// Searches `ratios`, in order, for those that raise one arm's statistic.
    pub fn search(
        &self,
        ratios: &[ScoredRatio],
        groups: &Partition,
        arm: Arm,
        search: &ForwardSearch,
    ) -> Result<Selection, SelEnergyError> {
        self.check(groups)?;
        let columns = ratios.iter().map(|ratio| self.standardised(ratio));
        Ok(match arm {
            Arm::Energy => search.run(&mut EnergyObjective::new(groups), columns),
            Arm::Combined => search.run(&mut CombinedObjective::new(groups), columns),
        })
    }

    pub(crate) fn check(&self, groups: &Partition) -> Result<(), DataError> {
        DataError::check_shape("group labels", self.samples, groups.sample_count())
    }
}

//! SelEnergyPerm under the design of a study.

use ratiomics_core::{CountTable, Groups, Matrix};
use ratiomics_permute::{Exchangeable, NullDistribution, NullHypothesis, Plan, Pooled, Subset};
use ratiomics_selenergy::{Options, Prepared, SelEnergyError, SelEnergyResult, SelEnergyStatistic};
use ratiomics_transform::Composition;

use crate::Preparation;

/// The log-ratios of a table, without what the covariates, strata and subjects explain of them.
pub(crate) struct LogRatios<'a> {
    preparation: &'a Preparation,
    groups: Groups,
    /// All samples, from which the signature is selected.
    pub whole: Prepared,
    /// What is compared, with its own log-ratios unless those are the whole's.
    subsets: Vec<(Subset, Option<Prepared>)>,
}

impl<'a> LogRatios<'a> {
    pub fn new(
        preparation: &'a Preparation,
        table: &CountTable,
        groups: Groups,
    ) -> Result<Self, SelEnergyError> {
        let (hypothesis, (composition, features)) =
            (&preparation.hypothesis, Prepared::composition(table)?);
        let prepare =
            |clr: Matrix| Prepared::from_composition(&Composition::from_clr(&clr)?, &features);
        let whole = match hypothesis {
            NullHypothesis::Exchangeable(..) => Prepared::from_composition(&composition, &features),
            _ => prepare(hypothesis.adjust(composition.clr())?),
        }?;
        let own = |subset: Subset| {
            if subset.periods.part_count() == whole.sample_count() {
                return Ok((subset, None));
            }
            // A period that is scattered in time varies more than a compact one, which would pass
            // for a difference in dispersion. So each sample stands for the mean of its period.
            let means = subset.periods.mean_rows(&composition.clr().select_rows(&subset.samples));
            let periods = Vec::from_iter(subset.periods.parts().iter().map(|&one| one as usize));
            let prepared = prepare(subset.blocks.align(means.select_rows(&periods)))?;
            Ok((subset, Some(prepared)))
        };
        let subsets = hypothesis.subsets(&groups)?.into_iter().map(own);
        let subsets = subsets.collect::<Result<_, SelEnergyError>>()?;
        Ok(Self { preparation, groups, whole, subsets })
    }

    pub fn statistic(
        &self,
        options: &Options,
    ) -> Result<Pooled<'_, SelEnergyStatistic<'_>>, SelEnergyError> {
        let statistics = self.subsets.iter().map(|(subset, own)| {
            let prepared = own.as_ref().unwrap_or(&self.whole);
            Ok((subset, SelEnergyStatistic::new(prepared, subset.groups.partition(), options)?))
        });
        let statistics = statistics.collect::<Result<_, SelEnergyError>>()?;
        Ok(Pooled::new(&self.preparation.hypothesis, statistics))
    }

    /// The result with its signature, given the null distribution of [`LogRatios::statistic`].
    pub fn result(
        &self,
        null: NullDistribution,
        options: &Options,
        plan: &Plan,
    ) -> Result<SelEnergyResult, SelEnergyError> {
        let (Preparation { study, hypothesis, .. }, groups) = (self.preparation, &self.groups);
        // The scaled cF permutes labels, which flips are not.
        if let NullHypothesis::Blocked(_) = hypothesis {
            let labels = Exchangeable::new(groups.partition(), study.strata(), study.subjects())?;
            return SelEnergyResult::new(null, &self.whole, groups, &labels, options, plan);
        }
        SelEnergyResult::new(null, &self.whole, groups, hypothesis, options, plan)
    }
}

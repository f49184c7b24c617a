//! SelEnergyPerm under the design of a study.

use ratiomics_core::{CountTable, Groups, Matrix};
use ratiomics_permute::{
    Exchangeable, NullDistribution, NullHypothesis, PermutationTest, Plan, Subset,
};
use ratiomics_selenergy::{Options, Prepared, SelEnergyError, SelEnergyResult, SelEnergyStatistic};
use ratiomics_transform::Composition;

use crate::Preparation;

/// The log-ratios of a table, without what the covariates, strata and subjects explain of them.
pub(crate) struct LogRatios<'a> {
    preparation: &'a Preparation,
    groups: Groups,
    /// All samples, from which the signature is selected.
    pub whole: Prepared,
    /// The log-ratios of each subset, unless those are the whole's.
    subsets: Vec<Option<Prepared>>,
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
        let whole = match hypothesis.is_unadjusted() {
            true => Prepared::from_composition(&composition, &features),
            false => prepare(hypothesis.adjust(composition.clr())?),
        }?;
        let own = |subset: Subset| {
            if subset.periods.level_count() == whole.sample_count() {
                return Ok(None);
            }
            // A period that is scattered in time varies more than a compact one, which would pass
            // for a difference in dispersion. So each sample stands for the mean of its period.
            let means = subset.periods.mean_rows(&composition.clr().select_rows(&subset.samples));
            let periods = Vec::from_iter(subset.periods.codes().iter().map(|&one| one as usize));
            let prepared = prepare(subset.blocks.align(means.select_rows(&periods)))?;
            Ok(Some(prepared))
        };
        let subsets = hypothesis.subsets()?.into_iter().map(own);
        let subsets = subsets.collect::<Result<_, SelEnergyError>>()?;
        Ok(Self { preparation, groups, whole, subsets })
    }

    pub fn test(&self, options: &Options) -> Result<PermutationTest<'_>, SelEnergyError> {
        let mut subsets = self.subsets.iter();
        self.preparation.hypothesis.test_groups(|_| {
            let prepared = subsets.next().and_then(Option::as_ref).unwrap_or(&self.whole);
            Ok(SelEnergyStatistic::new(prepared, options))
        })
    }

    /// The result with its signature, given the null distribution of [`LogRatios::test`].
    pub fn result(
        &self,
        null: NullDistribution,
        options: &Options,
        plan: &Plan,
    ) -> Result<SelEnergyResult, SelEnergyError> {
        let (Preparation { study, hypothesis, .. }, groups) = (self.preparation, &self.groups);
        // The scaled cF needs the groups of all samples, which sign flips do not give.
        if hypothesis.subjects().varying > 0 {
            let design = Exchangeable::new(groups.partition(), study.strata(), study.subjects())?;
            let permuted = NullHypothesis::of_groups(groups, design)?;
            return SelEnergyResult::new(null, &self.whole, &permuted, options, plan);
        }
        SelEnergyResult::new(null, &self.whole, hypothesis, options, plan)
    }
}

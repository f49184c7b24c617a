use ratiomics_core::{Groups, Silent};
use ratiomics_permute::{
    Exchangeable, NullDistribution, NullHypothesis, PValue, PermuteError, Plan,
};

use crate::{
    Arm, Options, Prepared, SelEnergyError, SelEnergyStatistic, Signature, scaled_combined_f,
};

/// One arm on the observed labels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArmResult {
    /// Which arm.
    pub arm: Arm,
    /// Its F on the ratios that it selected.
    pub statistic: f64,
    /// Its p-value, had it been the only arm.
    pub p_value: PValue,
}

/// What SelEnergyPerm found.
#[derive(Clone, Debug)]
pub struct SelEnergyResult {
    /// The p-value for "the groups do not differ", over all arms that were run.
    pub p_value: PValue,
    /// The arm with the largest weight / p-value, which the signature comes from.
    pub reported: ArmResult,
    /// Every arm that was run.
    pub arms: Vec<ArmResult>,
    /// The log-ratios that the reported arm selected. There are always some, even in pure noise.
    pub signature: Signature,
    /// See [`scaled_combined_f`].
    pub scaled_combined_f: Option<f64>,
    /// The statistic under each permutation, with one column for each of `arms`.
    pub null: NullDistribution,
    /// Those columns combined into the one that `p_value` comes from.
    pub combined: NullDistribution,
}

/// Tests whether the groups differ. The design must have been made from them.
///
/// Both arms run on every permutation and are then combined. The original instead picks one arm by
/// a test on the observed labels alone, which doubles its false positives.
pub fn test(
    prepared: &Prepared,
    groups: &Groups,
    design: &Exchangeable,
    options: &Options,
    plan: &Plan,
) -> Result<SelEnergyResult, SelEnergyError> {
    let hypothesis = NullHypothesis::of_groups(groups, design.clone())?;
    let null = design.test_groups(SelEnergyStatistic::new(prepared, options))?.run(plan)?;
    SelEnergyResult::new(null, prepared, &hypothesis, options, plan)
}

impl SelEnergyResult {
    /// The second half of [`test()`], given the null distribution of its [`SelEnergyStatistic`].
    pub fn new(
        null: NullDistribution,
        prepared: &Prepared,
        hypothesis: &NullHypothesis,
        options: &Options,
        plan: &Plan,
    ) -> Result<Self, SelEnergyError> {
        let groups = &hypothesis.groups().ok_or(PermuteError::NeedsGroups)?;
        let partition = groups.partition();
        let combined = null.combine(&options.weights())?;

        let arms = Vec::from_iter(options.arms().iter().enumerate().map(|(column, &arm)| {
            ArmResult { arm, statistic: null.observed(column), p_value: null.p_value(column) }
        }));
        let contribution = |result: ArmResult| result.arm.weight() / result.p_value.get();
        let stronger =
            |best, &next| if contribution(next) > contribution(best) { next } else { best };
        let reported = arms.iter().fold(arms[0], stronger);

        let tree = prepared.spanning_tree(partition)?;
        let selection = prepared.search(&tree, partition, reported.arm, &options.search)?;
        let ratios = Vec::from_iter(selection.kept.iter().map(|&rank| tree[rank]));
        let quietly = Plan { progress: &Silent, ..*plan };
        Ok(Self {
            p_value: combined.p_value(0),
            combined,
            reported,
            arms,
            signature: Signature::new(prepared, &ratios, groups)?,
            scaled_combined_f: scaled_combined_f(prepared, &ratios, hypothesis, &quietly)?,
            null,
        })
    }
}

//! The guard against mistaking sequencing depth for biology.
//!
//! A sample with fewer reads has more zeros, so a group that was merely sequenced less deeply
//! differs from the others in a way that every test can see.

use std::borrow::Cow;
use std::num::NonZeroU64;

use ratiomics_core::{CountTable, Outcome, Partition, Seed, Variable, summary};
use ratiomics_permute::{NullHypothesis, Terms};
use ratiomics_transform::{
    Scale, TransformError, censor, check_no_pseudo_count, detection_limits, matched_depths, rarefy,
    rarefy_each, whole_reads,
};
use serde::{Deserialize, Serialize};

use crate::rank_test::{LEVEL, rank_test};
use crate::{AnalysisError, Study};

/// A continuous outcome is cut into bins of at least this many samples for matching depths.
const SMALLEST_BIN: usize = 8;
const MOST_BINS: usize = 10;
/// A profile is censored at this multiple of a high detection limit. Near the limit itself, deep
/// samples still show a feature more often than shallow ones.
const CENSORING_MARGIN: f64 = 6.0;
const HIGH_QUANTILE: f64 = 0.9;

/// What to do about unequal sequencing depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rarefy {
    /// If depth is associated with the outcome, rarefies the groups to matching depths, or censors
    /// a profile at a detection limit that all samples share.
    #[default]
    Auto,
    /// Checks depth, but leaves the counts as they are.
    Never,
    /// Rarefies every sample to this many reads, and drops those that have fewer.
    #[serde(untagged)]
    To(NonZeroU64),
}

/// What was done about sequencing depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DepthAction {
    /// The counts were left as they are.
    None,
    /// The groups were rarefied to matching depth quantiles.
    Matched,
    /// Every sample was rarefied to this many reads.
    Rarefied(NonZeroU64),
    /// Every relative abundance below this one was set to zero.
    Censored(f64),
}

/// The outcome of checking sequencing depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthCheck {
    /// The p-value of a rank test of depth against the outcome, under the study's design. A profile's
    /// detection limit stands for its depth, so there is none for a profile without zeros.
    pub p_value: Option<f64>,
    /// What was done.
    pub action: DepthAction,
    /// The proportion of all reads that remained.
    pub reads_kept: f64,
}

impl DepthCheck {
    pub(crate) const NOT_MADE: Self =
        Self { p_value: None, action: DepthAction::None, reads_kept: 1.0 };
    /// Whether depth was found to be associated with the outcome.
    pub fn is_confounded(&self) -> bool {
        self.p_value.is_some_and(|p| p < LEVEL)
    }
}

impl Study {
    /// The study in the order of its IDs, with its depth checked and the `rule` applied. [`crate::run`]
    /// does this itself.
    pub fn guarded(&self, rule: Rarefy, seed: Seed) -> Result<(Self, DepthCheck), AnalysisError> {
        guard(self.sorted()?, rule, seed)
    }
}

/// Checks depth against the outcome, and applies the `rule`.
pub(crate) fn guard(
    study: Study,
    rule: Rarefy,
    seed: Seed,
) -> Result<(Study, DepthCheck), AnalysisError> {
    let comparisons = comparisons(&study)?;
    let given = study.whole_table()?;
    let scale = Scale::of(&given)?;
    let table = match &scale {
        // A number of reads that the user asks for is in the unit of their own counts.
        Scale::RescaledCounts(_) if matches!(rule, Rarefy::To(_)) && given.holds_counts() => &given,
        Scale::RescaledCounts(counts) => counts,
        _ => &*given,
    };
    // Rare features have zeros, so nothing was added to a table that has lost some.
    if rule != Rarefy::Never && given.shape() == study.table().shape() {
        check_no_pseudo_count(table)?;
    }
    let (mut guarded, mut found) = (Cow::Borrowed(table), DepthCheck::NOT_MADE);
    let thinning = seed.purpose("thinning");
    for (hypothesis, variables) in &comparisons {
        let scale = if found.action == DepthAction::Matched { &Scale::Counts } else { &scale };
        let (p_value, limits) = check(&guarded, scale, hypothesis, seed)?;
        found.p_value = found.p_value.into_iter().chain(p_value).reduce(f64::min);
        if rule != Rarefy::Auto || p_value.is_none_or(|p| p >= LEVEL) {
            continue;
        }
        let limit = limits.map(|limits| {
            CENSORING_MARGIN * summary::quantile(&summary::sorted(limits), HIGH_QUANTILE)
        });
        found.action = limit.map_or(DepthAction::Matched, DepthAction::Censored);
        guarded = Cow::Owned(match limit {
            Some(limit) => censor(&guarded, limit)?,
            None => matched(&guarded, variables, &hypothesis.blocks(), thinning)?,
        });
    }
    let mut samples = Vec::from_iter(0..table.samples().len());
    if let Rarefy::To(depth) = rule {
        let rarefied;
        (rarefied, samples) = rarefy(table, depth.get(), thinning)?;
        (guarded, found.action) = (Cow::Owned(rarefied), DepthAction::Rarefied(depth));
    }
    if std::ptr::eq(&*guarded, study.table()) {
        return Ok((study, found));
    }
    let total = |table: &CountTable| table.depths().iter().sum::<f64>();
    let check = DepthCheck { reads_kept: total(&guarded) / total(table), ..found };
    let listed = study.listed(guarded.into_owned())?;
    Ok((study.narrowed(listed, &samples, "with too few reads")?, check))
}

/// Each hypothesis that depth is checked under, with the variables whose depths are to match.
///
/// The variables of an interaction come first by themselves. Any effect of one shows less where the
/// other has made the samples shallow, which would pass for an interaction.
fn comparisons(study: &Study) -> Result<Vec<(NullHypothesis, Vec<Variable>)>, AnalysisError> {
    let hypothesis = study.hypothesis(Terms::Linear)?;
    let Some(interaction) = study.interaction() else {
        let outcome = hypothesis.outcome().variable().clone();
        return Ok(vec![(hypothesis, vec![outcome])]);
    };
    let variables = Vec::from_iter(interaction.iter().map(|(_, variable)| variable.clone()));
    let alone = |variable: &Variable| {
        let hypothesis = NullHypothesis::new(
            &Outcome::new(variable.clone()).ok()?,
            study.strata(),
            study.subjects(),
        );
        Some((hypothesis.ok()?, vec![variable.clone()]))
    };
    Ok(variables.iter().filter_map(alone).chain([(hypothesis, variables.clone())]).collect())
}

/// The p-value of depth against the outcome, and the detection limits if it is theirs.
fn check(
    table: &CountTable,
    scale: &Scale,
    hypothesis: &NullHypothesis,
    seed: Seed,
) -> Result<(Option<f64>, Option<Vec<f64>>), AnalysisError> {
    let of_totals = (*scale != Scale::Profile)
        .then(|| rank_test(hypothesis, &table.depths(), seed))
        .transpose()?;
    // Fractions with unequal totals may also be a profile that has lost some of its features.
    let is_settled = match scale {
        Scale::Counts | Scale::RescaledCounts(_) => true,
        Scale::EstimatedCounts | Scale::Profile => of_totals.is_some_and(|p| p < LEVEL),
    };
    let limits = if is_settled { None } else { detection_limits(table)? };
    let of_limits =
        limits.as_ref().map(|limits| rank_test(hypothesis, limits, seed)).transpose()?;
    Ok(match of_limits {
        Some(p) if p < LEVEL || of_totals.is_none() => (of_limits, limits),
        _ => (of_totals, None),
    })
}

/// Rarefies the groups of each block to matching depth quantiles. Those of several `variables` are crossed.
fn matched(
    table: &CountTable,
    variables: &[Variable],
    blocks: &Partition,
    seed: Seed,
) -> Result<CountTable, TransformError> {
    let reads = whole_reads(table, seed)?;
    let (depths, mut targets) = (reads.depths(), vec![0; blocks.sample_count()]);
    for members in blocks.members() {
        let own = Vec::from_iter(members.iter().map(|&sample| depths[sample]));
        let groups = Vec::from_iter(
            variables.iter().map(|variable| depth_groups(&variable.select(&members))),
        );
        let cell = |member| Vec::from_iter(groups.iter().map(|groups| groups.codes()[member]));
        let matched = matched_depths(&own, &Partition::new((0..members.len()).map(cell)))?;
        // An empty sample of one group must not empty any of the others.
        members.iter().zip(matched).for_each(|(&sample, depth)| targets[sample] = depth.max(1));
    }
    // Denoising leaves no singletons. If rarefying made some, they would give the deep group away.
    let counts = || reads.values().values().iter().copied();
    let least = counts().filter(|&count| count > 0.0).fold(f64::MAX, f64::min);
    let least = if counts().any(|count| count == 0.0) { least } else { 1.0 };
    let rarefied = rarefy_each(&reads, &targets, seed)?.values().clone();
    Ok(reads.with_values(rarefied.map(|count| if count < least { 0.0 } else { count }))?)
}

/// The groups whose depths are to match.
fn depth_groups(outcome: &Variable) -> Partition {
    match outcome {
        Variable::Categorical(factor) => factor.partition().clone(),
        Variable::Continuous(values) => {
            let bins = (values.len() / SMALLEST_BIN).clamp(2, MOST_BINS) as f64;
            let bin = |rank: f64| ((rank - 0.5) / values.len() as f64 * bins) as usize;
            Partition::new(summary::ranks(values).into_iter().map(bin))
        }
    }
}

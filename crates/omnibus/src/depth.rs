//! The guard against mistaking sequencing depth for biology.
//!
//! A sample with fewer reads has more zeros, so a group that was merely sequenced less deeply
//! differs from the others in a way that every test can see.

use std::num::NonZeroU64;

use ratiomics_core::{Partition, Relabelling, Seed, Variable, summary};
use ratiomics_permute::{NullOutcome, PermuteError, Plan, Terms, from_fn, null_distribution};
use ratiomics_transform::{matched_depths, rarefy, recover_counts, thin};

use crate::{AnalysisError, Study};

/// Depth counts as tied to the outcome below this p-value.
const LEVEL: f64 = 0.05;
const PERMUTATIONS: usize = 1999;
/// Most studies are far from the level, which these few show.
const FIRST_PERMUTATIONS: usize = 99;
/// A continuous outcome is cut into bins of at least this many samples for matching depths.
const SMALLEST_BIN: usize = 8;
const MOST_BINS: usize = 10;

/// What to do about unequal sequencing depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rarefy {
    /// If depth is tied to the outcome, thins the groups to matching depths.
    #[default]
    Auto,
    /// Checks depth, but leaves the counts as they are.
    Never,
    /// Thins every sample to this many reads, and drops those that have fewer.
    To(NonZeroU64),
}

/// What was done about sequencing depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthAction {
    /// The counts were left as they are.
    None,
    /// The groups were thinned to matching depth quantiles.
    Matched,
    /// Every sample was thinned to this many reads.
    Rarefied(NonZeroU64),
}

/// The outcome of checking sequencing depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthCheck {
    /// The p-value of a rank test of depth against the outcome, under the study's design. There is
    /// none for proportions that do not show which counts they were made from.
    pub p_value: Option<f64>,
    /// What was done.
    pub action: DepthAction,
    /// The share of all reads that remained.
    pub reads_kept: f64,
}

impl DepthCheck {
    pub(crate) const NOT_MADE: Self =
        Self { p_value: None, action: DepthAction::None, reads_kept: 1.0 };
    /// Whether depth was found to be tied to the outcome.
    pub fn is_confounded(&self) -> bool {
        self.p_value.is_some_and(|p| p < LEVEL)
    }
}

pub(crate) fn even_out(
    study: Study,
    rule: Rarefy,
    seed: Seed,
) -> Result<(Study, DepthCheck), AnalysisError> {
    let recovered = (!study.table().holds_counts()).then(|| recover_counts(study.table()));
    let counts = match &recovered {
        None => Some(study.table()),
        Some(recovered) => recovered.as_ref(),
    };
    let (table, depths) =
        (counts.unwrap_or(study.table()), counts.unwrap_or(study.table()).depths());
    let p_value = counts.map(|_| rank_test(&study, &depths, seed)).transpose()?;
    let check = DepthCheck { p_value, ..DepthCheck::NOT_MADE };

    let seed = seed.purpose("thinning");
    let (study, action) = match rule {
        Rarefy::Auto if check.is_confounded() => {
            let matched = matched_depths(&depths, &depth_groups(study.outcome().variable()))?;
            // An empty sample of one group must not empty any of the others.
            let matched = Vec::from_iter(matched.into_iter().map(|depth| depth.max(1)));
            let thinned = thin(table, &matched, seed)?;
            (study.with_abundances(thinned), DepthAction::Matched)
        }
        Rarefy::To(depth) => {
            let (table, samples) = rarefy(table, depth.get(), seed)?;
            (study.narrowed(table, &samples, "with too few reads")?, DepthAction::Rarefied(depth))
        }
        Rarefy::Auto | Rarefy::Never => return Ok((study, check)),
    };
    let reads_kept = study.table().depths().iter().sum::<f64>() / depths.iter().sum::<f64>();
    Ok((study, DepthCheck { action, reads_kept, ..check }))
}

/// Kruskal–Wallis or Spearman, by permutation: tables of either would ignore the design.
fn rank_test(study: &Study, depths: &[f64], seed: Seed) -> Result<f64, AnalysisError> {
    // Samples of equal depth leave nothing to test.
    if depths.iter().all(|&depth| depth == depths[0]) {
        return Ok(1.0);
    }
    let middle = (depths.len() + 1) as f64 / 2.0;
    let ranks = Vec::from_iter(summary::ranks(depths).into_iter().map(|rank| rank - middle));
    let hypothesis = match study.hypothesis(Terms::Linear) {
        Err(PermuteError::TooManyGroups(_)) => {
            study.clone().with_covariates(None)?.hypothesis(Terms::Linear)
        }
        other => other,
    }?;
    let association =
        from_fn(depths.len(), |relabelling: &Relabelling| match hypothesis.outcome(relabelling) {
            NullOutcome::Groups(groups) => summary::dot(
                &groups.sums(ranks.iter().copied()),
                &groups.means(ranks.iter().copied()),
            ),
            // Ranking residuals would undo their adjustment.
            NullOutcome::Numbers(residuals) if hypothesis.model().is_some() => {
                summary::dot(&residuals, &ranks).abs()
            }
            NullOutcome::Numbers(values) => summary::dot(&summary::ranks(&values), &ranks).abs(),
        });
    let p_value = |permutations| {
        let plan = Plan { permutations, seed: seed.purpose("depth test"), ..Plan::default() };
        null_distribution(&association, &hypothesis, &plan).map(|null| null.p_value(0).get())
    };
    let rough = p_value(FIRST_PERMUTATIONS)?;
    Ok(if rough > 4.0 * LEVEL { rough } else { p_value(PERMUTATIONS)? })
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

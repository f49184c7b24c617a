//! The steps before a test: the depth check, the filter and the null hypothesis.

use ratiomics_core::{CountTable, Memory, Partition};
use ratiomics_permute::{NullHypothesis, Plan};
use ratiomics_transform::{Prevalence, filter_by_prevalence};

use crate::method::MOST_LOG_RATIO_FEATURES;
use crate::{AnalysisError, Change, DepthCheck, Distance, MemoryEstimate, Method, Rarefy, Study};
use crate::{change, depth};

/// The choices that apply to every method.
#[derive(Clone, Copy, Default)]
pub struct Settings<'a> {
    /// Overrides the method's own filter of rare features.
    pub min_prevalence: Option<Prevalence>,
    /// What to do about unequal sequencing depth.
    pub rarefy: Rarefy,
    /// A study that would need more is refused before it is tested.
    pub memory: Memory,
    /// Permutations, seed and progress.
    pub plan: Plan<'a>,
}

/// A study made ready for one method, with an account of what that took.
#[derive(Clone, Debug)]
pub struct Preparation {
    /// The study as it is tested: sorted by ID, rarefied and filtered.
    pub study: Study,
    /// How its null outcomes are drawn.
    pub hypothesis: NullHypothesis,
    /// The check of sequencing depth.
    pub depth: DepthCheck,
    /// The filter that was applied.
    pub min_prevalence: Prevalence,
    /// Whether that was the method's own.
    pub has_own_filter: bool,
    /// The features that the filter dropped.
    pub rare_features: Vec<String>,
    /// The samples with too few reads for [`Rarefy::To`].
    pub shallow_samples: Vec<String>,
    /// The samples that had none of the remaining features.
    pub emptied_samples: Vec<String>,
    /// For an interaction that is tested on each subject's change, how that was taken. The `study` then
    /// has a row for each subject.
    pub change: Option<Change>,
    /// The number of samples that the filter looked at.
    filtered_samples: usize,
}

impl Preparation {
    /// The steps of [`crate::run`] before the test.
    pub fn new(study: &Study, method: &Method, settings: &Settings) -> Result<Self, AnalysisError> {
        let shape = study.table().shape();
        MemoryEstimate::of_table(shape).check(settings.memory, shape)?;
        let sorted = study.sorted()?;
        // A design that the method refuses should be named as such, before any other step trips on it.
        let blocks = method.hypothesis(&sorted)?.blocks();
        let is_given = matches!(method, Method::Distance(_, Distance::Given));
        // Rarefying would give such a table some noise to test.
        if !is_given {
            check_variation(sorted.table(), &blocks)?;
        }
        let (guarded, depth) = match is_given {
            true => (sorted, DepthCheck::NOT_MADE),
            false => depth::guard(sorted, settings.rarefy, settings.plan.seed)?,
        };
        let (filtered_samples, takes_changes) =
            (guarded.table().samples().len(), method.takes_changes(study));
        let own =
            if takes_changes { Prevalence::TENTH } else { method.prevalence(filtered_samples) };
        let min_prevalence = settings.min_prevalence.unwrap_or(own);
        let tested = if is_given {
            guarded.clone()
        } else {
            let filtered = filter_by_prevalence(guarded.table(), min_prevalence)?;
            guarded.narrowed(filtered.table, &filtered.samples, "that hold only rare features")?
        };
        method.memory_estimate(&tested).check(settings.memory, tested.table().shape())?;
        let rare_features = guarded.table().features_not_in(tested.table());
        let emptied_samples = guarded.table().samples_not_in(tested.table());
        let changes =
            takes_changes.then(|| change::of(&tested, matches!(method, Method::Forest(_))));
        let (tested, change) =
            changes.transpose()?.map_or((tested, None), |(changes, how)| (changes, Some(how)));
        let hypothesis = method.hypothesis(&tested)?;
        // One feature has no proportions to vary, and each method names that as the cause.
        if !is_given && tested.table().features().len() > 1 {
            check_variation(tested.table(), &hypothesis.blocks())?;
        }
        let mut shallow_samples = study.table().samples_not_in(guarded.table());
        shallow_samples.sort_unstable();
        Ok(Self {
            hypothesis,
            has_own_filter: settings.min_prevalence.is_none(),
            depth,
            min_prevalence,
            rare_features,
            shallow_samples,
            emptied_samples,
            change,
            filtered_samples,
            study: tested,
        })
    }

    /// The number of samples in which a feature had to be present.
    pub fn least_occurrences(&self) -> usize {
        self.min_prevalence.of(self.filtered_samples)
    }

    /// The features that the omnibus test takes log-ratios of, chosen without the outcome, if there are at least two
    /// and their ratios vary.
    ///
    /// A sample with none of them is given equal abundances, so that it stays for the other components.
    pub fn log_ratio_table(&self) -> Result<Option<CountTable>, AnalysisError> {
        let table = self.study.table();
        let prevalence = if self.has_own_filter { Prevalence::TENTH } else { self.min_prevalence };
        let (occurrences, needed) = (table.occurrences(), prevalence.of(table.samples().len()));
        let mut features = Vec::from_iter(
            (0..occurrences.len()).filter(|&feature| occurrences[feature] >= needed),
        );
        features.sort_by_key(|&feature| std::cmp::Reverse(occurrences[feature]));
        features.truncate(MOST_LOG_RATIO_FEATURES);
        if features.len() < 2 {
            return Ok(None);
        }
        let common = table.select_features(&features)?;
        let values = common.values().map_rows(features.len(), |values, kept| {
            match values.iter().any(|&value| value > 0.0) {
                true => kept.copy_from_slice(values),
                false => kept.fill(1.0),
            }
        });
        let common = common.with_values(values)?;
        Ok(common.varies_within(&self.hypothesis.blocks()).then_some(common))
    }
}

fn check_variation(table: &CountTable, blocks: &Partition) -> Result<(), AnalysisError> {
    match table.varies_within(blocks) {
        true => Ok(()),
        false => Err(AnalysisError::NoVariation { is_blocked: blocks.level_count() > 1 }),
    }
}

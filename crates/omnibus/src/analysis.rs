use ratiomics_core::{CountTable, Memory, Partition};
use ratiomics_permute::{NullHypothesis, Plan};
use ratiomics_transform::{Prevalence, filter_by_prevalence};

use crate::combined::Components;
use crate::depth;
use crate::{AnalysisError, DepthCheck, Distance, Finding, Footprint, Method, Rarefy, Study};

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
    /// The study as it is tested: sorted by ID, thinned and filtered.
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
}

/// A finding, and how the study was prepared for it.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// What the method found.
    pub finding: Finding,
    /// What was tested.
    pub preparation: Preparation,
}

/// Checks depth, filters, and tests. The order of the samples and features changes no bit.
pub fn run(study: &Study, method: &Method, settings: &Settings) -> Result<Analysis, AnalysisError> {
    let preparation = Preparation::new(study, method, settings)?;
    Ok(Analysis { finding: method.run(&preparation, &settings.plan)?, preparation })
}

/// Whether [`run`] gives p ≤ `level`. For simulations: it stops early where that is exact.
pub fn rejects(
    study: &Study,
    method: &Method,
    settings: &Settings,
    level: f64,
) -> Result<bool, AnalysisError> {
    Preparation::new(study, method, settings)?.rejects(method, &settings.plan, level)
}

/// [`rejects`] for each method. RFtest and SelEnergyPerm share their work with the omnibus test.
pub fn rejects_each(
    study: &Study,
    methods: &[Method],
    settings: &Settings,
    level: f64,
) -> Vec<Result<bool, AnalysisError>> {
    let alone = |method| rejects(study, method, settings, level);
    let together = |omnibus: &Method, forest| {
        let preparation = Preparation::new(study, omnibus, settings)?;
        let components = Components::new(&preparation, forest, &settings.plan)?;
        let mut nulls = components.nulls()?;
        let mut other = |method| {
            let its = Preparation::new(study, method, settings)?;
            let shared = components.share_with(method, &its, &mut nulls, level)?;
            shared.map_or_else(|| its.rejects(method, &settings.plan, level), Ok)
        };
        // The others go first, since the omnibus test can stop sooner on what they evaluated.
        let others = Vec::from_iter(methods.iter().map(|one| (one != omnibus).then(|| other(one))));
        let own = components.rejects(&mut nulls, level);
        Ok(Vec::from_iter(others.into_iter().map(|verdict| verdict.unwrap_or(own.clone()))))
    };
    let shared: Option<Result<_, AnalysisError>> = methods.iter().find_map(|method| match method {
        Method::Omnibus { forest } => Some(together(method, forest)),
        _ => None,
    });
    // Where the omnibus test refuses a study, another method may still take it.
    shared.and_then(Result::ok).unwrap_or_else(|| methods.iter().map(alone).collect())
}

impl Preparation {
    /// The steps of [`run`] before the test.
    pub fn new(study: &Study, method: &Method, settings: &Settings) -> Result<Self, AnalysisError> {
        let shape = study.table().shape();
        Footprint::of_table(shape).check(settings.memory, shape)?;
        let sorted = study.sorted()?;
        // A design that the method refuses should be named as such, before any other step trips on it.
        let blocks = method.hypothesis(&sorted)?.blocks();
        let is_given = matches!(method, Method::Distance(_, Distance::Given));
        // Rarefying would give such a table some noise to test.
        if !is_given {
            check_variation(sorted.table(), &blocks)?;
        }
        let (evened, depth) = match is_given {
            true => (sorted, DepthCheck::NOT_MADE),
            false => depth::guard(sorted, settings.rarefy, settings.plan.seed)?,
        };
        let min_prevalence =
            settings.min_prevalence.unwrap_or(method.prevalence(evened.table().samples().len()));
        let tested = if is_given {
            evened.clone()
        } else {
            let filtered = filter_by_prevalence(evened.table(), min_prevalence)?;
            evened.narrowed(filtered.table, &filtered.samples, "that hold only rare features")?
        };
        method.footprint(&tested).check(settings.memory, tested.table().shape())?;
        let hypothesis = method.hypothesis(&tested)?;
        // One feature has no proportions to vary, and each method names that as the cause.
        if !is_given && tested.table().features().len() > 1 {
            check_variation(tested.table(), &hypothesis.blocks())?;
        }
        let mut shallow_samples = study.table().samples_not_in(evened.table());
        shallow_samples.sort_unstable();
        Ok(Self {
            hypothesis,
            has_own_filter: settings.min_prevalence.is_none(),
            depth,
            min_prevalence,
            rare_features: evened.table().features_not_in(tested.table()),
            shallow_samples,
            emptied_samples: evened.table().samples_not_in(tested.table()),
            study: tested,
        })
    }

    /// The number of samples in which a feature had to be present.
    pub fn least_occurrences(&self) -> usize {
        self.min_prevalence.of(self.study.table().samples().len() + self.emptied_samples.len())
    }

    /// The last step of [`rejects`].
    pub fn rejects(&self, method: &Method, plan: &Plan, level: f64) -> Result<bool, AnalysisError> {
        method.rejects(self, plan, level)
    }
}

fn check_variation(table: &CountTable, blocks: &Partition) -> Result<(), AnalysisError> {
    match table.varies_within(blocks) {
        true => Ok(()),
        false => Err(AnalysisError::NoVariation { is_blocked: blocks.part_count() > 1 }),
    }
}

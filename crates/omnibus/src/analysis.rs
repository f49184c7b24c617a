use ratiomics_permute::{Plan, SubjectCounts};
use ratiomics_transform::{Prevalence, filter_by_prevalence};

use crate::depth::even_out;
use crate::{AnalysisError, DepthCheck, Finding, Method, Rarefy, Study};

/// The choices that apply to every method.
#[derive(Clone, Copy, Default)]
pub struct Settings<'a> {
    /// Overrides the method's own filter of rare features.
    pub min_prevalence: Option<Prevalence>,
    /// What to do about unequal sequencing depth.
    pub rarefy: Rarefy,
    /// Permutations, seed and progress.
    pub plan: Plan<'a>,
}

/// A finding, with an account of how the study was prepared for it.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// What the method found.
    pub finding: Finding,
    /// The study as it was tested: sorted by ID, thinned and filtered.
    pub study: Study,
    /// The check of sequencing depth.
    pub depth: DepthCheck,
    /// How subjects were relabelled, if there are any.
    pub subjects: Option<SubjectCounts>,
    /// The filter that was applied.
    pub min_prevalence: Prevalence,
    /// The features that the filter dropped.
    pub rare_features: Vec<String>,
    /// The samples with too few reads for [`Rarefy::To`].
    pub shallow_samples: Vec<String>,
    /// The samples that had none of the remaining features.
    pub emptied_samples: Vec<String>,
}

/// Checks depth, filters, and tests. The order of the samples and features changes no bit.
pub fn run(study: &Study, method: &Method, settings: &Settings) -> Result<Analysis, AnalysisError> {
    let study = study.sorted()?;
    let (evened, depth) = even_out(study.clone(), settings.rarefy, settings.plan.seed)?;
    let min_prevalence = settings.min_prevalence.unwrap_or(method.prevalence());
    let filtered = filter_by_prevalence(evened.table(), min_prevalence)?;
    let tested =
        evened.narrowed(filtered.table, &filtered.samples, "that hold only rare features")?;

    let design = tested.design()?;
    Ok(Analysis {
        finding: method.run(&tested, &design, &settings.plan)?,
        depth,
        subjects: design.subjects(),
        min_prevalence,
        rare_features: evened.table().features_not_in(tested.table()),
        shallow_samples: study.table().samples_not_in(evened.table()),
        emptied_samples: evened.table().samples_not_in(tested.table()),
        study: tested,
    })
}

//! One test repeated on parts of a study, with the p-values adjusted together.

use std::collections::BTreeMap;

use ratiomics_core::{Factor, Variable, pairs};
use ratiomics_permute::Adjustment;

use crate::{Analysis, AnalysisError, Method, Settings, Study, run};

/// The samples of one level, of two groups, or of two groups within one level.
#[derive(Clone, Debug, PartialEq)]
pub struct Subgroup {
    /// The level of the dividing variable, if there is one.
    pub level: Option<String>,
    /// The two groups, if they are compared in pairs.
    pub groups: Option<[String; 2]>,
    /// The positions of its samples in the study.
    pub samples: Vec<usize>,
}

impl Subgroup {
    /// Such as `week 2: case vs control`.
    pub fn label(&self) -> String {
        let groups = self.groups.as_ref().map(|[one, other]| format!("{one} vs {other}"));
        Vec::from_iter(self.level.clone().into_iter().chain(groups)).join(": ")
    }
}

/// The test of one subgroup.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// What was compared.
    pub subgroup: Subgroup,
    /// The analysis, or why this part cannot have one.
    pub analysis: Result<Analysis, AnalysisError>,
    /// Holm's adjustment of its p-value, over all parts that were tested.
    pub adjusted_p: Option<f64>,
}

/// Divides a study by the levels of `by`, into its pairs of groups, or both.
pub fn subgroups(
    study: &Study,
    by: Option<&Factor>,
    pairwise: bool,
) -> Result<Vec<Subgroup>, AnalysisError> {
    let samples = study.table().samples().len();
    ratiomics_core::DataError::check_shape(
        "labels",
        samples,
        by.map_or(samples, |by| by.partition().sample_count()),
    )?;
    let outcome = match study.outcome().variable() {
        Variable::Categorical(factor) => pairwise.then_some(factor),
        Variable::Continuous(_) if pairwise => {
            return Err(AnalysisError::NeedsGroups("Testing in pairs"));
        }
        Variable::Continuous(_) => None,
    };

    let mut subgroups = Vec::new();
    for (level, members) in divide(by, 0..samples) {
        let groups = Vec::from_iter(divide(outcome, members.iter().copied()));
        let parts = pairs::all(groups.len()).map(|(a, b)| {
            (
                groups[a].0.clone().zip(groups[b].0.clone()),
                [&groups[a].1[..], &groups[b].1].concat(),
            )
        });
        for (groups, samples) in parts.chain((groups.len() == 1).then(|| (None, members.clone()))) {
            subgroups.push(Subgroup {
                level: level.clone(),
                groups: groups.map(Into::into),
                samples,
            });
        }
    }
    Ok(subgroups)
}

/// Repeats [`run`] on each of the [`subgroups`], which gets its own depth check and filter. It fails
/// if none can be tested, or if it is cancelled.
pub fn run_family(
    study: &Study,
    method: &Method,
    settings: &Settings,
    by: Option<&Factor>,
    pairwise: bool,
) -> Result<Vec<Comparison>, AnalysisError> {
    let mut comparisons = Vec::new();
    for subgroup in subgroups(study, by, pairwise)? {
        let own = study.select(&subgroup.samples).map_err(Into::into);
        match own.and_then(|own| run(&own, method, settings)) {
            Err(error) if error.is_cancellation() => return Err(error),
            analysis => comparisons.push(Comparison { subgroup, analysis, adjusted_p: None }),
        }
    }

    let p_values = Vec::from_iter(
        comparisons
            .iter()
            .flat_map(|one| &one.analysis)
            .map(|analysis| analysis.finding.p_value().get()),
    );
    if let (true, Some(Comparison { analysis: Err(error), .. })) =
        (p_values.is_empty(), comparisons.first())
    {
        return Err(error.clone());
    }
    let tested = comparisons.iter_mut().filter(|one| one.analysis.is_ok());
    tested.zip(Adjustment::Holm.apply(&p_values)?).for_each(|(one, p)| one.adjusted_p = Some(p));
    Ok(comparisons)
}

/// The samples of each level in the order of their names, or all in one part without a factor.
fn divide(
    factor: Option<&Factor>,
    samples: impl Iterator<Item = usize>,
) -> BTreeMap<Option<String>, Vec<usize>> {
    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    samples.for_each(|sample| {
        parts.entry(factor.map(|factor| factor.label(sample).into())).or_default().push(sample)
    });
    parts
}

//! How a study was adjusted and permuted.

use ratiomics_core::Variable;
use ratiomics_dataset::Roles;
use ratiomics_omnibus::{DepthAction, DepthCheck, MethodName, Preparation, Study};
use ratiomics_permute::{NullHypothesis, SubjectCounts};
use serde::{Deserialize, Serialize};

use crate::words::count;

/// The strata and the subjects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Design {
    /// The columns of the strata.
    pub strata: Vec<String>,
    /// The number of strata.
    pub stratum_count: Option<usize>,
    /// The column of the subjects.
    pub subject: Option<String>,
    /// The number of subjects with one outcome, which are permuted as wholes.
    pub constant_subjects: Option<usize>,
    /// The number of subjects with several outcomes, which are compared within themselves.
    pub varying_subjects: Option<usize>,
    /// What was permuted, in words.
    #[serde(default)]
    pub scheme: String,
}

impl Design {
    pub(super) fn new(roles: &Roles, preparation: &Preparation, method: MethodName) -> Self {
        let Preparation { study, hypothesis, .. } = preparation;
        let subjects = study.subjects().map(|_| hypothesis.subjects());
        Self {
            strata: roles.strata.clone(),
            stratum_count: study.strata().map(|strata| strata.level_count()),
            subject: roles.subject.clone(),
            constant_subjects: subjects.map(|subjects| subjects.constant),
            varying_subjects: subjects.map(|subjects| subjects.varying),
            scheme: match &preparation.change {
                Some(change) => format!(
                    "the changes {} permuted among {}",
                    change.span,
                    count(study.table().samples().len(), "subject")
                ),
                None => scheme(study, hypothesis, method == MethodName::Permanova),
            },
        }
    }
}

/// What a test permutes, in words. PERMANOVA `moves_covariates` along with the outcome where it can.
pub(crate) fn scheme(study: &Study, hypothesis: &NullHypothesis, moves_covariates: bool) -> String {
    let SubjectCounts { constant, varying } = hypothesis.subjects();
    let has_subjects = study.subjects().is_some();
    let units = count(constant, if has_subjects { "whole subject" } else { "sample" });
    let text = match hypothesis.model() {
        _ if hypothesis.is_for_linear_statistics() && !has_subjects => {
            format!("residual signs flipped for each of {units}")
        }
        _ if hypothesis.is_for_linear_statistics() => {
            format!("residual signs flipped for each of {}", count(constant + varying, "subject"))
        }
        _ if moves_covariates && hypothesis.allows_freedman_lane() => {
            format!("residuals permuted among {units} (Freedman–Lane)")
        }
        Some(_) if hypothesis.groups().is_some() => {
            format!("groups drawn for {units}, given the other terms")
        }
        Some(_) => format!("residuals permuted among {units}"),
        None if varying == 0 => format!("{units} permuted"),
        None if constant == 0 => {
            format!("signs flipped within each of {}", count(varying, "subject"))
        }
        None => format!("{units} permuted, and signs flipped within {varying} others"),
    };
    text + if study.strata().is_some() { ", within strata" } else { "" }
}

/// A covariate, and how it entered the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CovariateTerm {
    /// Its column.
    pub name: String,
    /// `linear`, `quadratic`, `cubic`, or its number of levels.
    pub term: String,
}

impl CovariateTerm {
    pub(super) fn all(Preparation { study, hypothesis, .. }: &Preparation) -> Vec<Self> {
        let degree = hypothesis.degree().unwrap_or(1);
        let term = |(name, variable): (&str, &Variable)| Self {
            name: name.into(),
            term: match variable {
                Variable::Categorical(factor) => count(factor.levels().len(), "level"),
                Variable::Continuous(_) => ["linear", "quadratic", "cubic"][degree - 1].into(),
            },
        };
        study.covariates().iter().flat_map(|covariates| covariates.iter()).map(term).collect()
    }
}

/// The check of sequencing depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Depth {
    /// The p-value of depth against the outcome. A profile without zeros has none.
    pub p_value: Option<f64>,
    /// `none`, `matched`, `censored` or `rarefied`.
    pub action: String,
    /// The proportion of the reads that remained.
    pub reads_kept: f64,
}

impl From<DepthCheck> for Depth {
    fn from(DepthCheck { p_value, action, reads_kept }: DepthCheck) -> Self {
        let action = match action {
            DepthAction::None => "none",
            DepthAction::Matched => "matched",
            DepthAction::Censored(_) => "censored",
            DepthAction::Rarefied(_) => "rarefied",
        };
        Self { p_value, action: action.into(), reads_kept }
    }
}

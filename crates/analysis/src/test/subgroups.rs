//! Dividing a study by the levels of a column, into its pairs of groups, or both.

use std::collections::BTreeMap;

use ratiomics_core::{Factor, Variable, pairs};
use ratiomics_dataset::Dataset;
use ratiomics_omnibus::AnalysisError;

use super::request::TestRequest;
use crate::Error;
use crate::folder::folders;

/// The samples of one level, of two groups, or of two groups within one level.
pub struct Subgroup {
    pub level: Option<String>,
    pub pair: Option<[String; 2]>,
    pub samples: Vec<usize>,
    pub folder: String,
}

pub fn label(level: &Option<String>, pair: &Option<[String; 2]>) -> String {
    let pair = pair.as_ref().map(|[one, other]| format!("{one} vs {other}"));
    Vec::from_iter(level.clone().into_iter().chain(pair)).join(": ")
}

/// The subgroups that the request asks for, in a data set that has all its columns.
pub fn subgroups(request: &TestRequest, data: &Dataset) -> Result<Vec<Subgroup>, Error> {
    if !request.has_subgroups() {
        return Ok(Vec::new());
    }
    let (metadata, roles) = (data.require_metadata()?, &request.roles);
    let by = request.by.as_ref().map(|column| metadata.factor(column)).transpose()?;
    let outcome = match metadata.variable(&roles.outcome, roles.outcome_type)? {
        _ if !request.pairwise => None,
        Variable::Categorical(factor) => Some(factor),
        Variable::Continuous(_) => {
            return Err(AnalysisError::NeedsGroups("Testing in pairs").into());
        }
    };

    let mut found = Vec::new();
    for (level, members) in divide(by.as_ref(), 0..data.table.samples().len()) {
        let groups = Vec::from_iter(divide(outcome.as_ref(), members.iter().copied()));
        for (a, b) in pairs::all(groups.len()) {
            let ((one, first), (other, second)) = (&groups[a], &groups[b]);
            let pair = one.clone().zip(other.clone()).map(Into::into);
            found.push((level.clone(), pair, [&first[..], second].concat()));
        }
        found.extend((groups.len() == 1).then_some((level, None, members)));
    }
    let folders = folders(found.iter().map(|(level, pair, _)| label(level, pair)));
    let subgroup = |((level, pair, samples), folder)| Subgroup { level, pair, samples, folder };
    Ok(found.into_iter().zip(folders).map(subgroup).collect())
}

/// The samples of each level in the order of their names, or all together without a factor.
fn divide(
    factor: Option<&Factor>,
    samples: impl Iterator<Item = usize>,
) -> BTreeMap<Option<String>, Vec<usize>> {
    let mut levels: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for sample in samples {
        levels.entry(factor.map(|factor| factor.label(sample).into())).or_default().push(sample);
    }
    levels
}

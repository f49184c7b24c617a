//! Matching a table with its metadata, by ID and never by position.

use std::collections::HashMap;

use ratiomics_core::DataError;

use crate::{Condition, DataProblem, DatasetError, DropReason, DroppedSample, Metadata};

#[derive(Default)]
pub(crate) struct Matches {
    /// Whether each of the table's samples remains.
    pub is_kept: Vec<bool>,
    /// The rows in the metadata of those that do.
    pub rows: Vec<usize>,
    pub dropped: Vec<DroppedSample>,
}

impl Matches {
    /// Refuses a join that leaves no sample, with the reason that says most.
    pub fn check(&self) -> Result<(), DataProblem> {
        if self.is_kept.contains(&true) {
            return Ok(());
        }
        let shared =
            self.dropped.iter().find(|dropped| dropped.reason != DropReason::NotInMetadata);
        Err(match shared.or(self.dropped.first()).cloned() {
            Some(DroppedSample { sample, reason }) => DataProblem::NoSampleLeft { sample, reason },
            None => DataError::EmptyTable("sample").into(),
        })
    }
}

pub(crate) fn match_samples(
    samples: &[String],
    depths: &[f64],
    metadata: Option<&Metadata>,
    needed: &[String],
    conditions: &[Condition],
) -> Result<Matches, DatasetError> {
    let mut row_of: HashMap<&str, usize> =
        metadata.iter().flat_map(|data| data.samples().zip(0..)).collect();
    let columns = metadata.iter().flat_map(|data| needed.iter().map(|name| data.column(name)));
    let columns: Vec<usize> = columns.collect::<Result<_, _>>()?;
    let unmet = metadata.map(|data| data.unmet(conditions)).transpose()?.unwrap_or_default();

    let mut matches = Matches::default();
    for (id, &depth) in samples.iter().zip(depths) {
        let row = row_of.remove(id.as_str());
        let unfit = metadata.and_then(|metadata| {
            let Some(row) = row else { return Some(DropReason::NotInMetadata) };
            if let Some(condition) = unmet[row] {
                return Some(DropReason::Unmet(condition.to_string()));
            }
            let gap = columns.iter().find(|&&column| metadata.is_missing(row, column))?;
            Some(DropReason::Missing(metadata.columns()[*gap].clone()))
        });
        let unfit = unfit.or((depth == 0.0).then_some(DropReason::Empty));
        matches.is_kept.push(unfit.is_none());
        match unfit {
            Some(reason) => matches.dropped.push(DroppedSample { sample: id.clone(), reason }),
            None => matches.rows.extend(row),
        }
    }
    let unmatched =
        metadata.iter().flat_map(|data| data.samples()).filter(|id| row_of.contains_key(id));
    matches.dropped.extend(
        unmatched.map(|id| DroppedSample { sample: id.into(), reason: DropReason::NotInTable }),
    );
    Ok(matches)
}

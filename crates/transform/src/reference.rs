//! Choosing the denominator of additive log-ratios.

use ratiomics_core::{CountTable, summary};

use crate::{TransformError, ZeroReplacement};

/// Which feature to divide the others by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference<'a> {
    /// The feature with this ID.
    Named(&'a str),
    /// The one with fewest zeros, and of those the most abundant. Its log-ratios rest least on
    /// replaced zeros.
    MostPrevalent,
    /// Of the more abundant half, the one whose centred log-ratio varies least. Covariances need
    /// this, since a noisy reference makes all pairs look proportional.
    MostStable,
}

impl Reference<'_> {
    /// Its position in a table whose rare features have been filtered out.
    pub fn find(self, table: &CountTable) -> Result<usize, TransformError> {
        let features = table.features();
        match self {
            Self::Named(name) => features
                .iter()
                .position(|feature| feature == name)
                .ok_or_else(|| TransformError::UnknownReference(name.into())),
            Self::MostPrevalent => {
                let (occurrences, totals) = (table.occurrences(), table.values().column_sums());
                let merit = |&j: &usize| (occurrences[j], totals[j].to_bits(), &features[j]);
                Ok((0..features.len()).max_by_key(merit).unwrap_or(0))
            }
            Self::MostStable => {
                let clr = ZeroReplacement::Multiplicative.apply(table)?.clr();
                let variances =
                    Vec::from_iter(clr.transposed().rows().map(summary::sum_of_squares));
                let abundant = summary::argsort(&clr.column_means()).split_off(features.len() / 2);
                let by_variance =
                    |&one: &usize, &other: &usize| variances[one].total_cmp(&variances[other]);
                Ok(abundant.into_iter().min_by(by_variance).unwrap_or(0))
            }
        }
    }
}

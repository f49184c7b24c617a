use ratiomics_core::DataError;

use crate::{Features, ForestError, Options, Response, Splits};

/// A forest's inputs, checked and with every default filled in.
#[derive(Clone, Copy)]
pub(crate) struct Recipe<'a> {
    pub features: &'a Features,
    pub response: &'a Response,
    pub mtry: usize,
    pub leaf_size: usize,
    pub splits: Splits,
}

impl<'a> Recipe<'a> {
    pub fn new(
        features: &'a Features,
        response: &'a Response,
        options: &Options,
    ) -> Result<Self, ForestError> {
        DataError::check_shape("responses", features.sample_count(), response.sample_count())?;
        options.check(features.feature_count())?;
        Ok(Self {
            features,
            response,
            mtry: options.mtry.unwrap_or(features.feature_count().isqrt()),
            leaf_size: options.leaf_size.unwrap_or(response.default_leaf_size()),
            splits: options.splits,
        })
    }
}

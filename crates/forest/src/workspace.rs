use ratiomics_core::Seed;
use ratiomics_core::simd::LANES;

use crate::grow::BatchGrower;
use crate::recipe::Recipe;
use crate::tally::Tally;
use crate::{Errors, Features, ForestError, Options, Response};

/// Grows many forests on the same features for their errors alone, as a permutation test needs
/// them. It stores no tree, works on the calling thread, and reuses its memory.
#[derive(Debug, Default)]
pub struct Workspace {
    grower: BatchGrower,
}

impl Workspace {
    /// This many forests grow side by side, in the time that a few would take one after the other.
    pub const BATCH_SIZE: usize = LANES;

    /// The errors of one forest for each response, with its own seed.
    ///
    /// The forests draw their candidate features from one stream, that of `shared`. Each by itself is
    /// distributed as one of [`crate::Forest::fit`], and does not depend on the rest of the batch.
    pub fn errors(
        &mut self,
        features: &Features,
        batch: &[(&Response, Seed)],
        options: &Options,
        shared: Seed,
    ) -> Result<Vec<Errors>, ForestError> {
        let forest = |&(response, seed)| {
            Ok((Recipe::new(features, response, options)?, seed, Tally::new(response)))
        };
        let mut forests: Vec<_> = batch.iter().map(forest).collect::<Result<_, ForestError>>()?;
        forests
            .chunks_mut(LANES)
            .for_each(|forests| self.grower.grow(forests, options.trees, shared));
        Ok(forests.iter().map(|(recipe, _, tally)| tally.errors(recipe.response)).collect())
    }
}

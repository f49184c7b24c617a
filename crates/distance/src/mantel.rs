use ratiomics_core::{DataError, Partition, Relabelling, pairs, summary};
use ratiomics_permute::{Exchangeable, PermutationTest, from_fn};

use crate::{DistanceError, DistanceMatrix};

/// The test of Mantel's correlation between two sets of distances among the same samples, which are
/// permuted within any `strata`. For Spearman's correlation, pass [`DistanceMatrix::ranked`].
pub fn mantel<'a>(
    fixed: &'a DistanceMatrix,
    permuted: &'a DistanceMatrix,
    strata: Option<&Partition>,
) -> Result<PermutationTest<'a>, DistanceError> {
    let samples = fixed.sample_count();
    DataError::check_shape("samples", samples, permuted.sample_count())?;
    let correlation = from_fn(samples, move |Relabelling { sources, .. }| {
        let distance =
            |(i, k): (usize, usize)| permuted.get(sources[i] as usize, sources[k] as usize);
        summary::correlation(fixed.condensed(), &Vec::from_iter(pairs::all(samples).map(distance)))
    });
    let design = Exchangeable::new(&Partition::new(0..samples), strata, None)?;
    Ok(PermutationTest::new(correlation, design)?)
}

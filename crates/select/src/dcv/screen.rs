//! A test that spares most ratios the search for a cut.
//!
//! Under the null hypothesis, discretisation seldom accepts even a first cut. Whether it would
//! depends only on how many samples of each group lie below the cut, so for given group sizes there
//! is a least *imbalance* that any acceptable cut has. Imbalance is χ² up to a constant, and takes
//! no logarithms.

use std::collections::HashMap;

use crate::discretise::Entropy;

/// The least imbalance of an acceptable cut, remembered for each pair of group sizes.
#[derive(Debug, Default)]
pub(super) struct CutScreen {
    least_imbalances: HashMap<[u32; 2], f32>,
}

impl CutScreen {
    /// With a and b of the A and B samples below a cut, its imbalance is
    /// (aB − bA)² / ((a + b)(A + B − a − b)).
    pub fn least_imbalance(&mut self, entropy: &Entropy, sizes: [u32; 2]) -> f32 {
        let sizes = [sizes[0].min(sizes[1]), sizes[0].max(sizes[1])];
        *self.least_imbalances.entry(sizes).or_insert_with(|| {
            let [first, second] = sizes.map(f64::from);
            let mut least = f64::from(f32::MAX);
            for below in (0..=sizes[0]).flat_map(|a| (0..=sizes[1]).map(move |b| [a, b])) {
                let [a, b] = below.map(f64::from);
                let imbalance =
                    (a * second - b * first).powi(2) / ((a + b) * (first + second - a - b));
                if imbalance < least
                    && entropy.saving_if_accepted(&[0; 2], &below, &sizes).is_some()
                {
                    least = imbalance;
                }
            }
            // Leaves room for the rounding of single precision.
            (0.999 * least) as f32
        })
    }
}

//! The terms from which the sums on one side of a cut are made.

use crate::node::Node;
use crate::{Response, set};

/// By sample: its target times its draws, in fixed point, above its draws, so that one addition
/// sums both. Any `u16` is an index, which spares the hottest loop its bounds check.
#[derive(Debug)]
pub(crate) struct Terms(pub Box<[u64; 1 << 16]>);

impl Default for Terms {
    fn default() -> Self {
        Self(vec![0; 1 << 16].try_into().expect("the length is the array's"))
    }
}

impl Terms {
    /// Two classes are whole numbers as they are, so their terms serve for the whole tree.
    pub fn start_tree(&mut self, response: &Response, draws: &[u32]) {
        if response.is_binary() {
            for ((term, &case), &draws) in self.0.iter_mut().zip(&response.cases).zip(draws) {
                *term = u64::from(draws * case) << 32 | u64::from(draws);
            }
        }
    }

    /// Makes the terms those of one target in `node`. Returns their unit, and their mean in it.
    #[inline(always)]
    pub fn start_target(&mut self, response: &Response, node: &Node, target: usize) -> (f64, f64) {
        if response.is_binary() {
            return (1.0, node.means[0]);
        }
        // No sum of centred values can exceed half of size × range.
        let unit = f64::from(node.size) * node.range / 2_f64.powi(31);
        let (terms, values, mean, scale) =
            (&mut *self.0, response.targets.row(target), node.means[target], unit.recip());
        set::for_each(node.set, |sample| {
            // Adding 1.5 × 2⁵² leaves the rounded number in the low bits, cheaper than a cast.
            let centred = ((values[sample] - mean) * scale + 6_755_399_441_055_744.0).to_bits();
            terms[sample] = (centred << 32 | 1).wrapping_mul(node.draws[sample].into());
        });
        (unit, 0.0)
    }
}

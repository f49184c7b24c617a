//! The sums over a node, and the terms from which the sums on one side of a cut are made.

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
    /// Two classes are whole numbers as they are, so their terms serve for the whole tree, and a
    /// node's sum of them is known from its parent's split. Returns the root's.
    pub fn start_tree(&mut self, response: &Response, draws: &[u32]) -> u64 {
        if !response.is_binary() {
            return 0;
        }
        for ((term, &class), &draws) in self.0.iter_mut().zip(response.targets.row(0)).zip(draws) {
            *term = if class > 0.0 { u64::from(draws) << 32 } else { 0 } | u64::from(draws);
        }
        self.0[..draws.len()].iter().sum()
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

/// The draws of a bootstrap sample that reached a node.
pub(crate) struct Node<'a> {
    /// The distinct samples, as a bit set.
    pub set: &'a [u64],

    /// How often each sample of the study was drawn.
    pub draws: &'a [u32],
    /// The number of draws in the node.
    pub size: u32,
    /// The mean of each target.
    pub means: &'a [f64],
    /// The widest range of any target.
    pub range: f64,
}

impl<'a> Node<'a> {
    /// Overwrites `means`, which has one place for each target. For `sum`, see [`Terms::start_tree`].
    #[inline(always)]
    pub fn new(
        response: &Response,
        sum: u64,
        set: &'a [u64],
        draws: &'a [u32],
        means: &'a mut [f64],
    ) -> Self {
        let (cases, mut size, mut range) = ((sum >> 32) as u32, sum as u32, 0.0);
        if response.is_binary() {
            means[0] = f64::from(cases) / f64::from(size);
            return Self { set, draws, size, means, range: f64::from(0 < cases && cases < size) };
        }
        for (target, mean) in response.targets.rows().zip(means.iter_mut()) {
            let (mut sum, mut least, mut most) = (0.0, f64::MAX, f64::MIN);
            size = 0;
            set::for_each(set, |sample| {
                let (value, draws) = (target[sample], draws[sample]);
                (size, sum) = (size + draws, sum + f64::from(draws) * value);
                // `min` and `max` would take time to look out for NaN.
                (least, most) = (
                    if value < least { value } else { least },
                    if value > most { value } else { most },
                );
            });
            (*mean, range) = (sum / f64::from(size), f64::max(range, most - least));
        }
        Self { set, draws, size, means, range }
    }
}

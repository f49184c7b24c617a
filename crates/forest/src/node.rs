//! The sums over a node.

use std::ops::Sub;

use crate::{Response, set};

/// For two classes, the draws in a node and those of the second class. They are whole numbers, so
/// one side of a split follows exactly from the other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counts {
    pub draws: u32,
    pub cases: u32,
}

impl Counts {
    /// Those of a whole bootstrap sample.
    #[inline(always)]
    pub fn of_all(response: &Response, draws: &[u32]) -> Self {
        let cases = draws.iter().zip(&response.cases).map(|(draws, case)| draws * case).sum();
        Self { draws: draws.len() as u32, cases }
    }
    /// Takes the words of a set of drawn samples. Any other response has no counts.
    #[inline(always)]
    pub fn of(response: &Response, set: impl Iterator<Item = u64>, draws: &[u32]) -> Self {
        let mut counts = Self::default();
        if response.is_binary() {
            let cases = &response.cases[..draws.len()];
            set::for_each_in(set, |sample| {
                counts.draws += draws[sample];
                counts.cases += draws[sample] * cases[sample];
            });
        }
        counts
    }
}

impl Sub for Counts {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self { draws: self.draws - part.draws, cases: self.cases - part.cases }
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

/// The size and the range of a node. Overwrites `means`, which has one place for each target.
#[inline(always)]
pub(crate) fn measure(
    response: &Response,
    counts: Counts,
    set: &[u64],
    draws: &[u32],
    means: &mut [f64],
) -> (u32, f64) {
    let (mut size, mut range) = (counts.draws, 0.0);
    if response.is_binary() {
        means[0] = f64::from(counts.cases) / f64::from(size);
        return (size, f64::from(0 < counts.cases && counts.cases < size));
    }
    for (target, mean) in response.targets.rows().zip(means) {
        let (mut sum, mut least, mut most) = (0.0, f64::MAX, f64::MIN);
        size = 0;
        set::for_each(set, |sample| {
            let (value, draws) = (target[sample], draws[sample]);
            (size, sum) = (size + draws, sum + f64::from(draws) * value);
            // `min` and `max` would take time to look out for NaN.
            least = if value < least { value } else { least };
            most = if value > most { value } else { most };
        });
        (*mean, range) = (sum / f64::from(size), f64::max(range, most - least));
    }
    (size, range)
}

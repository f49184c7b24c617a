//! Cheap random choices.

use rand::Rng;
use ratiomics_core::Generator;

/// Draws of features without replacement.
#[derive(Debug, Default)]
pub(crate) struct Candidates {
    /// All features, with the latest draw first.
    pool: Vec<u32>,
    count: usize,
}

impl Candidates {
    pub fn reset(&mut self, features: usize, count: usize) {
        self.pool.clear();
        self.pool.extend(0..features as u32);
        self.count = count;
    }

    /// A partial Fisher–Yates shuffle.
    #[inline(never)]
    pub fn draw(&mut self, generator: &mut Generator) -> &[u32] {
        let pool = self.pool.as_mut_slice();
        for_each_random(self.count, generator, |place, random| {
            pool.swap(place, place + scale(random, pool.len() - place))
        });
        self.latest()
    }

    pub fn latest(&self) -> &[u32] {
        &self.pool[..self.count]
    }
}

/// Calls `visit` with each index and 32 random bits. Drawing is a tenth of a small tree's time, so
/// both halves of each of the generator's numbers are used.
#[inline(always)]
pub(crate) fn for_each_random(
    count: usize,
    generator: &mut Generator,
    mut visit: impl FnMut(usize, u32),
) {
    for pair in 0..count / 2 {
        let bits = generator.next_u64();
        visit(2 * pair, bits as u32);
        visit(2 * pair + 1, (bits >> 32) as u32);
    }
    if count % 2 == 1 {
        visit(count - 1, generator.next_u32());
    }
}

/// A number below `bound`, uniform to one part in 2³² / `bound`.
#[inline(always)]
pub(crate) fn scale(random: u32, bound: usize) -> usize {
    ((u64::from(random) * bound as u64) >> 32) as usize
}

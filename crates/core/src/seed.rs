use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// The random generator behind every draw in ratiomics.
pub type Generator = rand_pcg::Pcg64Mcg;

/// The name of a random stream.
///
/// Work that may run in any order derives one seed for each piece, so that results do not depend
/// on the number of threads, batches or shards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(u64);

impl Default for Seed {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Seed {
    /// The seed of every analysis that names no other.
    pub const DEFAULT: Self = Self(1);

    /// Any number is a good seed.
    pub const fn new(value: u64) -> Self {
        Self(value)
    }

    /// The number to record.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The seed of the `index`th piece of work.
    pub fn child(self, index: u64) -> Self {
        // Scrambled first, so that seeds 1 and 2 share no children.
        Self(self.generator().next_u64().wrapping_add(index))
    }

    /// The seed for a named purpose, unrelated to the numbered children.
    pub fn purpose(self, name: &str) -> Self {
        name.bytes().fold(self.child(u64::MAX), |seed, byte| seed.child(byte.into()))
    }

    /// The start of this seed's stream.
    pub fn generator(self) -> Generator {
        Generator::seed_from_u64(self.0)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn neighbouring_seeds_share_no_streams() {
        let mut seen = HashSet::new();
        for seed in (0..20).map(Seed::new) {
            let purposes = ["ab", "ba", "a"].map(|name| seed.purpose(name));
            for derived in (0..200).map(|index| seed.child(index)).chain(purposes) {
                assert!(seen.insert(derived.generator().next_u64()));
            }
        }
    }
}

//! The conditional permutation test's draws (Berrett, Wang, Barber and Samworth 2020).

use rand::RngExt;
use rand::seq::SliceRandom;
use ratiomics_core::{Generator, Matrix};

/// Enough for the chain to forget its start. Too few would only make a test conservative.
const ROUNDS: usize = 20;

/// Permutations of some units' groups, each as likely as a multinomial fit makes it.
#[derive(Clone, Debug)]
pub(super) struct ConditionalPermutation {
    /// For each unit, the odds of each group.
    odds: Matrix,
    groups: Vec<usize>,
}

impl ConditionalPermutation {
    pub fn new(log_odds: Matrix, groups: Vec<usize>) -> Self {
        Self { odds: log_odds.map(|log| log.max(-300.0).exp()), groups }
    }

    /// For each unit, the one whose group it takes. Each round pairs the units at random, and lets each
    /// pair swap by the odds of doing so.
    pub fn draw(&self, generator: &mut Generator) -> Vec<usize> {
        let mut donors = Vec::from_iter(0..self.groups.len());
        let mut order = donors.clone();
        for _ in 0..ROUNDS {
            order.shuffle(generator);
            for &[one, other] in order.as_chunks().0 {
                let (own, others) = (self.groups[donors[one]], self.groups[donors[other]]);
                let swapped = self.odds[(one, others)] * self.odds[(other, own)];
                if generator.random::<f64>()
                    * (swapped + self.odds[(one, own)] * self.odds[(other, others)])
                    < swapped
                {
                    donors.swap(one, other);
                }
            }
        }
        donors
    }
}

#[cfg(test)]
mod tests {
    use ratiomics_core::Seed;
    use ratiomics_testkit::assert_rate;

    use super::*;

    #[test]
    fn each_permutation_comes_in_proportion_to_its_odds() {
        let odds = Matrix::from_rows([[4.0, 1.0, 1.0], [1.0, 2.0, 3.0], [0.5, 1.0, 1.0]]).unwrap();
        let draws = ConditionalPermutation::new(odds.clone().map(f64::ln), vec![0, 1, 2]);
        let mut generator = Seed::DEFAULT.generator();
        let drawn = Vec::from_iter((0..10_000).map(|_| draws.draw(&mut generator)));
        let all = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let weight =
            |groups: &[usize; 3]| (0..3).map(|unit| odds[(unit, groups[unit])]).product::<f64>();
        for groups in &all {
            let hits = drawn.iter().filter(|draw| *draw == groups).count();
            assert_rate(hits, drawn.len(), weight(groups) / all.iter().map(weight).sum::<f64>());
        }
    }
}

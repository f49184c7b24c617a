use rand::seq::SliceRandom;
use ratiomics_core::{Learner, Matrix, Partition, Seed, Selector};
use statrs::distribution::{Binomial, DiscreteCDF};

const FEWEST_SHADOWS: usize = 5;
/// The level of each round's tests, before Bonferroni's correction for the number of features.
const LEVEL: f64 = 0.01;

/// What [`Boruta`] made of a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It beat the best shadow in significantly more than half of the rounds.
    Confirmed,
    /// It did so in significantly fewer.
    Rejected,
    /// The rounds ran out first.
    Undecided,
}

/// Kursa and Rudnicki's (2010) search for all relevant features. In each round they compete with
/// shuffled copies of themselves, their *shadows*. It selects all that it does not reject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boruta<L> {
    /// The source of importance.
    pub learner: L,
    /// The most rounds.
    pub rounds: usize,
}

impl<L: Learner> Boruta<L> {
    /// At most 99 rounds, as in R.
    pub fn new(learner: L) -> Self {
        Self { learner, rounds: 99 }
    }

    /// The decision on each column of `values`.
    pub fn decisions(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Vec<Decision>, L::Error> {
        let (columns, count) = (values.transposed(), values.column_count());
        let (mut decisions, mut hits) = (vec![Decision::Undecided; count], vec![0; count]);
        for round in 1..=self.rounds as u64 {
            if !decisions.contains(&Decision::Undecided) {
                break;
            }
            let kept = unrejected(&decisions);
            let shadows = kept.repeat(FEWEST_SHADOWS.div_ceil(kept.len()).next_power_of_two());
            let mut rivals = columns.select_rows(&[kept.as_slice(), &shadows].concat());
            let generator = &mut seed.purpose("shadows").child(round).generator();
            (kept.len()..rivals.row_count())
                .for_each(|shadow| rivals.row_mut(shadow).shuffle(generator));

            let model = self.learner.fit(&rivals.transposed(), classes, seed.child(round))?;
            let importance = self.learner.importance(&model)?;
            let bar = importance[kept.len()..].iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let by_hits = decisions_by_hits(round, LEVEL / count as f64);
            for (&feature, &importance) in kept.iter().zip(&importance) {
                hits[feature] += usize::from(importance > bar);
                if decisions[feature] == Decision::Undecided {
                    decisions[feature] = by_hits[hits[feature]];
                }
            }
        }
        Ok(decisions)
    }
}

/// The decision for each possible number of hits, by two one-sided binomial tests.
fn decisions_by_hits(rounds: u64, level: f64) -> Vec<Decision> {
    let coin = Binomial::new(0.5, rounds).expect("a half is a probability");
    let decision = |hits| match hits {
        _ if coin.cdf(rounds - hits) < level => Decision::Confirmed,
        _ if coin.cdf(hits) < level => Decision::Rejected,
        _ => Decision::Undecided,
    };
    (0..=rounds).map(decision).collect()
}

fn unrejected(decisions: &[Decision]) -> Vec<usize> {
    (0..decisions.len()).filter(|&feature| decisions[feature] != Decision::Rejected).collect()
}

impl<L: Learner> Selector for Boruta<L> {
    type Error = L::Error;

    fn select(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Vec<usize>, L::Error> {
        Ok(unrejected(&self.decisions(values, classes, seed)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_decision_comes_before_the_binomial_allows_it() {
        // 2⁻¹⁰ < 0.001 < 2⁻⁹.
        assert_eq!(decisions_by_hits(9, 0.001), [Decision::Undecided; 10]);
        let expected =
            [&[Decision::Rejected][..], &[Decision::Undecided; 9], &[Decision::Confirmed]].concat();
        assert_eq!(decisions_by_hits(10, 0.001), expected);
    }
}

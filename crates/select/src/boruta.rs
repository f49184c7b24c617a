use rand::seq::SliceRandom;
use ratiomics_core::{Learner, Matrix, Partition, Seed, Selector};
use statrs::distribution::{Binomial, DiscreteCDF};

const FEWEST_SHADOWS: usize = 5;
/// The level of each round's tests, before Bonferroni's correction for the number of features.
const LEVEL: f64 = 0.01;

/// What [`Boruta`] made of a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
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

    /// The verdict on each column of `values`.
    pub fn verdicts(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Vec<Verdict>, L::Error> {
        let (columns, count) = (values.transposed(), values.column_count());
        let (mut verdicts, mut hits) = (vec![Verdict::Undecided; count], vec![0; count]);
        for round in 1..=self.rounds as u64 {
            if !verdicts.contains(&Verdict::Undecided) {
                break;
            }
            let kept = unrejected(&verdicts);
            let shadows = kept.repeat(FEWEST_SHADOWS.div_ceil(kept.len()).next_power_of_two());
            let mut rivals = columns.select_rows(&[kept.as_slice(), &shadows].concat());
            let generator = &mut seed.purpose("shadows").child(round).generator();
            (kept.len()..rivals.row_count())
                .for_each(|shadow| rivals.row_mut(shadow).shuffle(generator));

            let model = self.learner.fit(&rivals.transposed(), classes, seed.child(round))?;
            let importance = self.learner.importance(&model)?;
            let bar = importance[kept.len()..].iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let by_hits = verdicts_by_hits(round, LEVEL / count as f64);
            for (&feature, &importance) in kept.iter().zip(&importance) {
                hits[feature] += usize::from(importance > bar);
                if verdicts[feature] == Verdict::Undecided {
                    verdicts[feature] = by_hits[hits[feature]];
                }
            }
        }
        Ok(verdicts)
    }
}

/// The verdict for each possible number of hits, by two one-sided binomial tests.
fn verdicts_by_hits(rounds: u64, level: f64) -> Vec<Verdict> {
    let coin = Binomial::new(0.5, rounds).expect("a half is a probability");
    let verdict = |hits| match hits {
        _ if coin.cdf(rounds - hits) < level => Verdict::Confirmed,
        _ if coin.cdf(hits) < level => Verdict::Rejected,
        _ => Verdict::Undecided,
    };
    (0..=rounds).map(verdict).collect()
}

fn unrejected(verdicts: &[Verdict]) -> Vec<usize> {
    (0..verdicts.len()).filter(|&feature| verdicts[feature] != Verdict::Rejected).collect()
}

impl<L: Learner> Selector for Boruta<L> {
    type Error = L::Error;

    fn select(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Vec<usize>, L::Error> {
        Ok(unrejected(&self.verdicts(values, classes, seed)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_verdict_comes_before_the_binomial_allows_it() {
        // 2⁻¹⁰ < 0.001 < 2⁻⁹.
        assert_eq!(verdicts_by_hits(9, 0.001), [Verdict::Undecided; 10]);
        let expected =
            [&[Verdict::Rejected][..], &[Verdict::Undecided; 9], &[Verdict::Confirmed]].concat();
        assert_eq!(verdicts_by_hits(10, 0.001), expected);
    }
}

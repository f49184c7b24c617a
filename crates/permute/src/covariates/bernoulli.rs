use rand::RngExt;
use ratiomics_core::{Generator, summary};

/// Independent Bernoulli trials, given their number of successes. Drawn exactly, in one pass.
#[derive(Clone, Debug)]
pub(super) struct ConditionalBernoulli {
    successes: usize,
    /// For each trial, its chance when 0, 1, … successes remain to be placed from there on.
    chances: Vec<f32>,
}

impl ConditionalBernoulli {
    /// Takes each trial's log-odds, up to a constant.
    pub fn new(log_odds: &[f64], successes: usize) -> Self {
        // With e(k) the summed odds of all ways to place k successes among the later trials,
        // `ratios[k]` is e(k) / e(k − 1). Unlike e itself, it cannot overflow.
        let mut ratios = vec![0.0; successes + 1];
        ratios[0] = f64::INFINITY;
        let (mut chances, middle) =
            (vec![0.0; log_odds.len() * ratios.len()], summary::mean(log_odds));
        for (chances, log_odds) in chances.chunks_exact_mut(successes + 1).zip(log_odds).rev() {
            let odds = (log_odds - middle).clamp(-300.0, 300.0).exp();
            for wanted in (1..=successes).rev() {
                chances[wanted] = (odds / (odds + ratios[wanted])) as f32;
                ratios[wanted] = (odds + ratios[wanted]) / (odds / ratios[wanted - 1] + 1.0);
            }
        }
        Self { successes, chances }
    }

    pub fn draw(&self, generator: &mut Generator) -> impl Iterator<Item = bool> {
        self.chances.chunks_exact(self.successes + 1).scan(self.successes, |wanted, chances| {
            let succeeds = generator.random::<f64>() < chances[*wanted].into();
            *wanted -= usize::from(succeeds);
            Some(succeeds)
        })
    }
}

#[cfg(test)]
mod tests {
    use ratiomics_core::{Seed, pairs};
    use ratiomics_testkit::assert_rate;

    use super::*;

    #[test]
    fn each_outcome_comes_in_proportion_to_its_odds() {
        let odds = [0.2, 1.0, 5.0, 2.0];
        let (draws, mut generator) =
            (ConditionalBernoulli::new(&odds.map(f64::ln), 2), Seed::DEFAULT.generator());
        let drawn = Vec::from_iter((0..20_000).map(|_| Vec::from_iter(draws.draw(&mut generator))));
        let total: f64 = pairs::all(4).map(|(one, other)| odds[one] * odds[other]).sum();
        for (one, other) in pairs::all(4) {
            let hits = drawn.iter().filter(|draw| draw[one] && draw[other]).count();
            assert_rate(hits, drawn.len(), odds[one] * odds[other] / total);
        }
    }

    #[test]
    fn extreme_odds_still_give_the_number_of_successes() {
        let log_odds = Vec::from_iter((0..2000).map(|trial| f64::from(trial % 7 - 3) * 150.0));
        let draws = ConditionalBernoulli::new(&log_odds, 900);
        assert_eq!(
            draws.draw(&mut Seed::DEFAULT.generator()).filter(|&success| success).count(),
            900
        );
    }
}

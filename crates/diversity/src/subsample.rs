//! What becomes of one count when reads are drawn without replacement.

use statrs::function::gamma::ln_gamma;

/// Counts that are this much less likely than the likeliest add nothing.
const NEGLIGIBLE: f64 = 1e-16;

/// `drawn` reads out of `total`. If that is all of them, counts need not be whole.
#[derive(Clone, Copy)]
pub(crate) struct Subsample {
    pub total: f64,
    pub drawn: f64,
}

impl Subsample {
    /// The chance that any of `count` reads is drawn.
    pub fn chance_of_any(self, count: f64) -> f64 {
        let Self { total, drawn } = self;
        if count == 0.0 || count > total - drawn {
            return f64::from(count > 0.0);
        }
        let ways = |left: f64| ln_gamma(left + 1.0) - ln_gamma(left - drawn + 1.0);
        -(ways(total - count) - ways(total)).exp_m1()
    }

    /// The mean of −p ln p, for the proportion p of the drawn reads that are among the `count`.
    pub fn entropy(self, count: f64) -> f64 {
        let Self { total, drawn } = self;
        let term = |own: f64| if own > 0.0 { -own / drawn * (own / drawn).ln() } else { 0.0 };
        if drawn == total || count == 0.0 {
            return term(count);
        }
        // The hypergeometric chances, relative to that of their mode and outwards from it.
        let ratio =
            |k: f64| (count - k) * (drawn - k) / ((k + 1.0) * (total - count - drawn + k + 1.0));
        let mode = ((drawn + 1.0) * (count + 1.0) / (total + 2.0)).floor();
        let upwards = std::iter::successors(Some((mode, 1.0)), |&(k, chance)| {
            Some((k + 1.0, chance * ratio(k)))
        });
        let downwards = std::iter::successors(Some((mode, 1.0)), |&(k, chance)| {
            Some((k - 1.0, chance / ratio(k - 1.0)))
        });
        let matters = |&(_, chance): &(f64, f64)| chance > NEGLIGIBLE;
        let all = upwards.take_while(matters).chain(downwards.skip(1).take_while(matters));
        let (sum, chances) = all.fold((0.0, 0.0), |(sum, chances), (k, chance)| {
            (sum + chance * term(k), chances + chance)
        });
        sum / chances
    }

    /// The mean of p², for the same proportion.
    pub fn square(self, count: f64) -> f64 {
        let (Self { total, drawn }, proportion) = (self, count / self.total);
        let noise = if drawn < total { (total - drawn) / (drawn * (total - 1.0)) } else { 0.0 };
        proportion * (proportion + (1.0 - proportion) * noise)
    }
}

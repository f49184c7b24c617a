//! Nesterov's acceleration of EM, restarted whenever it overshoots (O'Donoghue and Candès 2015).
//!
//! Under a light penalty, a feature's zeros and its variance can push each other along for hundreds of
//! iterations, at a steady pace and with no fixed point in sight. Momentum crosses such a stretch in
//! about the square root of that many.

use ratiomics_core::summary;

use super::posterior::Posterior;

#[derive(Default)]
pub(super) struct Momentum {
    /// Where the last E-step ended, and where it was then pushed.
    last: Option<(Vec<f64>, Vec<f64>)>,
    /// The iterations since the last restart.
    run: u32,
}

impl Momentum {
    /// Moves the posterior further along its latest E-step, and returns the longest move.
    pub fn push(&mut self, posterior: &mut Posterior) -> f64 {
        let now = posterior.means().values().to_vec();
        let (before, pushed) = self.last.take().unwrap_or_else(|| (now.clone(), now.clone()));
        let since =
            |start: &[f64]| Vec::from_iter(now.iter().zip(start).map(|(now, start)| now - start));
        let mut velocity = since(&before);
        self.run = if summary::dot(&since(&pushed), &velocity) > 0.0 { self.run + 1 } else { 0 };

        let weight = f64::from(self.run) / f64::from(self.run + 3);
        velocity.iter_mut().for_each(|step| *step *= weight);
        posterior.shift(&velocity);
        self.last = Some((now, posterior.means().values().to_vec()));
        velocity.into_iter().map(f64::abs).fold(0.0, f64::max)
    }
}

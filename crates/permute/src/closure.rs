use ratiomics_core::{Relabelling, Statistic, StatisticError};

/// Makes a [`Statistic`] on `samples` samples of a function that takes one permutation at a time.
pub fn from_fn(
    samples: usize,
    function: impl Fn(&Relabelling) -> f64 + Sync,
) -> impl Statistic<Input = Relabelling> {
    OneAtATime { samples, function }
}

struct OneAtATime<F> {
    samples: usize,
    function: F,
}

impl<F: Fn(&Relabelling) -> f64 + Sync> Statistic for OneAtATime<F> {
    type Input = Relabelling;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.samples
    }

    fn evaluate(
        &self,
        batch: &[Relabelling],
        (): &mut (),
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        for (value, permutation) in values.iter_mut().zip(batch) {
            *value = (self.function)(permutation);
        }
        Ok(())
    }
}

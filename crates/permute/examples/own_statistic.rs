//! A statistic of one's own, tested within the sites of a study: the largest gap between two groups'
//! median abundances, over all taxa. Its p-value allows for the search over the taxa.
//!
//! ```sh
//! cargo run -p ratiomics-permute --example own_statistic
//! ```

use std::error::Error;

use rand::RngExt;
use ratiomics_permute::core::{
    Factor, Matrix, Outcome, Partition, Seed, Statistic, StatisticError, Variable, summary,
};
use ratiomics_permute::{NullHypothesis, PermuteError, Plan};

/// It holds the data and no groups. The null hypothesis hands it those, for each permutation.
struct LargestGap {
    log_abundances: Matrix,
}

impl LargestGap {
    fn of(&self, groups: &Partition) -> Result<f64, StatisticError> {
        let [first, second] = &groups.members()[..] else {
            return Err("the gap needs exactly two groups".into());
        };
        let median = |samples: &[usize], taxon| {
            summary::median(samples.iter().map(|&sample| self.log_abundances[(sample, taxon)]))
        };
        let gap = |taxon| (median(first, taxon) - median(second, taxon)).abs();
        Ok((0..self.log_abundances.column_count()).map(gap).fold(0.0, f64::max))
    }
}

impl Statistic for LargestGap {
    type Input = Partition;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.log_abundances.row_count()
    }

    fn evaluate(
        &self,
        batch: &[Partition],
        (): &mut (),
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        for (value, groups) in values.iter_mut().zip(batch) {
            *value = self.of(groups)?;
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // Two sites differ in every taxon. Within them, the treatment raises the first taxon.
    let (site, is_treated) = (|sample: usize| sample / 20, |sample: usize| sample % 2 == 1);
    let mut generator = Seed::DEFAULT.generator();
    let log_abundances = Matrix::from_fn(40, 30, |sample, taxon| {
        let effect = if taxon == 0 && is_treated(sample) { 1.5 } else { 0.0 };
        effect + 3.0 * site(sample) as f64 + generator.random_range(-1.0..1.0)
    });
    let treatment =
        Factor::new((0..40).map(|sample| if is_treated(sample) { "treated" } else { "control" }));

    let outcome = Outcome::new(Variable::Categorical(treatment))?;
    let hypothesis = NullHypothesis::new(&outcome, Some(&Partition::new((0..40).map(site))), None)?;
    // Taking out what the sites explain is not needed for a valid test, but it adds power.
    let adjusted = hypothesis.adjust(log_abundances)?;
    let test = hypothesis.test_groups(|subset| {
        Ok::<_, PermuteError>(LargestGap { log_abundances: adjusted.select_rows(&subset.samples) })
    })?;

    let null = test.run(&Plan::default())?;
    println!("The largest gap is {:.2} (p = {}).", null.observed(0), null.p_value(0).get());
    Ok(())
}

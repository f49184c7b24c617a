use ratiomics_core::{Basis, Design, Matrix, Partition, Relabelling, Statistic};
use ratiomics_distance::Kernel;
use ratiomics_permute::NullHypothesis;

/// The share of a distance's variation that the null outcome explains.
pub struct ShareExplained<'a> {
    kernel: Kernel,
    hypothesis: &'a NullHypothesis,
    whole: Partition,
    total: f64,
}

impl<'a> ShareExplained<'a> {
    pub fn new(kernel: Kernel, hypothesis: &'a NullHypothesis) -> Self {
        let whole = Partition::whole(hypothesis.sample_count());
        Self { total: kernel.within(&whole).max(1e-20), kernel, hypothesis, whole }
    }
}

impl Statistic for ShareExplained<'_> {
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.kernel.sample_count()
    }

    fn batch_size(&self) -> usize {
        64
    }

    fn evaluate(&self, batch: &[Relabelling], (): &mut (), values: &mut [f64]) {
        let models = Vec::from_iter(batch.iter().map(|relabelling| {
            Basis::spanning(&self.whole, self.hypothesis.outcome(relabelling).columns())
        }));
        let mut vectors = Matrix::zeros(0, self.sample_count());
        models.iter().flat_map(Basis::columns).for_each(|column| vectors.push_row(column));
        let mut sums = self.kernel.explained(&vectors).into_iter();
        for (value, model) in values.iter_mut().zip(&models) {
            *value = sums.by_ref().take(model.columns().len()).sum::<f64>() / self.total;
        }
    }
}

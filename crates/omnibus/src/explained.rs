use ratiomics_core::{Basis, Matrix, Partition, Relabelling, Seed, Statistic};
use ratiomics_distance::{Kernel, PermanovaTable};
use ratiomics_permute::NullHypothesis;

/// The variation that each null outcome explains within the blocks of its design.
pub struct Explained<'a> {
    kernel: Kernel,
    hypothesis: &'a NullHypothesis,
    blocks: Partition,
    within_blocks: f64,
    total: f64,
    measure: fn(&PermanovaTable) -> f64,
}

impl<'a> Explained<'a> {
    /// `measure` makes the statistic of each analysis of variance: its pseudo-F or its R².
    pub fn new(
        kernel: Kernel,
        hypothesis: &'a NullHypothesis,
        measure: fn(&PermanovaTable) -> f64,
    ) -> Self {
        let (blocks, whole) = (hypothesis.blocks(), Partition::whole(kernel.sample_count()));
        let total = kernel.within(&whole);
        let within_blocks = if blocks == whole { total } else { kernel.within(&blocks) };
        Self { kernel, hypothesis, blocks, within_blocks, total, measure }
    }

    pub fn observed(&self) -> PermanovaTable {
        self.tables(&[Relabelling::observed(self.sample_count(), Seed::DEFAULT)])[0]
    }

    fn tables(&self, batch: &[Relabelling]) -> Vec<PermanovaTable> {
        let models = Vec::from_iter(batch.iter().map(|relabelling| {
            Basis::spanning(&self.blocks, self.hypothesis.outcome(relabelling).columns())
        }));
        let mut vectors = Matrix::zeros(0, self.sample_count());
        models.iter().flat_map(Basis::columns).for_each(|column| vectors.push_row(column));
        let mut sums = self.kernel.explained(&vectors).into_iter();
        let table = |model: &Basis| {
            let terms = model.columns().len();
            let explained = sums.by_ref().take(terms).sum();
            PermanovaTable {
                explained,
                residual: self.within_blocks - explained,
                degrees: (terms, self.sample_count() - self.blocks.part_count() - terms),
                total: self.total,
            }
        };
        models.iter().map(table).collect()
    }
}

impl Statistic for Explained<'_> {
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.kernel.sample_count()
    }

    fn batch_size(&self) -> usize {
        Kernel::BATCH_SIZE
    }

    fn evaluate(&self, batch: &[Relabelling], (): &mut (), values: &mut [f64]) {
        for (value, table) in values.iter_mut().zip(self.tables(batch)) {
            *value = (self.measure)(&table);
        }
    }
}

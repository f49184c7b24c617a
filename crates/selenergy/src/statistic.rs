use ratiomics_core::{Partition, Relabelling, Statistic};
use ratiomics_select::{Dcv, DcvScratch, maximum_spanning_tree};

use crate::{Options, Prepared, SelEnergyError};

/// Scoring, spanning tree and search as one [`Statistic`], with one value for each arm.
#[derive(Clone, Copy, Debug)]
pub struct SelEnergyStatistic<'a> {
    prepared: &'a Prepared,
    groups: &'a Partition,
    options: Options,
}

impl<'a> SelEnergyStatistic<'a> {
    /// Takes the observed groups. The values come in the order of [`Options::arms`].
    pub fn new(
        prepared: &'a Prepared,
        groups: &'a Partition,
        options: &Options,
    ) -> Result<Self, SelEnergyError> {
        prepared.check(groups)?;
        Ok(Self { prepared, groups, options: *options })
    }

    fn try_evaluate(
        &self,
        batch: &[Relabelling],
        scratch: &mut DcvScratch,
        values: &mut [f64],
    ) -> Result<(), SelEnergyError> {
        let Self { prepared, groups, options } = self;
        let labellings = Vec::from_iter(batch.iter().map(|one| groups.relabelled(&one.sources)));
        let scores = prepared.dcv().score_batch(&labellings, scratch)?;
        for ((groups, scores), values) in
            labellings.iter().zip(scores).zip(values.chunks_mut(self.width()))
        {
            let tree = maximum_spanning_tree(prepared.features().len(), scores)?;
            for (value, &arm) in values.iter_mut().zip(options.arms()) {
                *value = prepared.search(&tree, groups, arm, &options.search)?.score;
            }
        }
        Ok(())
    }
}

impl Statistic for SelEnergyStatistic<'_> {
    type Scratch = DcvScratch;

    fn sample_count(&self) -> usize {
        self.prepared.sample_count()
    }

    fn width(&self) -> usize {
        self.options.arms().len()
    }

    fn batch_size(&self) -> usize {
        Dcv::BATCH_SIZE
    }

    fn evaluate(&self, batch: &[Relabelling], scratch: &mut DcvScratch, values: &mut [f64]) {
        self.try_evaluate(batch, scratch, values)
            .expect("a relabelling has one source for each sample");
    }
}

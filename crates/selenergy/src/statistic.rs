use ratiomics_core::{Partition, Statistic, StatisticError};
use ratiomics_select::{Dcv, DcvScratch, maximum_spanning_tree};

use crate::{Options, Prepared};

/// Scoring, spanning tree and search as one [`Statistic`], with one value for each arm.
#[derive(Clone, Copy, Debug)]
pub struct SelEnergyStatistic<'a> {
    prepared: &'a Prepared,
    options: Options,
}

impl<'a> SelEnergyStatistic<'a> {
    /// The values come in the order of [`Options::arms`].
    pub fn new(prepared: &'a Prepared, options: &Options) -> Self {
        Self { prepared, options: *options }
    }
}

impl Statistic for SelEnergyStatistic<'_> {
    type Input = Partition;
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

    fn evaluate(
        &self,
        batch: &[Partition],
        scratch: &mut DcvScratch,
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        let Self { prepared, options } = self;
        let scores = prepared.dcv().score_batch(batch, scratch)?;
        for ((groups, scores), values) in
            batch.iter().zip(scores).zip(values.chunks_mut(self.width()))
        {
            let tree = maximum_spanning_tree(prepared.features().len(), scores)?;
            for (value, &arm) in values.iter_mut().zip(options.arms()) {
                *value = prepared.search(&tree, groups, arm, &options.search)?.score;
            }
        }
        Ok(())
    }
}

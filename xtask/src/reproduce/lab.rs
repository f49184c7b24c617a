//! What a study is given: its size, its data, and a way to run replicates that survives a kill.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use ratiomics_core::Seed;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::Checkpoint;
use super::inputs::Inputs;
use super::profile::{Extent, Profile};

/// The named numbers of one replicate. A decision is 1 or 0, and what is undefined is left out.
#[derive(Clone, Debug, Default, Serialize, serde::Deserialize)]
pub struct Record(BTreeMap<String, f64>);

impl Record {
    pub fn set(&mut self, name: impl Into<String>, value: impl Into<f64>) {
        self.0.extend(Some((name.into(), value.into())).filter(|(_, value)| value.is_finite()));
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.get(name).copied()
    }
}

/// The values that the records have under one name.
pub fn column<'a>(records: impl IntoIterator<Item = &'a Record>, name: &str) -> Vec<f64> {
    records.into_iter().filter_map(|record| record.get(name)).collect()
}

#[derive(Clone, Copy)]
pub struct Replicate {
    pub index: usize,
    /// Unrelated to that of any other replicate or experiment.
    pub seed: Seed,
}

pub struct Lab {
    pub extent: Extent,
    pub seed: Seed,
    pub inputs: Inputs,
    checkpoint: Mutex<Checkpoint>,
}

impl Lab {
    pub(super) fn new(extent: Extent, seed: Seed, inputs: Inputs, checkpoint: Checkpoint) -> Self {
        Self { extent, seed, inputs, checkpoint: Mutex::new(checkpoint) }
    }

    /// The value for the present profile.
    pub fn pick<T>(&self, smoke: T, standard: T, paper: T) -> T {
        match self.extent.profile {
            Profile::Smoke => smoke,
            Profile::Standard => standard,
            Profile::Paper => paper,
        }
    }

    /// One axis of a grid, of which only the smoke profile takes less than the `whole`.
    pub fn grid<T: Clone>(&self, smoke: &[T], whole: &[T]) -> Vec<T> {
        self.pick(smoke, whole, whole).to_vec()
    }

    /// Runs the replicates that are not saved yet, and returns all in order; in a shard, only its own.
    ///
    /// Results are stored under the name of the `experiment`, so that name must say all that they
    /// depend on within a profile. Studies that name the same experiment share its results.
    pub fn replicates<T: Serialize + DeserializeOwned>(
        &self,
        experiment: &str,
        count: usize,
        run: impl Fn(Replicate) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let count = count.min(self.extent.most_replicates);
        let due = Mutex::new(self.checkpoint().due(experiment, count)?.into_iter());
        let next = || due.lock().ok()?.next();
        let work = || {
            // A pool of its own keeps a replicate on one thread, where it stops soonest and can be timed.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
            std::iter::from_fn(next)
                .try_for_each(|index| pool.install(|| self.run(experiment, index, &run)))
        };
        std::thread::scope(|scope| {
            let workers =
                Vec::from_iter((0..rayon::current_num_threads()).map(|_| scope.spawn(work)));
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })?;
        self.stored(experiment, count)
    }

    /// One job that may use every thread. There is no result if it belongs to another shard.
    pub fn once<T: Serialize + DeserializeOwned>(
        &self,
        experiment: &str,
        run: impl Fn(Seed) -> Result<T>,
    ) -> Result<Option<T>> {
        let due = self.checkpoint().due(experiment, 1)?;
        due.into_iter().try_for_each(|index| self.run(experiment, index, &|one| run(one.seed)))?;
        Ok(self.stored(experiment, 1)?.pop())
    }

    /// The seed that a replicate is given.
    pub fn seed_of(&self, experiment: &str, index: usize) -> Seed {
        self.seed.purpose(experiment).child(index as u64)
    }

    fn run<T: Serialize>(
        &self,
        experiment: &str,
        index: usize,
        run: &impl Fn(Replicate) -> Result<T>,
    ) -> Result<()> {
        let seed = self.seed_of(experiment, index);
        let result = run(Replicate { index, seed })
            .with_context(|| format!("in replicate {index} of {experiment:?}"))?;
        self.checkpoint().save(experiment, index, serde_json::to_value(result)?)
    }

    /// Fresh results are read back too, so that a resumed run cannot differ.
    fn stored<T: DeserializeOwned>(&self, experiment: &str, count: usize) -> Result<Vec<T>> {
        let checkpoint = self.checkpoint();
        let results = (0..count).filter_map(|index| checkpoint.get(experiment, index));
        results.map(|result| T::deserialize(result)).collect::<Result<_, _>>().with_context(|| {
            format!(
                "a saved result of {experiment:?} is damaged; delete its lines from the checkpoint"
            )
        })
    }

    fn checkpoint(&self) -> MutexGuard<'_, Checkpoint> {
        self.checkpoint.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

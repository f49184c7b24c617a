//! What all analyses have in common.

use std::borrow::Cow;

use ratiomics_core::{Memory, Progress, Silent};
use ratiomics_dataset::{Dataset, Needs};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Dropped, Error, OptionError, Tables};

/// The version of a result's JSON and of its tables.
pub const FORMAT_VERSION: u32 = 1;

/// The q-value up to which a feature, a pair or a difference counts as found.
pub const FALSE_DISCOVERY_RATE: f64 = 0.05;

/// An analysis with all its settings. [`Default`] gives those of the command line.
pub trait Request: Clone + Default + Serialize + DeserializeOwned {
    /// What it finds. Serialised, that is `result.json`, which leaves out the [`Tables`].
    type Output: Tables + Serialize + DeserializeOwned;

    /// Refuses settings that contradict each other or would have no effect. [`Request::run`] does this
    /// too, so it only saves reading the data first.
    fn check(&self) -> Result<(), OptionError> {
        Ok(())
    }

    /// What it needs of a data set, for a reader to know beforehand.
    fn needs(&self) -> Needs;

    /// The folders in which the result may have tables, one for each group or subgroup.
    fn folders(&self, _data: &Dataset) -> Result<Vec<String>, Error> {
        Ok(Vec::new())
    }

    /// Runs the analysis on the caller's rayon pool.
    fn run(&self, data: &Dataset, context: &Context) -> Result<Self::Output, Error>;
}

/// What an analysis runs under. None of it changes a result.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// Is told of each step, and may cancel the analysis.
    pub progress: &'a dyn Progress,
    /// An analysis that would need more is refused at the start.
    pub memory: Memory,
}

impl Default for Context<'_> {
    fn default() -> Self {
        Self { progress: &Silent, memory: Memory::default() }
    }
}

impl Context<'_> {
    /// Runs one `task` that cannot be interrupted, unless the analysis has been cancelled.
    pub(crate) fn step<T>(
        &self,
        task: &str,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.progress.begin(task, 1);
        self.advance(0)?;
        let done = work()?;
        self.advance(1).map(|()| done)
    }

    pub(crate) fn advance(&self, steps: usize) -> Result<(), Error> {
        if self.progress.advance(steps).is_break() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// The keys with which every result begins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The [`FORMAT_VERSION`] that it was written in.
    pub format_version: u32,
    /// The version of ratiomics.
    pub ratiomics: String,
    /// The kind of analysis, by the name of its command.
    pub command: String,
}

impl Header {
    pub(crate) fn new(command: &str) -> Self {
        let ratiomics = env!("CARGO_PKG_VERSION").into();
        Self { format_version: FORMAT_VERSION, ratiomics, command: command.into() }
    }
}

/// The samples that a request can use, and the account of those that it cannot.
pub(crate) fn usable<'a>(
    request: &impl Request,
    data: &'a Dataset,
) -> Result<(Cow<'a, Dataset>, Dropped), Error> {
    request.check()?;
    let columns = request.needs().columns;
    let data = data.complete_in(&columns)?;
    let dropped = Dropped { notes: data.notes_for(&columns)?, ..Dropped::of(&data) };
    Ok((data, dropped))
}

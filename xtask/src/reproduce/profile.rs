use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// A few replicates of everything, to show that it runs
    Smoke,
    /// For one machine: every cell, with fewer replicates and permutations
    Standard,
    /// The published size
    Paper,
}

/// How much of each study a run does.
#[derive(Clone, Copy)]
pub struct Extent {
    pub profile: Profile,
    pub most_replicates: usize,
    pub has_omnibus: bool,
}

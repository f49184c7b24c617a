use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// A few replicates of everything, to show that it runs
    Smoke,
    /// For one machine: 199 permutations and a coarser grid
    Standard,
    /// The published size
    Paper,
}

use std::path::PathBuf;

use ratiomics_rftest::ForestOptions;

pub const LEVEL: f64 = 0.05;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the rows whose names contain one of these, such as forest/, /design- or real/
    filters: Vec<String>,
    /// Data sets for each row
    #[arg(long, default_value_t = 2000)]
    pub replicates: u64,
    /// Permutations for each test
    #[arg(long, default_value_t = 199)]
    pub permutations: usize,
    /// Trees in each forest of the omnibus test, and on real tables of RFtest too
    #[arg(long, default_value_t = ForestOptions::default().trees)]
    pub omnibus_trees: usize,
    /// Folder with the table.tsv and tree.nwk that RFtest's scenarios resample [default: the throat study]
    #[arg(long, value_name = "DIR")]
    pub template: Option<PathBuf>,
    /// Folder with the real studies ibd, gut_standin and feeding [default: only the throat study]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
}

impl Args {
    pub fn wants(&self, row: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| row.contains(filter))
    }
}

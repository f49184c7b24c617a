//! Where results go: standard output, and the folder of `--out`.

mod folder;
mod results;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use self::folder::Folder;
pub use self::folder::folder_name;
pub use self::results::Results;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print one JSON object in place of the readable summary
    #[arg(long)]
    pub json: bool,

    /// Write report.html, result.json, TSV tables and SVG figures to this folder, replacing an
    /// earlier result there
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl Output {
    /// Fails before a long analysis if the `files` that it may give could not be saved.
    pub fn prepare(
        &self,
        files: impl IntoIterator<Item: Into<String>>,
        inputs: &[&Path],
    ) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        let files = files.into_iter().map(Into::into).chain(["report.html".into()]);
        Folder::open(path)?.check(&Vec::from_iter(files), inputs)
    }

    /// Saves and prints the results. No file in `inputs` is touched.
    pub fn deliver(&self, mut results: Results, inputs: &[&Path]) -> Result<()> {
        // Printed even if saving fails, so that the analysis is not lost.
        let saved = self.out.as_deref().map_or(Ok(()), |path| {
            results.finish_report();
            Folder::open(path)?.save(&results.json, &results.files, inputs)
        });
        let text = if self.json { format!("{:#}\n", results.json) } else { results.summary };
        let printed = io::stdout().write_all(text.as_bytes());
        saved?;
        Ok(printed?)
    }
}

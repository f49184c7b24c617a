//! Running a request, and sending its result to standard output and the folder of `--out`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use ratiomics_analysis::{Context, Dataset, Dropped, Error, Request};
use ratiomics_report::{Render, warnings_of, write_tsv};

use crate::memory;
use crate::messages::tell;
use crate::progress::Bar;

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
    /// Runs the request, and delivers its result. No file among the `inputs` is touched.
    pub fn answer<R>(
        &self,
        request: &R,
        data: Dataset,
        inputs: &[&Path],
        bare: Option<&str>,
    ) -> Result<()>
    where
        R: Request<Output: Render<Request = R>>,
    {
        self.answer_by(request, data, inputs, bare, |data, context| request.run(data, context))
    }

    /// [`Output::answer`] for a request that is `run` in a way of its own.
    pub fn answer_by<R: Request<Output: Render<Request = R>>>(
        &self,
        request: &R,
        data: Dataset,
        inputs: &[&Path],
        bare: Option<&str>,
        run: impl Fn(&Dataset, &Context) -> Result<R::Output, Error>,
    ) -> Result<()> {
        let analyse = || {
            if let Some(folder) = &self.out {
                R::Output::check_folder(
                    request,
                    &request.folders(&data)?,
                    Some(&data),
                    folder,
                    inputs,
                )?;
            }
            anyhow::Ok(watched(|context| run(&data, context))?)
        };
        // How the files were read is often why an analysis fails.
        let result =
            analyse().inspect_err(|_| warn(&data.notes, &warnings_of(&Dropped::of(&data))))?;
        drop(data);
        self.deliver(&result, inputs, bare)
    }

    /// Saves and prints a result. Without `--out`, the table called `bare` takes the summary's place.
    pub fn deliver(
        &self,
        result: &impl Render,
        inputs: &[&Path],
        bare: Option<&str>,
    ) -> Result<()> {
        let report = if self.out.is_some() {
            result.report(Some(&command_line()))
        } else {
            result.summary()
        };
        warn(&report.notes, &report.warnings);
        let saved =
            self.out.as_deref().map_or(Ok(()), |folder| result.save(&report, folder, inputs));
        // Printed even if saving fails, so that the analysis is not lost.
        let stdout = &mut io::stdout().lock();
        let printed = match bare.filter(|_| self.out.is_none()).and_then(|name| result.table(name))
        {
            Some(table) => write_tsv(&table, stdout),
            None if self.json => writeln!(stdout, "{}", serde_json::to_string_pretty(result)?),
            None => stdout.write_all(report.summary.as_bytes()),
        };
        saved?;
        Ok(printed?)
    }
}

/// Runs an analysis with a progress bar, in the memory that is free.
pub fn watched<T>(analysis: impl FnOnce(&Context) -> Result<T, Error>) -> Result<T, Error> {
    analysis(&Context { progress: &Bar::new(), memory: memory::available() })
}

fn warn(notes: &[String], warnings: &[String]) {
    notes.iter().for_each(|note| tell("note", note));
    warnings.iter().for_each(|warning| tell("warning", warning));
}

/// This run, as it would be typed again.
fn command_line() -> String {
    let words = std::env::args_os().skip(1).map(|word| quoted(&word.to_string_lossy()));
    Vec::from_iter(["ratiomics".into()].into_iter().chain(words)).join(" ")
}

/// A word as a POSIX shell takes it.
fn quoted(word: &str) -> String {
    match !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./,=:+".contains(c)) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

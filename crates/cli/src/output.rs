//! Where results go: standard output, and the folder of `--out`.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde_json::{Value, json};

/// The version of `result.json` and the tables beside it.
const FORMAT_VERSION: u32 = 1;
const RESULT: &str = "result.json";

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print one JSON object in place of the readable summary
    #[arg(long)]
    pub json: bool,

    /// Write result.json and TSV tables to this folder, replacing an earlier result there
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

type WriteFile<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + Sync + 'a>;

/// Everything that a command has to say.
pub struct Results<'a> {
    summary: String,
    json: Value,
    files: Vec<(String, WriteFile<'a>)>,
}

impl<'a> Results<'a> {
    pub fn new(command: &str) -> Self {
        let json = json!({ "format_version": FORMAT_VERSION, "ratiomics": env!("CARGO_PKG_VERSION"), "command": command });
        Self { summary: String::new(), json, files: Vec::new() }
    }

    /// Adds a line to the readable summary.
    pub fn say(&mut self, line: impl AsRef<str>) {
        self.summary.extend([line.as_ref(), "\n"]);
    }

    /// Adds a line with a label in the margin.
    pub fn item(&mut self, label: &str, text: impl AsRef<str>) {
        self.say(format!("  {label:<13}{}", text.as_ref()));
    }

    /// Adds a key to the JSON object.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.json[key] = value.into();
    }

    /// Adds a file to the folder of `--out`.
    pub fn file(
        &mut self,
        name: impl Into<String>,
        write: impl Fn(&mut dyn Write) -> io::Result<()> + Sync + 'a,
    ) {
        self.files.push((name.into(), Box::new(write)));
    }

    /// Moves the summary and the files of `part` to a subfolder, and returns its JSON object.
    pub fn nest(&mut self, folder: &str, part: Self) -> Value {
        let Self { summary, mut json, files } = part;
        self.file(format!("{folder}/summary.txt"), move |sink| sink.write_all(summary.as_bytes()));
        self.files
            .extend(files.into_iter().map(|(name, write)| (format!("{folder}/{name}"), write)));
        json["folder"] = format!("{folder}/").into();
        json
    }
}

/// A label as a folder name that is safe on any system, and unlike those `taken`.
pub fn folder_name(label: &str, taken: &mut HashSet<String>) -> String {
    let mut name: String = label
        .chars()
        .take(50)
        .map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' })
        .collect();
    while !taken.insert(name.to_lowercase()) {
        name.push('_');
    }
    name
}

impl Output {
    /// Fails before a long analysis if its results could not be saved.
    pub fn prepare(&self) -> Result<()> {
        let Some(folder) = &self.out else { return Ok(()) };
        let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        probe.with_context(|| {
            format!("cannot write to {}; choose another --out", folder.display())
        })?;
        earlier_files(folder).map(drop)
    }

    /// Saves and prints the results. No file in `inputs` is touched.
    pub fn deliver(&self, results: Results, inputs: &[&Path]) -> Result<()> {
        // Printed even if saving fails, so that the analysis is not lost.
        let saved = self.out.as_ref().map_or(Ok(()), |folder| save(&results, folder, inputs));
        let text = if self.json { format!("{:#}\n", results.json) } else { results.summary };
        let printed = io::stdout().write_all(text.as_bytes());
        saved?;
        Ok(printed?)
    }
}

/// Makes sure that the folder of `path` exists.
fn with_parent(path: PathBuf) -> io::Result<PathBuf> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map(|()| path)
}

/// The files of an earlier result in `folder`. These are the only ones that may be replaced.
fn earlier_files(folder: &Path) -> Result<Vec<String>> {
    let path = folder.join(RESULT);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let result: Value = serde_json::from_slice(&fs::read(&path)?).unwrap_or_default();
    let Some(files) = result["files"].as_array().filter(|_| result["ratiomics"].is_string()) else {
        bail!("{} is not a result of ratiomics; move it, or choose another --out", path.display());
    };
    let stays_inside =
        |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    Ok(files
        .iter()
        .filter_map(Value::as_str)
        .filter(stays_inside)
        .chain([RESULT])
        .map(String::from)
        .collect())
}

/// Writes every file in full beside its place before any earlier one is replaced.
fn save(results: &Results, folder: &Path, inputs: &[&Path]) -> Result<()> {
    let names = Vec::from_iter(results.files.iter().map(|(name, _)| name.clone()));
    let earlier = earlier_files(folder)?;
    for name in names.iter().chain(&earlier) {
        let Ok(path) = folder.join(name).canonicalize() else { continue };
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == path)) {
            bail!("{} is an input, and would be replaced; choose another --out", path.display());
        }
        if !earlier.contains(name) {
            bail!(
                "{} is not part of an earlier result; move it, or choose another --out",
                path.display()
            );
        }
    }

    let mut json = results.json.clone();
    json["files"] = names.clone().into();
    let write_all = || -> io::Result<()> {
        let staging = tempfile::Builder::new().prefix(".ratiomics-").tempdir_in(folder)?;
        results.files.par_iter().try_for_each(|(name, write)| {
            let mut file =
                BufWriter::new(fs::File::create(with_parent(staging.path().join(name))?)?);
            write(&mut file)?;
            file.flush()
        })?;
        fs::write(staging.path().join(RESULT), format!("{json:#}\n"))?;

        for stale in earlier.iter().filter(|&name| name != RESULT).map(|name| folder.join(name)) {
            if stale.exists() {
                fs::remove_file(&stale)?;
            }
            if let Some(subfolder) = stale.parent().filter(|&parent| parent != folder) {
                // Fails, rightly, while anything else is in it.
                let _ = fs::remove_dir(subfolder);
            }
        }
        // With the old tables gone first, whatever lies beside result.json belongs to it.
        for name in [RESULT].into_iter().chain(names.iter().map(String::as_str)) {
            fs::rename(staging.path().join(name), with_parent(folder.join(name))?)?;
        }
        Ok(())
    };
    write_all().with_context(|| format!("cannot save the results in {}", folder.display()))
}

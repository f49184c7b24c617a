//! Replacing one result by another, so that the folder never holds a mixture of the two.
//!
//! The new files are written in full to a hidden folder. The earlier ones then move there too,
//! `result.json` first, and the new ones move out, `result.json` last. So whatever lies beside a
//! `result.json` belongs to it, and a run that ends between the two is undone by the next.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

const RESULT: &str = "result.json";
const STAGING: &str = ".ratiomics-staging";

/// Writes the contents of one file.
pub type WriteFile<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + Sync + 'a>;

/// Why results cannot be saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum SaveError {
    #[error("cannot write to {}: {cause}; choose another folder", folder.display())]
    Io { folder: PathBuf, cause: io::Error },
    #[error("{} is not a result of ratiomics; move it, or choose another folder", .0.display())]
    ForeignResult(PathBuf),
    #[error("{} is not part of an earlier result; move it, or choose another folder", .0.display())]
    ForeignFile(PathBuf),
    #[error("{} is an input, and would be replaced; choose another folder", .0.display())]
    Input(PathBuf),
}

/// The folder of a result, which no other run writes to meanwhile.
pub struct Folder<'a> {
    path: &'a Path,
    new: PathBuf,
    old: PathBuf,
    /// The files of the earlier result. These are the only ones that may be replaced.
    earlier: Vec<String>,
    _lock: Option<File>,
}

impl<'a> Folder<'a> {
    pub fn open(path: &'a Path) -> Result<Self, SaveError> {
        let staging = path.join(STAGING);
        let open = || {
            fs::create_dir_all(path)?;
            // Not every system can lock a folder.
            let _lock = File::open(path).ok().filter(|folder| folder.lock().is_ok());
            let folder = Self {
                path,
                new: staging.join("new"),
                old: staging.join("old"),
                earlier: Vec::new(),
                _lock,
            };
            folder.settle()?;
            fs::create_dir(&staging).and_then(|()| fs::remove_dir(&staging)).map(|()| folder)
        };
        let folder = open().map_err(|cause| SaveError::Io { folder: path.into(), cause })?;
        match files_of(path) {
            Some(earlier) => Ok(Self { earlier, ..folder }),
            None if path.join(RESULT).exists() => Err(SaveError::ForeignResult(path.join(RESULT))),
            None => Ok(folder),
        }
    }

    /// Refuses to replace an input, or anything that is not part of the earlier result.
    pub fn check(&self, names: &[String], inputs: &[&Path]) -> Result<(), SaveError> {
        let inputs = Vec::from_iter(inputs.iter().filter_map(|input| input.canonicalize().ok()));
        for name in names.iter().chain(&self.earlier) {
            let path = self.path.join(name);
            if path.canonicalize().is_ok_and(|path| inputs.contains(&path)) {
                return Err(SaveError::Input(path));
            }
            let is_foreign = path.is_dir() || path.exists() && !self.earlier.contains(name);
            let subfolder = path.parent().filter(|subfolder| subfolder.is_file());
            if let Some(obstacle) = subfolder.or(is_foreign.then_some(&path)) {
                return Err(SaveError::ForeignFile(obstacle.into()));
            }
        }
        Ok(())
    }

    pub fn save(
        self,
        mut json: Value,
        files: &[(String, WriteFile)],
        inputs: &[&Path],
    ) -> Result<(), SaveError> {
        let names = Vec::from_iter(files.iter().map(|(name, _)| name.clone()));
        self.check(&names, inputs)?;
        json["files"] = names.clone().into();
        let replace = || {
            files
                .par_iter()
                .try_for_each(|(name, write)| write_file(&self.new.join(name), write))?;
            write_file(&self.new.join(RESULT), |sink| writeln!(sink, "{json:#}"))?;
            move_files(self.earlier.iter().map(String::as_str), self.path, &self.old)?;
            // From here on, undoing this run also means taking its files out again.
            fs::create_dir_all(&self.old)?;
            File::create(self.old.with_extension("whole"))?;
            move_files(names.iter().map(String::as_str).chain([RESULT]), &self.new, self.path)
        };
        replace()
            .and(self.settle())
            .map_err(|cause| SaveError::Io { folder: self.path.into(), cause })
    }

    /// Clears the hidden folder, after putting the earlier result back if the new one is not in place.
    fn settle(&self) -> io::Result<()> {
        let whole = self.old.with_extension("whole");
        if !self.path.join(RESULT).exists() {
            if whole.exists() {
                let moved = files_of(&self.new).unwrap_or_default();
                let moved =
                    moved.iter().map(String::as_str).filter(|name| !self.new.join(name).exists());
                move_files(moved, self.path, &self.new)?;
                fs::remove_file(whole)?;
            }
            move_files(
                files_of(&self.old).unwrap_or_default().iter().rev().map(String::as_str),
                &self.old,
                self.path,
            )?;
        }
        let staging = self.path.join(STAGING);
        if staging.exists() { fs::remove_dir_all(staging) } else { Ok(()) }
    }
}

/// The files of the result in `folder`, `result.json` first.
fn files_of(folder: &Path) -> Option<Vec<String>> {
    let result: Value = serde_json::from_slice(&fs::read(folder.join(RESULT)).ok()?).ok()?;
    let files = result["files"].as_array().filter(|_| result["ratiomics"].is_string())?;
    let stays_inside =
        |name: &&str| Path::new(name).components().all(|step| matches!(step, Component::Normal(_)));
    Some(
        [RESULT]
            .into_iter()
            .chain(files.iter().filter_map(Value::as_str).filter(stays_inside))
            .map(String::from)
            .collect(),
    )
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn write_file(path: &Path, write: impl Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    create_parent(path)?;
    let mut file = BufWriter::new(File::create(path)?);
    write(&mut file)?;
    file.flush()
}

/// Moves those of the files that exist, and removes the subfolders that this empties.
fn move_files<'a>(names: impl Iterator<Item = &'a str>, from: &Path, to: &Path) -> io::Result<()> {
    for (source, target) in
        names.map(|name| (from.join(name), to.join(name))).filter(|(source, _)| source.exists())
    {
        create_parent(&target)?;
        fs::rename(&source, target)?;
        if let Some(subfolder) = source.parent().filter(|&parent| parent != from) {
            // Fails, rightly, while anything else is in it.
            let _ = fs::remove_dir(subfolder);
        }
    }
    Ok(())
}

//! Finished replicates on disk: one file of JSON lines for each shard, only ever appended to.
//!
//! The first line is a [`Header`]. Every other one is `[experiment, replicate, result]`.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::profile::Profile;

const FORMAT_VERSION: u32 = 1;
const FOLDER: &str = "checkpoints";

/// One of several equal parts of a run, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// The shard that runs a replicate. Each experiment starts at another, to spread the small ones.
    fn owner(self, experiment: &str, replicate: usize) -> usize {
        (crc32fast::hash(experiment.as_bytes()) as usize + replicate) % self.count + 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N with I from 1 to N, as in 3/40")
    }
}

/// Everything besides an experiment's name that its results depend on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub profile: Profile,
    pub seed: u64,
    /// The CRC-32 of each data file.
    pub data: BTreeMap<String, u32>,
}

impl Identity {
    fn check(&self, stored: &Self, path: &Path) -> Result<()> {
        let mut files = self.data.keys().chain(stored.data.keys());
        let difference = match files.find(|&file| self.data.get(file) != stored.data.get(file)) {
            _ if stored.profile != self.profile => {
                format!("--profile {:?}", stored.profile).to_lowercase()
            }
            _ if stored.seed != self.seed => format!("--seed {}", stored.seed),
            Some(file) => format!("other --data, which differ in {file}"),
            None => return Ok(()),
        };
        bail!(
            "{} was made with {difference}; repeat that run's settings, or choose another --out",
            path.display()
        )
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    format_version: u32,
    ratiomics: String,
    shard: Shard,
    #[serde(flatten)]
    identity: Identity,
}

type Results = HashMap<(String, usize), Value>;

/// The replicates that are done, and where further ones go.
pub struct Checkpoint {
    results: Results,
    shard: Shard,
    /// A merge has no file, and may run nothing.
    file: Option<(File, PathBuf)>,
}

impl Checkpoint {
    /// Starts or resumes one shard, and keeps other processes from doing the same.
    pub fn open(out: &Path, identity: Identity, shard: Shard) -> Result<Self> {
        let path = out.join(FOLDER).join(format!("{}-of-{}.jsonl", shard.index, shard.count));
        let open = || {
            fs::create_dir_all(out.join(FOLDER))?;
            File::options().read(true).append(true).create(true).open(&path)
        };
        let mut file = open()
            .with_context(|| format!("cannot write {}; choose another --out", path.display()))?;
        // Some cluster file systems have no locks, and must still work.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!(
                "another run is writing {}; wait for it, or choose another --out",
                path.display()
            );
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;

        let mut results = Results::new();
        let header = parse(&bytes, &path, &mut results)?;
        if let Some(header) = &header {
            identity.check(&header.identity, &path)?;
        }
        file.set_len(whole_lines(&bytes).len() as u64)?;
        if header.is_none() {
            let ratiomics = env!("CARGO_PKG_VERSION").into();
            append(
                &mut file,
                &Header { format_version: FORMAT_VERSION, ratiomics, shard, identity },
            )?;
        }
        Ok(Self { results, shard, file: Some((file, path)) })
    }

    /// Joins the shards of one run, all of which must be there.
    pub fn merge(out: &Path, identity: &Identity) -> Result<Self> {
        let (folder, mut results, mut headers) = (out.join(FOLDER), Results::new(), Vec::new());
        let nothing =
            || format!("there are no shards in {}; run them with --shard first", folder.display());
        let mut paths: Vec<_> = fs::read_dir(&folder)
            .with_context(nothing)?
            .map(|entry| entry.map(|entry| entry.path()))
            .collect::<Result<_, _>>()?;
        paths.sort();
        for path in
            paths.into_iter().filter(|path| path.extension().is_some_and(|end| end == "jsonl"))
        {
            if let Some(header) = parse(&fs::read(&path)?, &path, &mut results)? {
                identity.check(&header.identity, &path)?;
                headers.push((header, path));
            }
        }
        let (first, first_path) = headers.first().with_context(nothing)?;
        for (header, path) in &headers {
            ensure!(
                (header.shard.count, &header.ratiomics) == (first.shard.count, &first.ratiomics),
                "{} and {} differ in the number of shards or the version of ratiomics; move one run's files away",
                first_path.display(),
                path.display()
            );
        }
        let count = first.shard.count;
        let missing = (1..=count)
            .filter(|&index| headers.iter().all(|(header, _)| header.shard.index != index));
        let missing = Vec::from_iter(missing.map(|index| format!("{index}/{count}")));
        ensure!(
            missing.is_empty(),
            "missing shards: {}; run them with --shard, then merge again",
            missing.join(", ")
        );
        Ok(Self { results, shard: first.shard, file: None })
    }

    pub fn get(&self, experiment: &str, replicate: usize) -> Option<&Value> {
        self.results.get(&(experiment.into(), replicate))
    }

    /// The replicates among the first `count` that this process has yet to run.
    pub fn due(&self, experiment: &str, count: usize) -> Result<Vec<usize>> {
        let mut missing = (0..count).filter(|&replicate| self.get(experiment, replicate).is_none());
        let owner = |replicate| self.shard.owner(experiment, replicate);
        if self.file.is_none()
            && let Some(replicate) = missing.next()
        {
            bail!(
                "shard {}/{} lacks replicate {replicate} of {experiment:?}; resume it with --shard, then merge again",
                owner(replicate),
                self.shard.count
            );
        }
        Ok(missing.filter(|&replicate| owner(replicate) == self.shard.index).collect())
    }

    pub fn save(&mut self, experiment: &str, replicate: usize, result: Value) -> Result<()> {
        let (file, path) = self.file.as_mut().context("a merge runs nothing")?;
        append(file, &(experiment, replicate, &result))
            .with_context(|| format!("cannot write {}", path.display()))?;
        self.results.insert((experiment.into(), replicate), result);
        Ok(())
    }
}

fn append(file: &mut File, line: &impl Serialize) -> Result<()> {
    Ok(file.write_all((serde_json::to_string(line)? + "\n").as_bytes())?)
}

/// A run that is killed while it writes leaves half a line.
fn whole_lines(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1)]
}

/// Adds a file's replicates to `results`. There is no header if the run ended before writing one.
fn parse(bytes: &[u8], path: &Path, results: &mut Results) -> Result<Option<Header>> {
    let mut lines = whole_lines(bytes).split_inclusive(|&byte| byte == b'\n');
    let Some(first) = lines.next() else { return Ok(None) };
    let foreign =
        || format!("{} is not a checkpoint; move it, or choose another --out", path.display());
    let header: Value = serde_json::from_slice(first).with_context(foreign)?;
    let version = header["format_version"].as_u64().with_context(foreign)?;
    ensure!(
        version <= FORMAT_VERSION.into(),
        "{} has format version {version}; use a newer ratiomics",
        path.display()
    );
    for (line, number) in lines.zip(2..) {
        let (experiment, replicate, result) = serde_json::from_slice(line).with_context(|| {
            format!(
                "{}, line {number} is damaged; delete that line, and its replicate runs again",
                path.display()
            )
        })?;
        results.insert((experiment, replicate), result);
    }
    serde_json::from_value(header).with_context(foreign).map(Some)
}

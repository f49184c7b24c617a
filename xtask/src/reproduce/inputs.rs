//! The data folder, and what stands in for the parts that it lacks.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use ratiomics_core::Seed;
use ratiomics_simulate::{Template, Zinb};

use super::published::Sheet;
use crate::data;

/// The folders whose tables and trees the studies read.
const FOLDERS: [&str; 9] = [
    "gut",
    "gut_standin",
    "mesc",
    "ms",
    "ms_standin",
    "selenergyperm/Data",
    "selenergyperm/Output",
    "soil",
    "soil_standin",
];

/// The label of everything that is simulated for want of a data set.
pub const THROAT_MODEL: &str = "stand-in: a model of the throat study";
/// The samples in the RFtest paper's pool.
const POOL_SIZE: usize = 439;

/// Data, and what to call them in every result.
pub struct Labelled<T> {
    pub data: T,
    pub label: String,
}

pub struct Inputs {
    folder: Option<PathBuf>,
    pool: OnceLock<Labelled<Template>>,
    throat_model: OnceLock<Zinb>,
}

impl Inputs {
    pub fn new(folder: Option<PathBuf>) -> Result<Self> {
        if let Some(folder) = &folder {
            ensure!(
                FOLDERS.iter().chain(&["published"]).any(|name| folder.join(name).is_dir()),
                "{} holds none of the data sets; docs/reproduction.md gives the layout of --data",
                folder.display()
            );
        }
        Ok(Self { folder, pool: OnceLock::new(), throat_model: OnceLock::new() })
    }

    /// The checksum of every file that a result can depend on.
    pub fn checksums(&self) -> Result<BTreeMap<String, u32>> {
        let mut checksums = BTreeMap::new();
        for (name, folder) in FOLDERS.iter().filter_map(|name| Some((name, self.find(name)?))) {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let (path, file) = (entry.path(), entry.file_name().display().to_string());
                if [".csv", ".tsv", ".txt", ".nwk"].iter().any(|end| file.ends_with(end)) {
                    let bytes = fs::read(&path)
                        .with_context(|| format!("cannot read {}", path.display()))?;
                    checksums.insert(format!("{name}/{file}"), crc32fast::hash(&bytes));
                }
            }
        }
        Ok(checksums)
    }

    /// The path of a file or folder within the data, if it is there.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(name)).filter(|path| path.exists())
    }

    /// The folder of a paper's own data set, or else that of its stand-in.
    pub fn own_or_stand_in(&self, name: &str) -> Option<Labelled<PathBuf>> {
        let own = self.find(name).map(|data| Labelled { data, label: name.into() });
        let stand_in = format!("{name}_standin");
        own.or_else(|| {
            Some(Labelled { data: self.find(&stand_in)?, label: format!("stand-in: {stand_in}") })
        })
    }

    /// One of the tables of published results.
    pub fn published(&self, name: &str) -> Result<Sheet> {
        self.find(&format!("published/{name}.tsv"))
            .map_or(Ok(Sheet::default()), |path| Sheet::read(&path, b'\t'))
    }

    /// The samples that RFtest's scenarios draw from.
    pub fn pool(&self) -> Result<&Labelled<Template>> {
        cached(&self.pool, || {
            Ok(match self.own_or_stand_in("gut") {
                Some(Labelled { data, label }) => Labelled { data: data::template(&data)?, label },
                None => {
                    let throat = data::template(&data::throat())?;
                    let data = Template::drawn(
                        self.throat_model()?,
                        throat.tree(),
                        POOL_SIZE,
                        Seed::DEFAULT,
                    )?;
                    Labelled { data, label: THROAT_MODEL.into() }
                }
            })
        })
    }

    /// What stands in for an absent template.
    pub fn throat_model(&self) -> Result<&Zinb> {
        cached(&self.throat_model, || {
            Ok(Zinb::fit(&data::load(&data::throat(), "table.tsv")?.table)?)
        })
    }
}

fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

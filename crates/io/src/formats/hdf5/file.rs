//! The only code that knows the HDF5 library. It checks each dataset's size before reading it.

use std::path::Path;

use ratiomics_dataset::Values;
use rust_hdf5::{DatatypeMessage, H5Dataset, H5File, H5Group, Hdf5Error};

use crate::Problem;
use crate::limits::most_unpacked;

impl From<Hdf5Error> for Problem {
    fn from(error: Hdf5Error) -> Self {
        Self::damaged("HDF5", error)
    }
}

pub struct File {
    file: H5File,
    most_bytes: u64,
}

impl File {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Ok(Self {
            file: H5File::options().no_locking().open(path)?,
            most_bytes: most_unpacked(path.metadata()?.len()),
        })
    }

    fn group(&self, name: &str) -> Option<H5Group> {
        name.split_terminator('/')
            .try_fold(self.file.root_group(), |group, step| group.group(step).ok())
    }

    pub fn is_dataset(&self, name: &str) -> bool {
        self.file.dataset(name).is_ok()
    }

    /// The names within a group, of which there are none if it does not exist.
    pub fn members(&self, group: &str) -> Vec<String> {
        self.group(group).and_then(|group| group.link_names().ok()).unwrap_or_default()
    }

    pub fn text_attribute(&self, group: &str, name: &str) -> Option<String> {
        self.group(group)?.attr_string(name).ok()
    }

    fn dataset(&self, name: &str) -> Result<H5Dataset, Problem> {
        let dataset = self.file.dataset(name)?;
        if !dataset.external_files()?.is_empty()
            || dataset.virtual_mappings().is_ok_and(|sources| !sources.is_empty())
        {
            return Err(Problem::damaged(
                "HDF5",
                format!("{name} keeps its values in other files"),
            ));
        }
        // Each element takes at least the eight bytes of a number once it is read.
        let bytes = dataset.total_elements()?.saturating_mul(dataset.element_size().max(8) as u64);
        if bytes > self.most_bytes { Err(Problem::Expansion) } else { Ok(dataset) }
    }

    pub fn shape(&self, name: &str) -> Result<Vec<u64>, Problem> {
        Ok(self.dataset(name)?.shape()?)
    }

    pub fn integers(&self, name: &str) -> Result<Vec<i64>, Problem> {
        let dataset = self.dataset(name)?;
        Ok(match dataset.datatype()? {
            // How h5py stores booleans.
            DatatypeMessage::Enum { .. } if dataset.element_size() == 1 => {
                dataset.read_raw_bytes()?.into_iter().map(i64::from).collect()
            }
            _ => dataset.read_numeric_as()?,
        })
    }

    pub fn numbers(&self, name: &str) -> Result<Vec<f64>, Problem> {
        let dataset = self.dataset(name)?;
        Ok(match dataset.datatype()? {
            DatatypeMessage::FloatingPoint { .. } => dataset.read_numeric_as()?,
            _ => self.integers(name)?.into_iter().map(|value| value as f64).collect(),
        })
    }

    /// Any dataset as text, row by row.
    pub fn texts(&self, name: &str) -> Result<Vec<String>, Problem> {
        let dataset = self.dataset(name)?;
        Ok(match dataset.datatype()? {
            _ if dataset.total_elements()? == 0 => Vec::new(),
            DatatypeMessage::FloatingPoint { size: 4, .. } => {
                self.numbers(name)?.iter().map(|&x| (x as f32).to_string()).collect()
            }
            DatatypeMessage::FloatingPoint { .. } => {
                self.numbers(name)?.iter().map(f64::to_string).collect()
            }
            DatatypeMessage::FixedPoint { .. } => {
                self.integers(name)?.iter().map(i64::to_string).collect()
            }
            DatatypeMessage::Enum { .. } => self
                .integers(name)?
                .iter()
                .map(|&flag| if flag == 0 { "False" } else { "True" }.into())
                .collect(),
            // Writers often call their UTF-8 ASCII.
            _ => dataset.read_strings_lossy()?,
        })
    }

    /// A group with the `data`, `indices` and `indptr` of a matrix that is compressed by rows.
    pub fn compressed_rows(&self, group: &str, shape: (usize, usize)) -> Result<Values, Problem> {
        let [starts, columns] =
            ["indptr", "indices"].map(|name| self.integers(&format!("{group}/{name}")));
        let (starts, columns, data) = (starts?, columns?, self.numbers(&format!("{group}/data"))?);
        let ends = (starts.first().copied(), starts.last().copied());
        if starts.len() != shape.0 + 1
            || !starts.is_sorted()
            || ends != (Some(0), Some(data.len() as i64))
            || columns.len() != data.len()
        {
            return Err(Problem::damaged(
                "HDF5",
                format!("the parts of {group} do not fit together, or with the IDs"),
            ));
        }
        let places = (0..)
            .zip(starts.windows(2))
            .flat_map(|(row, span)| (span[0]..span[1]).map(move |place| (row, place as usize)));
        Ok(Values::sparse(
            shape,
            places.map(|(row, place)| (row, columns[place] as u64, data[place])),
        )?)
    }
}

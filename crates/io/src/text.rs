//! Delimited text, or a sheet of a workbook, as rows of trimmed cells.

use std::path::{Path, PathBuf};

use crate::lines::Lines;
use crate::row::Row;
use crate::source::Content;
use crate::workbook::Cells;
use crate::{Problem, ReadError, Selection};

/// The rows of one file.
pub(crate) struct Rows {
    pub path: PathBuf,
    pub separator: u8,
    origin: Origin,
}

enum Origin {
    Text(Box<Lines>),
    Workbook(Cells),
}

impl Rows {
    /// `sheet` is the one wanted of a workbook, and `selection` the option that names it.
    pub fn new(
        content: Content,
        path: &Path,
        (sheet, selection): (Option<&str>, Selection),
    ) -> Result<Self, ReadError> {
        let fail = |problem| ReadError::new(path, problem);
        let (separator, origin) = match content {
            // A workbook's numbers come with a point and without thousands separators, as in a CSV.
            Content::Workbook(file) => {
                (b',', Origin::Workbook(Cells::read(file.path(), sheet, selection).map_err(fail)?))
            }
            Content::Text(_) if sheet.is_some() => {
                return Err(fail(Problem::Foreign("text, which has no sheets; name none")));
            }
            Content::Text(text) => Lines::new(text, path)
                .map(|lines| (lines.separator, Origin::Text(Box::new(lines))))?,
            Content::Hdf5(_) => return Err(fail(Problem::Foreign(HDF5_NOT_READ))),
        };
        Ok(Self { path: path.into(), separator, origin })
    }

    /// The names of a workbook's sheets.
    pub fn sheets(&self) -> &[String] {
        match &self.origin {
            Origin::Text(_) => &[],
            Origin::Workbook(cells) => &cells.sheets,
        }
    }

    /// Overwrites `row` with the next one, or says false at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        match &mut self.origin {
            Origin::Text(lines) => lines.read(row),
            Origin::Workbook(cells) => Ok(cells.read_row(row)),
        }
    }
}

const HDF5_NOT_READ: &str = match cfg!(feature = "hdf5") {
    true => "an HDF5 file, which can only be the table; its own metadata are then read with it",
    false => "an HDF5 file; build ratiomics-io with its feature hdf5",
};

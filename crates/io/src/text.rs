//! Delimited text, or a sheet of a workbook, as rows of trimmed cells.

use std::path::{Path, PathBuf};

use crate::lines::Lines;
use crate::source::{Content, open};
use crate::workbook::Cells;
use crate::{Part, Problem, ReadError, ReadOptions};
use csv::StringRecord;

/// The separator and the header are found from this many lines.
pub(crate) const PREVIEW_LINES: usize = 50;

/// One row of a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub line: u64,
    pub record: StringRecord,
}

impl Row {
    pub fn new<'a>(line: u64, cells: impl IntoIterator<Item = &'a str>) -> Self {
        Self { line, record: cells.into_iter().collect() }
    }

    /// A cell as it stands, untrimmed.
    #[inline]
    pub fn bytes(&self, column: usize) -> &[u8] {
        self.record.as_byte_record().get(column).unwrap_or_default()
    }

    /// A cell past the end is empty.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        trim(self.record.get(column).unwrap_or_default())
    }
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.record.iter().map(trim)
    }

    pub fn first(&self) -> &str {
        self.cells().next().unwrap_or_default()
    }

    /// The number of cells, empty ones included.
    pub fn len(&self) -> usize {
        self.record.len()
    }

    /// The number of cells up to the last that is not empty.
    pub fn extent(&self) -> usize {
        self.len() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }
}

/// Also trims the invisible characters that come along with pasted text.
#[inline]
fn trim(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'0'..=b'9'] | [b'0'..=b'9', .., b'0'..=b'9'] => cell,
        _ => {
            let cell = cell
                .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
            cell.strip_prefix('\'').filter(|rest| could_be_formula(rest)).unwrap_or(cell)
        }
    }
}

/// Whether a spreadsheet might run `text`. A writer guards such a cell with a leading apostrophe, and
/// the readers here take that off again.
pub fn could_be_formula(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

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
    /// `member` is as for [`open`]. `sheet` is the one wanted of a workbook, and the option that names it.
    pub fn open(
        path: &Path,
        member: &[&str],
        sheet: (Option<&str>, Part),
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        Self::of(
            open(path, member, options).map_err(|problem| ReadError::new(path, problem))?,
            path,
            sheet,
        )
    }

    pub fn of(
        content: Content,
        path: &Path,
        (sheet, part): (Option<&str>, Part),
    ) -> Result<Self, ReadError> {
        let fail = |problem| ReadError::new(path, problem);
        let (separator, origin) = match content {
            // A workbook's numbers come with a point and without thousands separators, as in a CSV.
            Content::Workbook(file) => {
                (b',', Origin::Workbook(Cells::read(file.path(), sheet, part).map_err(fail)?))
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

/// The most frequent of a few numbers; the largest of equals.
pub(crate) fn most_common(values: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    values
        .clone()
        .max_by_key(|&value| (values.clone().filter(|&other| other == value).count(), value))
}

//! Delimited text, or a sheet of a workbook, as rows of trimmed cells.

use std::cmp::Reverse;
use std::io::{BufRead, Cursor, Read};
use std::path::{Path, PathBuf};

use crate::source::{Content, open};
use crate::workbook::Cells;
use crate::{Part, Problem, ReadError, ReadOptions};
use csv::{ReaderBuilder, StringRecord, Terminator};

/// The separator and the header are found from this many lines.
pub(crate) const PREVIEW_LINES: usize = 50;

/// One row of a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub line: u64,
    record: StringRecord,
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

/// The rows of delimited text.
struct Lines {
    path: PathBuf,
    separator: u8,
    reader: csv::Reader<Box<dyn Read>>,
    line_end: u8,
}

impl Lines {
    fn new(mut text: Box<dyn BufRead>, path: &Path) -> Result<Self, ReadError> {
        let (fail, mut preview) = (|error| ReadError::new(path, error), Vec::new());
        for _ in 0..PREVIEW_LINES {
            text.read_until(b'\n', &mut preview).map_err(fail)?;
        }
        if preview.contains(&0) {
            return Err(ReadError::new(path, Problem::NotUtf8));
        }

        // A carriage return before a line feed is trimmed off with the rest of the white space.
        let count = |end| preview.iter().filter(|&&byte| byte == end).count();
        let line_end = if count(b'\r') > 2 * count(b'\n') { b'\r' } else { b'\n' };
        let separator = find_separator(&preview, line_end);
        // The last line gets an end, so that every row's line can be counted alike.
        let text: Box<dyn Read> =
            Box::new(Cursor::new(preview).chain(text).chain(Cursor::new([line_end])));
        Ok(Self {
            path: path.into(),
            separator,
            reader: splitter(separator, line_end).from_reader(text),
            line_end,
        })
    }

    fn read(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        let found = self.reader.read_record(&mut row.record);
        let after = self.reader.position();
        row.line = if self.line_end == b'\n' { after.line() - 1 } else { after.record() };
        let found = found.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => ReadError::new(&self.path, error),
            _ => ReadError::at(&self.path, row.line, Problem::NotUtf8),
        })?;

        if row.record.as_slice().as_bytes().contains(&self.line_end) {
            self.check_quotes(row)?;
        }
        if self.separator == b' ' {
            row.record = row.cells().filter(|cell| !cell.is_empty()).collect();
        }
        Ok(found)
    }

    /// A quoted cell may span lines, but not if those lines look like rows of their own.
    fn check_quotes(&self, row: &Row) -> Result<(), ReadError> {
        let (line_end, separator) = (char::from(self.line_end), char::from(self.separator));
        let is_row = |line: &str| line.split(separator).count() >= row.len().max(2);
        if row
            .record
            .iter()
            .any(|cell| cell.split(line_end).skip(1).any(is_row) && cell.ends_with(line_end))
        {
            let start =
                row.line.saturating_sub(row.record.as_slice().matches('\n').count() as u64 - 1);
            return Err(ReadError::at(&self.path, start, Problem::UnclosedQuote));
        }
        Ok(())
    }
}

fn splitter(separator: u8, line_end: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(separator)
        .terminator(Terminator::Any(line_end))
        .has_headers(false)
        .flexible(true);
    builder
}

/// The separator that gives the most rows one width. Spaces are tried last, since names hold them.
fn find_separator(preview: &[u8], line_end: u8) -> u8 {
    let regular_rows = |separator| {
        let records = splitter(separator, line_end).from_reader(preview).into_byte_records();
        let widths =
            Vec::from_iter(records.take(PREVIEW_LINES).flatten().map(|record| record.len()));
        let usual = most_common(widths.iter().copied().filter(|&width| width > 1))?;
        // R leaves the corner cell out of the header.
        let regular =
            widths.iter().filter(|&&width| width == usual || (width > 1 && width + 1 == usual));
        Some(regular.count()).filter(|&rows| rows > 1 || widths.len() <= 2)
    };
    let candidates = [b'\t', b';', b','].into_iter();
    let scored = candidates.filter_map(|separator| Some((separator, regular_rows(separator)?)));
    scored.min_by_key(|&(_, rows)| Reverse(rows)).map_or(b' ', |(separator, _)| separator)
}

/// The most frequent of a few numbers; the largest of equals.
pub(crate) fn most_common(values: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    values
        .clone()
        .max_by_key(|&value| (values.clone().filter(|&other| other == value).count(), value))
}

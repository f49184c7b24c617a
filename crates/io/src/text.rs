//! Delimited text as rows of trimmed cells.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, StringRecord, Terminator};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Problem, ReadError, ReadOptions};

/// The separator and the header are found from this many lines.
pub(crate) const PREVIEW_LINES: usize = 50;

/// One row of a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub line: u64,
    record: StringRecord,
}

impl Row {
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
        _ => cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')),
    }
}

/// The rows of one file.
pub(crate) struct Rows {
    pub path: PathBuf,
    pub separator: u8,
    reader: csv::Reader<Box<dyn Read>>,
    line_end: u8,
}

impl Rows {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, ReadError> {
        let fail = |error| ReadError::new(path, Problem::Io(error));
        let (mut text, mut preview) = (BufReader::new(open_text(path, options)?), Vec::new());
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

    /// Overwrites `row` with the next one, or says false at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool, ReadError> {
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

/// The file's bytes as UTF-8, which is not yet checked.
pub(crate) fn open_text(
    path: &Path,
    options: &ReadOptions,
) -> Result<impl Read + use<>, ReadError> {
    let file = File::open(path).map_err(|error| ReadError::new(path, error))?;
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(options.encoding)
        .bom_override(true)
        .strip_bom(true)
        .utf8_passthru(true)
        .build(file))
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

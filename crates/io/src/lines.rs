//! Splitting text at its separator, whichever that is.

use std::cmp::Reverse;
use std::io::{BufRead, Cursor, Read, Take};
use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, Terminator};

use crate::limits::{MOST_COLUMNS, MOST_ROW_BYTES};
use crate::row::{PREVIEW_LINES, Row, has_previewed_enough, most_common};
use crate::{Problem, ReadError};

/// The rows of delimited text.
pub(crate) struct Lines {
    path: PathBuf,
    pub separator: u8,
    reader: csv::Reader<Take<Box<dyn Read>>>,
    line_end: u8,
}

impl Lines {
    pub fn new(mut text: Box<dyn BufRead>, path: &Path) -> Result<Self, ReadError> {
        let (fail, mut preview) = (|error| ReadError::new(path, error), Vec::new());
        for line in 1..=PREVIEW_LINES {
            let length =
                text.by_ref().take(MOST_ROW_BYTES).read_until(b'\n', &mut preview).map_err(fail)?;
            // Lines may also end in a carriage return alone.
            if length as u64 == MOST_ROW_BYTES
                && !preview[preview.len() - length..].contains(&b'\r')
            {
                let problem = Problem::long_row(MOST_ROW_BYTES, "bytes");
                return Err(ReadError::at(path, line as u64, problem));
            }
            if length as u64 == MOST_ROW_BYTES || has_previewed_enough(line, preview.len()) {
                break;
            }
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
            reader: splitter(separator, line_end).from_reader(text.take(0)),
            line_end,
        })
    }

    pub fn read(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        self.reader.get_mut().set_limit(MOST_ROW_BYTES);
        let found = self.reader.read_record(&mut row.record);
        let after = self.reader.position();
        row.line = if self.line_end == b'\n' { after.line() - 1 } else { after.record() };
        let too_long =
            |most, unit| ReadError::at(&self.path, row.line, Problem::long_row(most, unit));
        if self.reader.get_ref().limit() == 0 {
            return Err(too_long(MOST_ROW_BYTES, "bytes"));
        }
        if row.len() > MOST_COLUMNS {
            return Err(too_long(MOST_COLUMNS as u64, "cells"));
        }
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
    // Rows of tabs may differ in width, as QIIME 2's and mothur's do, and hold commas as well.
    let lines = preview.split(|&byte| byte == line_end).take(PREVIEW_LINES);
    let lines = lines.filter(|line| !line.trim_ascii().is_empty() && !line.starts_with(b"#"));
    let is_everywhere = |separator| lines.clone().all(|line| line.contains(&separator));
    if is_everywhere(b'\t') && !is_everywhere(b',') && !is_everywhere(b';') {
        return b'\t';
    }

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

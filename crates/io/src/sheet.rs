//! The layout that count tables and metadata share: a header, and rows that start with an ID.

use std::collections::VecDeque;

use ratiomics_dataset::text::shorten;

use crate::header::{self, Corner};
use crate::row::{PREVIEW_LINES, Row, has_previewed_enough};
use crate::text::Rows;
use crate::{Problem, ReadError};

/// The header must come within this many rows.
const MOST_COMMENTS: usize = 2000;
/// The bytes in a batch of rows: enough to be worth another thread, and few enough to stay in cache.
const BATCH_BYTES: usize = 640 << 10;

/// A file past its titles and comments, with every row as wide as the header.
pub(crate) struct Sheet {
    /// The column names, that of the ID column first.
    pub header: Vec<String>,
    pub header_line: u64,
    pub corner: Corner,
    /// The titles and comments above the header.
    pub preamble: Vec<Row>,
    /// QIIME 2's rows of `#q2:` that have been passed.
    pub directives: Vec<Row>,
    pub rows: Rows,
    /// Whether a row may end before the header does.
    pub rows_may_be_short: bool,
    /// Rows that were read to find the header.
    waiting: VecDeque<Row>,
}

impl Sheet {
    pub fn new(mut rows: Rows, notes: &mut Vec<String>) -> Result<Self, ReadError> {
        let (mut preview, mut row) = (Vec::new(), Row::default());
        let (mut plain_rows, mut bytes) = (0, 0);
        while plain_rows < PREVIEW_LINES
            && preview.len() < MOST_COMMENTS
            && !has_previewed_enough(preview.len(), bytes)
            && rows.read(&mut row)?
        {
            if row.extent() > 0 {
                plain_rows += usize::from(!row.has_hash());
                bytes += row.size();
                preview.push(std::mem::take(&mut row));
            }
        }
        let Some((place, corner)) = header::find(&preview, rows.separator) else {
            return Err(ReadError::new(&rows.path, Problem::NoTable));
        };
        let waiting = VecDeque::from(preview.split_off(place + 1));
        let row = preview.swap_remove(place);
        if corner == Corner::ProbablyAbsent {
            notes.push(format!(
                "the header of {} is one cell short, as R writes it, so {:?} names the column after the IDs",
                rows.path.display(),
                shorten(row.first())
            ));
        }
        let unnamed = matches!(corner, Corner::Absent | Corner::ProbablyAbsent).then_some("");
        let header = unnamed.into_iter().chain(row.cells().take(row.extent()));
        Ok(Self {
            header: header.map(String::from).collect(),
            header_line: row.line,
            corner,
            preamble: preview,
            directives: Vec::new(),
            rows,
            rows_may_be_short: false,
            waiting,
        })
    }

    /// The first rows below the header, without those that may be comments unless all are.
    pub fn preview(&self) -> Vec<&Row> {
        let has_plain = self.waiting.iter().any(|row| !row.has_hash());
        let is_shown = |row: &&Row| !(has_plain && row.has_hash()) && row.extent() > 1;
        self.waiting.iter().filter(is_shown).collect()
    }

    /// For a file that turns out to have no header.
    pub fn header_is_a_row(&mut self) {
        self.waiting.push_front(Row::new(self.header_line, self.header.iter().map(String::as_str)));
    }

    /// Overwrites `row` with the next row of values, or says false at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        loop {
            match self.waiting.pop_front() {
                Some(waiting) => *row = waiting,
                None if self.rows.read(row)? => {}
                None => return Ok(false),
            }
            let (id, extent, expected) = (row.first(), row.extent(), self.header.len());
            let fits = extent <= expected && (expected <= row.len() || self.rows_may_be_short);
            if id.starts_with("#q2:") {
                self.directives.push(row.clone());
                continue;
            }
            let is_comment = id.starts_with('#') && (extent == 1 || !fits || row.len() < expected);
            if extent == 0 || is_comment {
                continue;
            }
            if fits {
                return Ok(true);
            }
            let found = if row.len() < expected { row.len() } else { extent };
            return Err(self.error(row.line, Problem::Ragged { id: shorten(id), found, expected }));
        }
    }

    /// Overwrites `batch` with the next rows, of which there are none at the end.
    pub fn read_batch(&mut self, batch: &mut Vec<Row>) -> Result<(), ReadError> {
        let (mut count, mut bytes) = (0, 0);
        while bytes < BATCH_BYTES {
            batch.resize_with(batch.len().max(count + 1), Row::default);
            if !self.read(&mut batch[count])? {
                break;
            }
            bytes += batch[count].size();
            count += 1;
        }
        batch.truncate(count);
        Ok(())
    }

    pub fn error(&self, line: u64, problem: impl Into<Problem>) -> ReadError {
        ReadError::at(&self.rows.path, line, problem)
    }
}

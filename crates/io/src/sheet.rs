//! The layout that count tables and metadata share: a header, and rows that start with an ID.

use std::collections::VecDeque;

use crate::error::shorten;
use crate::text::{PREVIEW_LINES, Row, Rows, most_common};
use crate::{Problem, ReadError};

/// The header must come within this many rows.
const MOST_COMMENTS: usize = 2000;

/// A file past its titles and comments, with every row as wide as the header.
pub(crate) struct Sheet {
    /// The column names, that of the ID column first.
    pub header: Vec<String>,
    pub header_line: u64,
    pub rows: Rows,
    /// Whether a row may end before the header does.
    pub rows_may_be_short: bool,
    /// The columns that QIIME 2's row of types calls categorical, once that has been read.
    pub categorical: Vec<String>,
    /// Rows that were read to find the header.
    waiting: VecDeque<Row>,
}

impl Sheet {
    pub fn new(mut rows: Rows) -> Result<Self, ReadError> {
        let (mut waiting, mut row, mut plain_rows) = (VecDeque::new(), Row::default(), 0);
        while plain_rows < PREVIEW_LINES && waiting.len() < MOST_COMMENTS && rows.read(&mut row)? {
            if row.extent() > 0 {
                plain_rows += usize::from(!row.first().starts_with('#'));
                waiting.push_back(row.clone());
            }
        }
        let usual =
            |width: fn(&Row) -> usize| most_common(waiting.iter().map(width).filter(|&n| n > 1));
        let (Some(length), Some(extent)) = (usual(Row::len), usual(Row::extent)) else {
            return Err(ReadError::new(&rows.path, Problem::NoTable));
        };

        while let Some(row) = waiting.pop_front()
            && let Some(next) = waiting.front()
        {
            let lacks_corner = lacks_corner(&row, next, length);
            if lacks_corner || !is_preamble(&row, next, extent) {
                let corner = lacks_corner.then_some("");
                let header = corner.into_iter().chain(row.cells().take(row.extent()));
                return Ok(Self {
                    header: header.map(String::from).collect(),
                    header_line: row.line,
                    rows,
                    rows_may_be_short: false,
                    categorical: Vec::new(),
                    waiting,
                });
            }
        }
        Err(ReadError::new(&rows.path, Problem::NoTable))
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
            if id == "#q2:types" {
                let declared = self
                    .header
                    .iter()
                    .zip(row.cells())
                    .filter(|(_, kind)| kind.eq_ignore_ascii_case("categorical"));
                self.categorical = declared.map(|(name, _)| name.clone()).collect();
            }
            let is_comment =
                id.starts_with("#q2:") || id.starts_with('#') && (extent == 1 || !fits);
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

    /// Overwrites `batch` with up to `size` rows.
    pub fn read_batch(&mut self, batch: &mut Vec<Row>, size: usize) -> Result<(), ReadError> {
        let mut count = 0;
        while count < size {
            batch.resize_with(batch.len().max(count + 1), Row::default);
            if !self.read(&mut batch[count])? {
                break;
            }
            count += 1;
        }
        batch.truncate(count);
        Ok(())
    }

    pub fn error(&self, line: u64, problem: Problem) -> ReadError {
        ReadError::at(&self.rows.path, line, problem)
    }
}

/// Whether `row` is a header as R writes it, with no name above the IDs.
fn lacks_corner(row: &Row, next: &Row, usual_length: usize) -> bool {
    let is_prose = row.len() <= 2 && row.cells().any(|cell| cell.contains([' ', '#', '=']));
    row.len() + 1 == usual_length
        && row.filled() == row.len()
        && next.extent() == usual_length
        && next.line == row.line + 1
        && !row.first().starts_with('#')
        && !is_prose
}

/// Whether `row` is a title or a comment above the header. A header may start with `#` too.
fn is_preamble(row: &Row, next: &Row, usual_extent: usize) -> bool {
    let filled = row.filled() + usize::from(row.first().is_empty());
    let is_short = filled < usual_extent;
    let is_comment = row.first().starts_with('#') && is_short
        || row.first().starts_with("# ") && usual_extent <= 3;
    is_comment || 2 * filled <= usual_extent || is_short && next.line > row.line + 1
}

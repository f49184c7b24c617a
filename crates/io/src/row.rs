//! A row of trimmed cells, from text or from a workbook.

use csv::StringRecord;
use ratiomics_dataset::text::could_be_formula;

/// The separator and the header are found from this many lines.
pub(crate) const PREVIEW_LINES: usize = 50;

/// Whether a preview of very long rows should end early.
pub(crate) fn has_previewed_enough(rows: usize, bytes: usize) -> bool {
    rows >= 4 && bytes > 16 << 20
}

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

    /// About the memory that it takes.
    pub fn size(&self) -> usize {
        self.record.as_slice().len() + size_of::<usize>() * self.len()
    }

    /// Whether it starts as a comment does, and as some headers and IDs do.
    pub fn has_hash(&self) -> bool {
        self.first().starts_with('#')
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

/// The most frequent of a few numbers; the largest of equals.
pub(crate) fn most_common(values: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    values
        .clone()
        .max_by_key(|&value| (values.clone().filter(|&other| other == value).count(), value))
}

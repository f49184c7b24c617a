//! A row of text cells, held in one allocation.

/// One row of the metadata or of a taxonomy.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Its line in a file, or 0.
    pub line: u64,
    text: String,
    ends: Vec<usize>,
}

impl Record {
    /// Takes the cells, and trims them.
    pub fn new<'a>(line: u64, cells: impl IntoIterator<Item = &'a str>) -> Self {
        let mut record = Self { line, ..Self::default() };
        cells.into_iter().for_each(|cell| record.push(cell));
        record
    }

    pub(crate) fn push(&mut self, cell: &str) {
        self.text.push_str(cell.trim());
        self.ends.push(self.text.len());
    }

    /// A cell past the end is empty.
    pub(crate) fn cell(&self, column: usize) -> &str {
        let cell =
            |&end| &self.text[column.checked_sub(1).map_or(0, |before| self.ends[before])..end];
        self.ends.get(column).map_or("", cell)
    }

    /// Adds empty cells until there are `count`.
    pub(crate) fn pad(&mut self, count: usize) {
        self.ends.resize(count, self.text.len());
    }
}

/// Whether a spreadsheet might run `text`. A writer guards such a cell with a leading apostrophe, and
/// a reader takes that off again.
pub fn could_be_formula(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

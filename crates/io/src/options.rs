pub use encoding_rs::Encoding;

/// One direction of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// One in each row.
    Rows,
    /// One in each column.
    Columns,
}

/// The character before the fraction of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1.5`, and `1,500` for one and a half thousand.
    Point,
    /// `1,5`, and `1.500` for one and a half thousand.
    Comma,
}

/// Answers to what a file may leave open.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// The encoding of text without a byte-order mark; UTF-8 by default.
    pub encoding: Option<&'static Encoding>,
    /// How to read `1,234` and `1.234` where no other number in the file decides it.
    pub decimal_mark: Option<DecimalMark>,
    /// Where the table has its samples. By default the metadata's IDs decide, and else columns.
    pub samples_in: Option<Axis>,
}

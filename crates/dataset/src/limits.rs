//! The sizes that decide how a table is held.

/// The most cells in a table once it is dense: 8 GB of numbers.
pub const MOST_CELLS: usize = 1 << 30;
/// A sparse table with more cells than this, 256 MB of numbers, is filtered before it is made dense.
pub const FILTERED_ABOVE: usize = 1 << 25;

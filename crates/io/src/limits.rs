//! The sizes past which a file is refused. Each lies far above any real study.

pub use ratiomics_dataset::limits::{FILTERED_ABOVE, MOST_CELLS};

/// A file may unpack to this many times its size. Sparse counts as text shrink about 50-fold.
pub const MOST_EXPANSION: u64 = 400;
/// Any file may unpack to this many bytes, however small it is.
pub const FREE_EXPANSION: u64 = 32 << 20;
/// The most bytes in one row of text. The header of a DADA2 table of 200,000 sequences has fewer.
pub const MOST_ROW_BYTES: u64 = 100 << 20;
/// The most cells in one row of text.
pub const MOST_COLUMNS: usize = 1 << 23;
/// The most cells in a file of metadata.
pub const MOST_METADATA_CELLS: usize = 1 << 26;
/// The most bytes in a tree, or in a list of IDs.
pub const MOST_TEXT_BYTES: u64 = 256 << 20;
/// The most nodes in a tree.
pub const MOST_NODES: usize = 1 << 23;

/// The most bytes that a file of this size may unpack to.
pub(crate) fn most_unpacked(packed: u64) -> u64 {
    packed.saturating_mul(MOST_EXPANSION).max(FREE_EXPANSION)
}

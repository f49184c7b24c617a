//! The sizes past which a file is refused. Each lies far above any real study.

use std::io::{self, Read};

use crate::Problem;

/// The most cells in a table once it is dense: 8 GB of numbers.
pub const MOST_CELLS: usize = 1 << 30;
/// A sparse table with more cells than this, 256 MB of numbers, is filtered before it is made dense.
pub const FILTERED_ABOVE: usize = 1 << 25;
/// A file may unpack to this many times its size. Sparse counts as text shrink about 50-fold.
pub const MOST_EXPANSION: u64 = 400;
/// Any file may unpack to this many bytes, however small it is.
pub const FREE_EXPANSION: u64 = 32 << 20;

/// The most bytes that a file of this size may unpack to.
pub(crate) fn most_unpacked(packed: u64) -> u64 {
    packed.saturating_mul(MOST_EXPANSION).max(FREE_EXPANSION)
}

/// Checks that a dense table of this shape is allowed.
pub(crate) fn check_cells(rows: usize, columns: usize) -> Result<usize, Problem> {
    rows.checked_mul(columns)
        .filter(|&cells| cells <= MOST_CELLS)
        .ok_or(Problem::TooLarge { rows, columns })
}

/// A stream that ends in an error once it has unpacked too much from what it has consumed.
pub(crate) struct Bounded<R> {
    stream: R,
    consumed: fn(&R) -> u64,
    unpacked: u64,
}

impl<R> Bounded<R> {
    pub fn new(stream: R, consumed: fn(&R) -> u64) -> Self {
        Self { stream, consumed, unpacked: 0 }
    }
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer).map_err(|error| match error.into() {
            Problem::Io(error) => io::Error::other(Problem::damaged("gzip", error)),
            inner => io::Error::other(inner),
        })?;
        self.unpacked += count as u64;
        match self.unpacked > most_unpacked((self.consumed)(&self.stream)) {
            true => Err(io::Error::other(Problem::Expansion)),
            false => Ok(count),
        }
    }
}

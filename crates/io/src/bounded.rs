//! Stops a small file from unpacking without end.

use std::io::{self, Read};

use crate::Problem;
use crate::limits::most_unpacked;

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

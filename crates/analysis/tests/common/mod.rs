//! The throat study in memory.
#![allow(dead_code, reason = "each test program takes only some")]

use ratiomics_analysis::{Context, Dataset, Metadata, Request};
use ratiomics_testkit::{column, fixture};

/// Its first 200 features, with the outcome `smoking` and three arbitrary levels of `site`.
pub fn throat() -> Dataset {
    let table = ratiomics_testkit::throat().0.select_features(&Vec::from_iter(0..200)).unwrap();
    let metadata = Metadata::new(table.samples())
        .with_column("smoking", column(&fixture("throat/metadata.tsv"), "SmokingStatus"))
        .and_then(|metadata| metadata.with_column("site", ["a", "b", "c"].repeat(20)));
    Dataset::new(table, metadata.unwrap()).unwrap()
}

#[track_caller]
pub fn run<R: Request>(request: &R, data: &Dataset) -> R::Output {
    request.run(data, &Context::default()).unwrap()
}

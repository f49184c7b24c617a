//! Any file is refused or read, as a table in any format, as distances and as its own metadata.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use ratiomics_io::dataset::{DatasetOptions, Needs, Rank};
use ratiomics_io::{Inputs, ReadOptions, Sources, load};

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("features.tsv"), "a\nb\nc\n").unwrap();
    fs::write(folder.path().join("barcodes.tsv"), "x\ny\n").unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = FOLDER.path().join("matrix.mtx");
    fs::write(&path, bytes).unwrap();
    let _ = load(&Sources::new(&path), &ReadOptions::default());
    let _ = Inputs::new(&path).read_distances(Needs::default(), &ReadOptions::default());
    let dataset = DatasetOptions { rank: Some(Rank::Genus), ..DatasetOptions::default() };
    let by_genus = ReadOptions { dataset, ..ReadOptions::default() };
    let _ = load(&Sources { taxonomy: Some(&path), ..Sources::new(&path) }, &by_genus);
    let _ =
        load(&Sources { metadata: Some(&path), ..Sources::new(&path) }, &ReadOptions::default());
});

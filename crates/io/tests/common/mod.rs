//! Loads a study from texts.
#![allow(dead_code, reason = "each test file uses only some of this")]

use ratiomics_io::{Dataset, Problem, ReadError, ReadOptions, Sources, load};

/// The texts of a study's files, with `¦` for a tab. An empty text is a file that is not given.
#[derive(Default)]
pub struct Study<'a> {
    pub table: &'a str,
    pub metadata: &'a str,
    pub tree: &'a str,
    pub columns: &'a [&'a str],
    pub options: ReadOptions,
}

impl<'a> Study<'a> {
    pub fn of(table: &'a str) -> Self {
        Self { table, ..Self::default() }
    }

    pub fn load(&self) -> Result<Dataset, ReadError> {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            std::fs::write(&path, text.replace('¦', "\t")).unwrap();
            (!text.is_empty()).then_some(path)
        };
        let table = write("one.tsv", self.table).unwrap();
        let (metadata, tree) = (write("metadata", self.metadata), write("tree", self.tree));
        let (metadata, tree) = (metadata.as_deref(), tree.as_deref());
        load(
            &Sources { metadata, tree, columns: self.columns, ..Sources::new(&table) },
            &self.options,
        )
    }

    #[track_caller]
    pub fn problem(&self) -> Problem {
        *self.load().unwrap_err().problem
    }

    /// The features, then each sample with its values.
    #[track_caller]
    pub fn shown(&self) -> String {
        let table = self.load().unwrap().table;
        let samples = table.samples().iter().zip(table.values().rows());
        let samples = Vec::from_iter(samples.map(|(id, values)| format!("{id} {values:?}")));
        format!("{}: {}", table.features().join(", "), samples.join(" ")).replace(".0", "")
    }
}

//! Runs the built command in a scratch folder.
#![allow(dead_code, reason = "each test file uses only some of this")]

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use ratiomics_testkit::{Value, fixture};

pub const THROAT: &str = "--table table.tsv --metadata metadata.tsv --outcome SmokingStatus";

/// A folder that holds a copy of the throat study.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for name in ["table.tsv", "metadata.tsv", "tree.nwk"] {
            fs::copy(fixture("throat").join(name), folder.path(name)).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ratiomics"));
        // Every other piece lies between single quotes.
        for (place, piece) in arguments.split('\'').enumerate() {
            command.args(if place % 2 == 1 {
                vec![piece]
            } else {
                piece.split_whitespace().collect()
            });
        }
        command.current_dir(self.0.path()).output().unwrap()
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn stdout(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{arguments} --json"))).unwrap()
    }

    /// Asserts that a run fails as bad input, with all of `words` in its message.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let output = self.run(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

//! The pages of the manual, and the commands in them.

use std::fs;
use std::path::{Path, PathBuf};

/// The top of the repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The files below `folder` with this extension, each with its text.
pub fn files(folder: &Path, extension: &str) -> Vec<(PathBuf, String)> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|one| one.unwrap().path()));
    paths.sort();
    let read = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => files(&path, extension),
        Some(own) if own == extension => vec![(path.clone(), fs::read_to_string(path).unwrap())],
        _ => Vec::new(),
    };
    paths.into_iter().flat_map(read).collect()
}

/// The README, the pages under `docs/`, and the crates' READMEs.
pub fn pages() -> Vec<(PathBuf, String)> {
    let readme = root().join("README.md");
    let mut pages = vec![(readme.clone(), fs::read_to_string(readme).unwrap())];
    pages.extend(["docs", "crates"].iter().flat_map(|folder| files(&root().join(folder), "md")));
    pages
}

/// One command of a `sh` block.
#[derive(Debug)]
pub struct Example {
    /// What follows the program's name.
    pub arguments: String,
    /// The `text` block that directly follows, if this is the last command.
    pub shown: String,
}

/// The commands of a page that start with one of `programs`.
pub fn examples(page: &str, programs: &[&str]) -> Vec<Example> {
    // Prose and fenced blocks take turns.
    let pieces = Vec::from_iter(page.split("```"));
    let mut examples = Vec::new();
    for (place, piece) in pieces.iter().enumerate().skip(1).step_by(2) {
        let Some(script) = piece.strip_prefix("sh\n") else { continue };
        let shown = match pieces[place + 1..] {
            [between, block, ..] if between.trim().is_empty() => block.strip_prefix("text\n"),
            _ => None,
        };
        let script = script.replace("\\\n", " ");
        for (number, line) in (1..).zip(script.lines()) {
            let shown = shown.filter(|_| number == script.lines().count()).unwrap_or_default();
            let arguments = programs.iter().find_map(|program| line.strip_prefix(program));
            examples.extend(
                arguments.map(|text| Example { arguments: text.into(), shown: shown.into() }),
            );
        }
    }
    examples
}

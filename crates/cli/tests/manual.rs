//! The manual's commands run and print what it shows, and what it points to is there.

mod common;

use std::fs;

use common::Folder;
use ratiomics_testkit::manual::{examples, files, pages, root};

/// The words of a line. Its numbers can differ between processors.
fn words(line: &str) -> String {
    line.chars().filter(|letter| letter.is_alphabetic()).collect()
}

#[test]
fn every_command_runs_and_prints_what_is_shown() {
    let mut commands = 0;
    for (path, page) in pages() {
        let folder = Folder::new();
        for example in examples(&page, &["ratiomics ", "cargo run --release -- "]) {
            // The folder holds the throat study itself.
            let printed = folder.stdout(&example.arguments.replace("fixtures/throat/", ""));
            let mut printed_lines = printed.lines().map(words);
            for line in example.shown.lines().filter(|line| !words(line).is_empty()) {
                let is_printed = printed_lines.any(|own| own == words(line));
                assert!(is_printed, "{} shows\n{line}\nbut it prints\n{printed}", path.display());
            }
            commands += 1;
        }
    }
    assert!(commands >= 10, "only {commands} commands were found");
}

/// The name by which a link reaches a heading.
fn anchor(heading: &str) -> String {
    let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    title.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            let is_there = target.exists() && (heading.is_empty() || has_heading());
            assert!(is_there, "{} links to {link}", path.display());
        }
    }
}

#[test]
fn every_invariant_names_a_test_of_its_crate() {
    let page = fs::read_to_string(root().join("docs/invariants.md")).unwrap();
    let quoted = page.split('`').skip(1).step_by(2);
    let tests = Vec::from_iter(quoted.filter_map(|text| text.split_once("::")));
    assert!(tests.len() >= 30);
    for (folder, test) in tests {
        let sources = files(&root().join("crates").join(folder), "rs");
        let is_there = sources.iter().any(|(_, source)| source.contains(&format!("fn {test}(")));
        assert!(is_there, "{folder} has no test {test}");
    }
}

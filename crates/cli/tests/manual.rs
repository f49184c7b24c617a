//! The manual's commands run and print what it shows, and what it points to is there.

mod common;

use std::fs;

use common::Folder;
use ratiomics_testkit::manual::{examples, files, pages, root};

/// Whether two lines have the same words and numbers. A number may differ by one in its last digit,
/// as it can between processors.
fn is_same(shown: &str, printed: &str) -> bool {
    let is_same_word = |(shown, printed): (&str, &str)| {
        let number = |word: &str| word.trim_matches(['(', ')', ',', ';', '%']).parse::<f64>();
        let decimals = shown
            .split_once('.')
            .map_or(0, |(_, rest)| rest.chars().take_while(char::is_ascii_digit).count());
        let (Ok(one), Ok(other)) = (number(shown), number(printed)) else {
            return shown == printed;
        };
        shown == printed
            || decimals > 0
                && !shown.contains('e')
                && (one - other).abs() < 1.5 * 0.1_f64.powi(decimals as i32)
    };
    let (shown, printed) = (shown.split_whitespace(), printed.split_whitespace());
    shown.clone().count() == printed.clone().count() && shown.zip(printed).all(is_same_word)
}

#[test]
fn every_command_runs_and_prints_what_is_shown() {
    let mut commands = 0;
    for (path, page) in pages() {
        let folder = Folder::new();
        for example in examples(&page, &["ratiomics ", "cargo run --release -- "]) {
            // The folder holds the throat study itself.
            let printed = folder.stdout(&example.arguments.replace("fixtures/throat/", ""));
            let mut printed_lines = printed.lines();
            for line in example.shown.lines().filter(|line| !line.trim().is_empty()) {
                let is_printed = printed_lines.any(|own| is_same(line, own));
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

//! The names under which the tables of each group or subgroup are filed.

use std::collections::HashSet;

/// A folder for each of the `labels`, as in `case/`.
pub fn folders(labels: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    let mut taken = HashSet::new();
    labels.into_iter().map(|label| folder_name(label.as_ref(), &mut taken) + "/").collect()
}

/// A label as a folder name that is safe on any system, and unlike those `taken`.
fn folder_name(label: &str, taken: &mut HashSet<String>) -> String {
    const MOST_LETTERS: usize = 50;
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let mut stem = String::from_iter(label.chars().take(MOST_LETTERS).map(safe));
    if stem.is_empty() || is_device(&stem.to_lowercase()) {
        stem.push('_');
    }
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let mut names = [stem.clone()].into_iter().chain(numbered);
    // Windows and macOS do not tell letter cases apart.
    names.find(|name| taken.insert(name.to_lowercase())).expect("the numbers never run out")
}

/// Whether Windows keeps this name for a device.
fn is_device(name: &str) -> bool {
    let port = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&name)
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folder_names_are_safe_short_and_distinct() {
        let mut taken = HashSet::new();
        let names = ["CON", "com1", "a/b", "A:b", "..", "control"];
        assert_eq!(
            names.map(|label| folder_name(label, &mut taken)),
            ["CON_", "com1_", "a_b", "A_b_2", "__", "control"]
        );
        let long = (0..1000).map(|number| format!("{}{number}", "𝒳".repeat(60)));
        assert!(long.map(|label| folder_name(&label, &mut taken)).all(|name| name.len() < 255));
    }
}

//! Numbers and variables as a reader wants to see them.

use std::time::Duration;

use ratiomics_analysis::OutcomeSummary;
use ratiomics_analysis::core::summary;
pub use ratiomics_analysis::words::{count, percent, rounded};

/// Replaces control characters, so that text from a user's file cannot steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// "40 seconds", "7 minutes", "3 hours".
pub fn duration(time: Duration) -> String {
    match time.as_secs() as usize {
        seconds @ ..100 => count(seconds.next_multiple_of(5), "second"),
        seconds @ ..6000 => count((seconds + 30) / 60, "minute"),
        seconds => count((seconds + 1800) / 3600, "hour"),
    }
}

/// "1 to 9, median 4".
pub fn range(values: &[f64]) -> String {
    let sorted = summary::sorted(values.iter().copied());
    let [least, median, most] =
        [0.0, 0.5, 1.0].map(|proportion| rounded(summary::quantile(&sorted, proportion)));
    format!("{least} to {most}, median {median}")
}

/// How the outcome was read, and what it holds.
pub fn outcome(OutcomeSummary { column, kind, groups, events, values }: &OutcomeSummary) -> String {
    let groups = Vec::from_iter(groups.iter().map(|(name, size)| format!("{name} ({size})")));
    let held = if groups.is_empty() { range(values) } else { groups.join(", ") };
    match events {
        Some(events) => {
            format!("{column}, a survival time with {}: {held}", count(*events, "event"))
        }
        None => format!("{column}, {kind}: {held}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_are_told_in_a_fitting_unit() {
        let told = [18, 99, 100, 400, 9100].map(|seconds| duration(Duration::from_secs(seconds)));
        assert_eq!(told, ["20 seconds", "100 seconds", "2 minutes", "7 minutes", "3 hours"]);
    }
}

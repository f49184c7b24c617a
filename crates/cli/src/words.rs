//! Numbers and variables as a reader wants to see them.

use std::collections::BTreeMap;
use std::time::Duration;

use ratiomics_core::{Variable, summary};

use serde_json::json;

use crate::output::Results;

/// The word by which a flag's value is chosen.
pub fn flag_value(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

/// Text from a user's file must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// "1 sample", "2 samples".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Three significant digits, or all digits before the point.
pub fn rounded(value: f64) -> String {
    if value != 0.0 && !(1e-5..1e12).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 8.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

pub fn percent(share: f64) -> String {
    format!("{}%", rounded(100.0 * share))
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
        [0.0, 0.5, 1.0].map(|share| rounded(summary::quantile(&sorted, share)));
    format!("{least} to {most}, median {median}")
}

/// Why the filter dropped a feature.
pub fn too_rare(least_occurrences: usize) -> String {
    format!("is present in fewer than {}", count(least_occurrences, "sample"))
}

/// Says how the outcome was read, and what it holds.
pub fn describe_outcome(results: &mut Results, column: &str, outcome: &Variable) {
    results.set("outcome", column);
    match outcome {
        Variable::Categorical(factor) => {
            let sizes = BTreeMap::from_iter(factor.levels().iter().zip(factor.partition().sizes()));
            let groups =
                Vec::from_iter(sizes.iter().map(|(name, size)| format!("{name} ({size})")));
            results.item("Outcome", format!("{column}, categorical: {}", groups.join(", ")));
            results.set("outcome_type", "categorical");
            results.set("groups", json!(sizes));
        }
        Variable::Continuous(values) => {
            results.item("Outcome", format!("{column}, continuous: {}", range(values)));
            results.set("outcome_type", "continuous");
        }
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

    #[test]
    fn rounds_to_three_digits() {
        let values = [0.0, 0.001, 0.04567, -2.5, 100.0, 12345.6, 1e-9];
        assert_eq!(
            values.map(rounded),
            ["0", "0.001", "0.0457", "-2.5", "100", "12346", "1.00e-9"]
        );
    }
}

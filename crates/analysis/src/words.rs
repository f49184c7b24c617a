//! Numbers as they appear in a sentence.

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

/// A proportion as a percentage of three digits.
pub fn percent(proportion: f64) -> String {
    format!("{}%", rounded(100.0 * proportion))
}

/// Sorts labels as people do: `day 2` before `day 10`, whatever the letter case.
pub fn sort_naturally(labels: &mut [String]) {
    labels.sort_by_cached_key(|label| {
        let letters = Vec::from_iter(label.to_lowercase().chars());
        let runs = letters
            .chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit())
            .map(String::from_iter);
        let runs =
            Vec::from_iter(runs.map(|run| (run.parse::<u64>().map_err(|_| run.clone()), run)));
        // The bits of a number, changed so that they rise with it.
        let bits =
            |number: f64| if number < 0.0 { !number.to_bits() } else { number.to_bits() | 1 << 63 };
        (
            label.parse().ok().filter(|number: &f64| number.is_finite()).map(bits).ok_or(()),
            runs,
            label.clone(),
        )
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_to_three_digits() {
        let values = [0.0, 0.001, 0.04567, -2.5, 100.0, 12345.6, 1e-9];
        assert_eq!(
            values.map(rounded),
            ["0", "0.001", "0.0457", "-2.5", "100", "12346", "1.00e-9"]
        );
    }

    #[test]
    fn labels_are_sorted_as_people_do() {
        for sorted in [["day 2", "Day 10", "day 11"], ["-1", "0.25", "0.5"], ["2", "10", "control"]]
        {
            let mut labels = [2, 0, 1].map(|place| sorted[place].to_owned());
            sort_naturally(&mut labels);
            assert_eq!(labels, sorted);
        }
    }
}

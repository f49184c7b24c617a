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
}

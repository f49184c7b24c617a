//! Summaries of a list of numbers. Each is NaN where there are too few numbers to define it.

/// The sum of `term` of each value.
///
/// Eight running sums in a fixed order let the compiler vectorise what it may not reorder itself.
#[inline]
pub fn sum_by(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (blocks, rest) = values.as_chunks::<8>();
    let add = |sums: [f64; 8], block: &[f64; 8]| std::array::from_fn(|i| sums[i] + term(block[i]));
    let [a, b, c, d, e, f, g, h] = blocks.iter().fold([0.0; 8], add);
    ((a + e) + (c + g)) + ((b + f) + (d + h)) + rest.iter().map(|&value| term(value)).sum::<f64>()
}

/// The sum of the products of two lists of equal length.
#[inline]
pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    let ((blocks, rest), (other_blocks, other_rest)) =
        (one.as_chunks::<8>(), other.as_chunks::<8>());
    let add = |sums: [f64; 8], (x, y): (&[f64; 8], &[f64; 8])| {
        std::array::from_fn(|i| sums[i] + x[i] * y[i])
    };
    let sums = blocks.iter().zip(other_blocks).fold([0.0; 8], add);
    sum_by(&sums, |sum| sum) + rest.iter().zip(other_rest).map(|(x, y)| x * y).sum::<f64>()
}

/// Pearson's correlation; 0 if either list is constant.
pub fn correlation(one: &[f64], other: &[f64]) -> f64 {
    let [one, other] = [one, other].map(|values| {
        let mut values = values.to_vec();
        standardise(&mut values);
        values
    });
    (dot(&one, &other) / (one.len() as f64 - 1.0)).clamp(-1.0, 1.0)
}

/// The arithmetic mean.
pub fn mean(values: &[f64]) -> f64 {
    sum_by(values, |value| value) / values.len() as f64
}

/// Subtracts the mean from each value, and returns it.
#[inline]
pub fn centre(values: &mut [f64]) -> f64 {
    let mean = mean(values);
    values.iter_mut().for_each(|value| *value -= mean);
    mean
}

/// The sum of squared deviations from the mean.
pub fn sum_of_squares(values: &[f64]) -> f64 {
    let mean = mean(values);
    sum_by(values, |value| (value - mean).powi(2))
}

/// The sample standard deviation, with divisor n − 1.
pub fn standard_deviation(values: &[f64]) -> f64 {
    (sum_of_squares(values) / values.len().saturating_sub(1) as f64).sqrt()
}

/// Centres `values` and scales them to a standard deviation of 1. Constant values become 0.
pub fn standardise(values: &mut [f64]) {
    let (mean, deviation) = (mean(values), standard_deviation(values));
    // The mean of equal values is off by rounding, which must not be scaled up.
    let scale = if deviation > 1e-14 * mean.abs() { deviation.recip() } else { 0.0 };
    for value in values {
        *value = (*value - mean) * scale;
    }
}

/// The value below which lies `proportion` of the `sorted` values, interpolated linearly (R's type 7).
pub fn quantile(sorted: &[f64], proportion: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = proportion.clamp(0.0, 1.0) * last as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + position.fract() * (above - below)
}

/// The sign of the value that is furthest from 0, which settles the direction of an eigenvector.
pub fn dominant_sign(values: impl Iterator<Item = f64>) -> f64 {
    values.max_by(|one, other| one.abs().total_cmp(&other.abs())).map_or(1.0, f64::signum)
}

/// The least value above 0, or infinity if there is none.
pub fn smallest_positive(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().filter(|&value| value > 0.0).fold(f64::INFINITY, f64::min)
}

/// The values in rising order.
pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The median.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    let count = values.len();
    if count == 0 {
        return f64::NAN;
    }
    let (lower, &mut middle, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        middle
    } else {
        middle.midpoint(lower.iter().copied().fold(f64::NEG_INFINITY, f64::max))
    }
}

/// The positions of the values, smallest value first. Equal values keep their order.
pub fn argsort(values: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by(|&one, &other| values[one].total_cmp(&values[other]));
    order
}

/// The positions of the values, largest value first. Equal values keep their order.
pub fn argsort_descending(values: &[f64]) -> Vec<usize> {
    // Not a negation, which would tell 0 from -0.
    argsort(&Vec::from_iter(values.iter().map(|value| 0.0 - value)))
}

/// Ranks from 1, with equal values sharing the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for tied in argsort(values).chunk_by(|&one, &other| values[one] == values[other]) {
        for &position in tied {
            ranks[position] = below as f64 + (tied.len() + 1) as f64 / 2.0;
        }
        below += tied.len();
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_their_ranks() {
        assert_eq!(ranks(&[5.0, 1.0, 5.0, 9.0]), [2.5, 1.0, 2.5, 4.0]);
    }

    #[test]
    fn quantiles_interpolate() {
        assert_eq!(median([4.0, 1.0, 2.0, 9.0]), 3.0);
        assert_eq!(quantile(&[0.0, 10.0, 20.0], 0.25), 5.0);
    }

    #[test]
    fn standardises_all_but_constants() {
        let (mut varying, mut constant) = ([1.0, 3.0, 5.0], [0.1; 3]);
        standardise(&mut varying);
        standardise(&mut constant);
        assert_eq!((varying, constant), ([-1.0, 0.0, 1.0], [0.0; 3]));
    }
}

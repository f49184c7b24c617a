//! The *condensed order* of unordered pairs: (0, 1), (0, 2), …, (0, n − 1), (1, 2), …
//!
//! Distances between samples and log-ratios between features are both stored in this order.

/// The number of pairs among `items`.
#[inline]
pub fn count(items: usize) -> usize {
    items * items.saturating_sub(1) / 2
}

/// The position of the pair of two different items, given in either order.
#[inline]
pub fn index(items: usize, one: usize, other: usize) -> usize {
    let (low, high) = (one.min(other), one.max(other));
    debug_assert!(low < high && high < items);
    low * (2 * items - low - 1) / 2 + high - low - 1
}

/// Every pair, lower item first.
pub fn all(items: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..items).flat_map(move |low| (low + 1..items).map(move |high| (low, high)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn index_and_count_follow_the_order() {
        for items in 0..7 {
            assert_eq!(all(items).count(), count(items));
            assert!(all(items).map(|(low, high)| index(items, high, low)).eq(0..count(items)));
        }
    }
}

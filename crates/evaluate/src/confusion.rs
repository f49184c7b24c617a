/// The counts of right and wrong calls. Collect it from pairs of (truth, call).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    /// True, and called.
    pub true_positives: usize,
    /// Not true, but called.
    pub false_positives: usize,
    /// True, but not called.
    pub false_negatives: usize,
    /// Neither true nor called.
    pub true_negatives: usize,
}

impl FromIterator<(bool, bool)> for Confusion {
    fn from_iter<I: IntoIterator<Item = (bool, bool)>>(pairs: I) -> Self {
        let mut counts = Self::default();
        for pair in pairs {
            *match pair {
                (true, true) => &mut counts.true_positives,
                (false, true) => &mut counts.false_positives,
                (true, false) => &mut counts.false_negatives,
                (false, false) => &mut counts.true_negatives,
            } += 1;
        }
        counts
    }
}

impl Confusion {
    /// Matthews' correlation of truth and call; 0 if either is constant.
    pub fn mcc(&self) -> f64 {
        let [tp, fp, fn_, tn] =
            [self.true_positives, self.false_positives, self.false_negatives, self.true_negatives]
                .map(|count| count as f64);
        let margins = (tp + fp) * (tp + fn_) * (tn + fp) * (tn + fn_);
        if margins > 0.0 { (tp * tn - fp * fn_) / margins.sqrt() } else { 0.0 }
    }

    /// The harmonic mean of precision and recall. There is none if nothing is true or called.
    pub fn f_score(&self) -> Option<f64> {
        let all = 2 * self.true_positives + self.false_positives + self.false_negatives;
        (all > 0).then(|| 2.0 * self.true_positives as f64 / all as f64)
    }
}

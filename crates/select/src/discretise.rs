//! Fayyad and Irani's (1993) discretisation by minimum description length.

use ratiomics_core::{DataError, Partition, summary};

use crate::SelectError;

/// Values closer than this are tied. Ratios of counts have many ties, which rounding would split.
pub(crate) const TIE: f64 = 1e-10;

/// The cuts of a variable that say more about the groups than they cost to describe.
#[derive(Clone, Debug, PartialEq)]
pub struct Discretisation {
    /// The cut points in rising order, each midway between two neighbouring values.
    pub cuts: Vec<f64>,
    /// The information that the bins give about the groups, in nats; 0 without a cut.
    pub gain: f64,
}

/// Cuts `values` recursively where the groups' entropy falls most, while the fall pays for the cut.
///
/// This is the textbook rule. R's FSelectorRcpp leaves out a point beside each cut.
pub fn discretise(values: &[f64], groups: &Partition) -> Result<Discretisation, SelectError> {
    DataError::check_shape("values", groups.sample_count(), values.len())?;
    let order = summary::argsort(values);
    let mut counts = vec![0; groups.level_count()];
    let (mut running, mut midpoints) = (vec![counts.clone()], vec![f64::NAN]);
    for (rank, &sample) in order.iter().enumerate() {
        counts[groups.codes()[sample] as usize] += 1;
        let next = order.get(rank + 1).map_or(f64::INFINITY, |&next| values[next]);
        if next - values[sample] > TIE {
            running.push(counts.clone());
            midpoints.push(values[sample].midpoint(next));
        }
    }
    let mut cuts = Vec::new();
    let gain = Entropy::new(values.len()).gain(&running, |cut| cuts.push(midpoints[cut]));
    Ok(Discretisation { cuts: summary::sorted(cuts), gain })
}

/// Entropies of class counts, from a table of n ln n.
#[derive(Clone, Debug)]
pub(crate) struct Entropy {
    n_ln_n: Vec<f64>,
}

/// The samples between two places in the sorted order.
#[derive(Clone, Copy)]
struct Segment {
    size: u32,
    classes: u32,
    /// The entropy of its classes, times its size.
    information: f64,
}

impl Entropy {
    pub fn new(most_samples: usize) -> Self {
        Self { n_ln_n: (0..=most_samples).map(|n| n as f64 * (n.max(1) as f64).ln()).collect() }
    }

    /// The information gain of all accepted cuts, each of which is passed to `on_cut`.
    ///
    /// `running` holds the count of each class before every place where a cut is allowed, from all
    /// zeros to the totals. A cut is an index into it.
    pub fn gain<C: AsRef<[u32]>>(&self, running: &[C], mut on_cut: impl FnMut(usize)) -> f64 {
        let mut saved = 0.0;
        let (mut current, mut waiting) = (Some((0, running.len() - 1)), Vec::new());
        while let Some((first, last)) = current {
            let (start, end) = (&running[first], &running[last]);
            let accepted = self
                .best_cut(&running[first..=last])
                .map(|cut| first + cut)
                .and_then(|cut| Some((cut, self.saving_if_accepted(start, &running[cut], end)?)));
            if let Some((cut, saving)) = accepted {
                saved += saving;
                on_cut(cut);
                waiting.extend([(first, cut), (cut, last)]);
            }
            current = waiting.pop();
        }
        let samples: u32 = running[running.len() - 1].as_ref().iter().sum();
        saved / f64::from(samples.max(1))
    }

    /// The cut that leaves the least entropy; the leftmost of equals.
    fn best_cut<C: AsRef<[u32]>>(&self, running: &[C]) -> Option<usize> {
        let [start, inner @ .., end] = running else { return None };
        let (mut best, mut least) = (None, f64::INFINITY);
        for (cut, counts) in (1..).zip(inner) {
            let left =
                self.segment(start, counts).information + self.segment(counts, end).information;
            if left < least - 1e-9 {
                (best, least) = (Some(cut), left);
            }
        }
        best
    }

    /// The information that cutting at `cut` saves, if that pays for describing the cut.
    pub fn saving_if_accepted<C: AsRef<[u32]>>(&self, start: &C, cut: &C, end: &C) -> Option<f64> {
        let (whole, left, right) =
            (self.segment(start, end), self.segment(start, cut), self.segment(cut, end));
        if left.size == 0 || right.size == 0 || whole.classes < 2 {
            return None;
        }
        let table =
            |part: Segment| f64::from(part.classes) * part.information / f64::from(part.size);
        let choices = f64::from(whole.size - 1) * (3_f64.powi(whole.classes as i32) - 2.0);
        let cost = choices.ln() - table(whole) + table(left) + table(right);
        Some(whole.information - left.information - right.information)
            .filter(|&saving| saving >= cost)
    }

    #[inline]
    fn segment<C: AsRef<[u32]>>(&self, start: &C, end: &C) -> Segment {
        let mut segment = Segment { size: 0, classes: 0, information: 0.0 };
        for (before, after) in start.as_ref().iter().zip(end.as_ref()) {
            segment.size += after - before;
            segment.classes += u32::from(after > before);
            segment.information -= self.n_ln_n[(after - before) as usize];
        }
        segment.information += self.n_ln_n[segment.size as usize];
        segment
    }
}

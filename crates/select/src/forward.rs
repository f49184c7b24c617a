use ratiomics_core::Objective;

/// The search starts from this many columns.
const FIRST_COLUMNS: usize = 3;
/// A column must raise the score by more than this.
const LEAST_GAIN: f64 = 1e-8;

/// Greedy forward selection among ranked columns: start with the first three, and keep each
/// further one that raises the objective.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForwardSearch {
    /// The search ends after more than this many misses in a row; 25 by default.
    pub patience: usize,
    /// The search ends once it holds this many columns; no limit by default.
    pub enough: usize,
}

impl Default for ForwardSearch {
    fn default() -> Self {
        Self { patience: 25, enough: usize::MAX }
    }
}

/// The outcome of a [`ForwardSearch`].
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The ranks of the columns kept.
    pub kept: Vec<usize>,
    /// The score of the first columns, and then after each one added.
    pub trace: Vec<f64>,
    /// The score of all the columns kept.
    pub score: f64,
}

impl ForwardSearch {
    /// Searches `columns`, best first. It takes no more of them than it tries.
    pub fn run(
        &self,
        objective: &mut impl Objective,
        columns: impl IntoIterator<Item: AsRef<[f64]>>,
    ) -> Selection {
        let mut columns = columns.into_iter();
        let first = Vec::from_iter(columns.by_ref().take(FIRST_COLUMNS));
        let score = objective.start(&Vec::from_iter(first.iter().map(AsRef::as_ref)));
        let mut selection =
            Selection { kept: (0..first.len()).collect(), trace: vec![score], score };

        let (mut rank, mut misses) = (first.len(), 0);
        while misses <= self.patience
            && selection.kept.len() < self.enough
            && let Some(column) = columns.next()
        {
            if let Some(score) = objective.offer(column.as_ref(), selection.score + LEAST_GAIN) {
                selection.kept.push(rank);
                selection.trace.push(score);
                (selection.score, misses) = (score, 0);
            } else {
                misses += 1;
            }
            rank += 1;
        }
        selection
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Sum(f64);

    impl Objective for Sum {
        fn start(&mut self, columns: &[&[f64]]) -> f64 {
            self.0 = columns.concat().iter().sum();
            self.0
        }

        fn offer(&mut self, column: &[f64], bar: f64) -> Option<f64> {
            Some(self.0 + column[0]).filter(|&sum| sum > bar).inspect(|&sum| self.0 = sum)
        }
    }

    fn kept(search: ForwardSearch, gains: &[f64]) -> Vec<usize> {
        search.run(&mut Sum(0.0), gains.chunks(1)).kept
    }

    #[test]
    fn ends_after_twenty_six_misses_in_a_row() {
        let gains = [&[-1.0; 3][..], &[1e-9; 25], &[1.0], &[0.0; 26], &[1.0]].concat();
        assert_eq!(kept(ForwardSearch::default(), &gains), [0, 1, 2, 28]);
    }

    #[test]
    fn ends_once_it_holds_enough() {
        assert_eq!(
            kept(ForwardSearch { enough: 4, ..Default::default() }, &[1.0; 9]),
            [0, 1, 2, 3]
        );
    }
}

//! Multinomial logistic regression.

use ratiomics_core::{Matrix, Partition};

use crate::ModelMatrix;

/// Where groups are separated the likelihood has no maximum. By now the fit is near its limit.
const MOST_CYCLES: usize = 200;
/// The longest step in any log-odds. Newton's method can overshoot where a probability is tiny.
const LONGEST_STEP: f64 = 2.0;

impl ModelMatrix<'_> {
    /// The logarithm of each sample's fitted probability of each of the `groups`, by maximum likelihood.
    ///
    /// It takes a Newton step for one group after another, so that it needs no more than least squares.
    pub fn multinomial(&self, groups: &Partition) -> Matrix {
        let (samples, count) = (groups.sample_count(), groups.level_count());
        let mut logs = Matrix::from_fn(samples, count, |_, _| -(count as f64).ln());
        let likelihood = |logs: &Matrix| {
            logs.rows().zip(groups.codes()).map(|(row, &own)| row[own as usize]).sum::<f64>()
        };
        for _ in 0..MOST_CYCLES {
            let before = likelihood(&logs);
            for group in 0..count {
                let is_member = Vec::from_iter(
                    groups.codes().iter().map(|&own| f64::from(own as usize == group)),
                );
                let steps =
                    self.newton_step(&is_member, &Vec::from_iter(logs.column(group).map(f64::exp)));
                let longest = steps.iter().map(|step| step.abs()).fold(LONGEST_STEP, f64::max);
                for (sample, step) in steps.into_iter().enumerate() {
                    let row = logs.row_mut(sample);
                    row[group] += step * LONGEST_STEP / longest;
                    let total = row.iter().map(|log| log.exp()).sum::<f64>().ln();
                    row.iter_mut().for_each(|log| *log -= total);
                }
            }
            if (likelihood(&logs) - before).abs() < 1e-10 {
                break;
            }
        }
        logs
    }
}

//! Shuffling each feature on its own, among samples or among whole subjects.

use rand::seq::SliceRandom;
use ratiomics_core::{Generator, Matrix, Partition, summary};

use crate::covariates::unit_cells;

/// The values of a table, as each subject's mean and its samples' deviations from that.
///
/// Shuffling hands a feature's mean and its whole series of deviations to another subject. That
/// keeps how alike a subject's samples are, and how they drift.
pub(super) struct Series {
    /// A row for each feature. Its first values are the means, and then come the layers.
    pub values: Matrix,
    pub subject_count: usize,
    /// Layer k holds the deviation of each subject's kth sample, and lists the subjects that have one.
    layers: Vec<Vec<u32>>,
    /// The subjects that may be shuffled with each other.
    blocks: Vec<Vec<usize>>,
}

impl Series {
    pub fn new(values: &Matrix, subjects: &Partition, cells: &Partition) -> Self {
        let (mut means, mut layers) = (Matrix::zeros(0, values.column_count()), Vec::new());
        for (subject, members) in (0..).zip(subjects.members()) {
            let mut deviations = values.select_rows(&members);
            means.push_row(&deviations.centre_columns());
            if members.len() == 1 {
                continue;
            }
            for (step, sample) in drift_order(&deviations).into_iter().enumerate() {
                if step == layers.len() {
                    layers.push((Vec::new(), Matrix::zeros(0, values.column_count())));
                }
                layers[step].0.push(subject);
                layers[step].1.push_row(deviations.row(sample));
            }
        }
        means.centre_columns();
        for (_, layer) in &mut layers {
            // What all subjects have in common at one step would survive every shuffle.
            layer.centre_columns();
            layer.rows().for_each(|row| means.push_row(row));
        }
        Self {
            values: means.transposed(),
            subject_count: subjects.level_count(),
            layers: layers.into_iter().map(|(subjects, _)| subjects).collect(),
            blocks: unit_cells(subjects, cells).members(),
        }
    }

    /// The values, with the subjects of each feature shuffled on their own.
    pub fn shuffled(&self, generator: &mut Generator) -> Matrix {
        let (mut donors, mut blocks) = (vec![0; self.subject_count], self.blocks.clone());
        let mut places = vec![None; self.subject_count];
        self.values.map_rows(self.values.column_count(), |values, shuffled| {
            for (own, others) in self.blocks.iter().zip(&mut blocks) {
                others.shuffle(generator);
                own.iter().zip(others).for_each(|(&subject, donor)| donors[subject] = *donor);
            }
            shuffled.iter_mut().zip(&donors).for_each(|(value, &donor)| *value = values[donor]);
            let mut start = self.subject_count;
            for layer in &self.layers {
                (start..).zip(layer).for_each(|(place, &own)| places[own as usize] = Some(place));
                for (value, &own) in shuffled[start..].iter_mut().zip(layer) {
                    // Where the donor's series has ended, its own donor steps in.
                    let mut chain = std::iter::successors(Some(donors[own as usize]), |&donor| {
                        Some(donors[donor])
                    });
                    let place = chain.find_map(|donor| places[donor]);
                    *value = values[place.expect("a permutation leads back to its start")];
                }
                layer.iter().for_each(|&own| places[own as usize] = None);
                start += layer.len();
            }
        })
    }
}

/// One subject's samples, along the line from the most outlying one to that furthest from it. The
/// times of the samples are not known, and their IDs need not follow them.
fn drift_order(deviations: &Matrix) -> Vec<usize> {
    if deviations.row_count() == 2 {
        return vec![0, 1];
    }
    let furthest_from = |origin: &[f64]| {
        let distance = |row: &[f64]| row.iter().zip(origin).map(|(x, y)| (x - y).powi(2)).sum();
        deviations
            .row(summary::argsort_descending(&Vec::from_iter(deviations.rows().map(distance)))[0])
    };
    let first = furthest_from(&vec![0.0; deviations.column_count()]);
    let last = furthest_from(first);
    let along = |row| summary::dot(row, last) - summary::dot(row, first);
    summary::argsort(&Vec::from_iter(deviations.rows().map(along)))
}

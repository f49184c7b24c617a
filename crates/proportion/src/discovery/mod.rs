//! Permutation tests of pairs, and of their differences between groups.
//!
//! The tests work on the table and not on a fit. The model fills in each zero from the features that
//! seem to go with it, which amplifies chance correlations, so a fit could only be judged against
//! refits of every permutation. A test of plain logarithms costs one matrix product for each, and
//! is the same for every estimator.

mod differences;
mod logs;
mod matching;
mod null;
mod pairs;
mod shuffle;

use ratiomics_core::{CountTable, Covariates, DataError, Partition, Progress, Seed, Silent};

use crate::ProportionError;
use crate::covariates::check_covariates;
use crate::features::{LEAST_SAMPLES, check_table};

/// How the tests permute.
#[derive(Clone, Copy)]
pub struct Permutations<'a> {
    /// The subject of each sample, where some were sampled more than once.
    pub subjects: Option<&'a Partition>,
    /// What to take out of the log-ratios. Samples are permuted only among those that agree in the
    /// categorical ones, so strata belong here too.
    pub covariates: Option<&'a Covariates>,
    /// How many to run, at least 20. By default 400, and down to 20 for tables with many pairs.
    pub count: Option<usize>,
    /// The seed of the permutations, and of any rarefying.
    pub seed: Seed,
    /// Watches the permutations, and may cancel them.
    pub progress: &'a dyn Progress,
}

impl Default for Permutations<'_> {
    fn default() -> Self {
        Self {
            subjects: None,
            covariates: None,
            count: None,
            seed: Seed::DEFAULT,
            progress: &Silent,
        }
    }
}

/// The test of one pair of features.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    /// Two-sided, against the permutations of all pairs together.
    pub p_value: f64,
    /// The p-value after Benjamini–Hochberg adjustment over all tests.
    pub q_value: f64,
    /// Whether the pair is more alike than independent features, or more alike in the first group.
    pub is_positive: bool,
}

/// A table in the order of its IDs, so that the order of the input changes no draw.
struct Sorted {
    table: CountTable,
    /// Where each sample stood in the input.
    samples: Vec<usize>,
    /// Where each feature of the input stands now.
    places: Vec<usize>,
    /// Without subjects, each sample is its own.
    subjects: Partition,
}

impl Sorted {
    fn new(
        table: &CountTable,
        &Permutations { subjects, covariates, .. }: &Permutations,
    ) -> Result<Self, ProportionError> {
        check_table(table)?;
        check_covariates(covariates, table.samples().len())?;
        let [samples, features] = [table.samples(), table.features()].map(|ids| {
            let mut order = Vec::from_iter(0..ids.len());
            order.sort_by_key(|&position| &ids[position]);
            order
        });
        let mut places = vec![0; features.len()];
        features.iter().enumerate().for_each(|(place, &feature)| places[feature] = place);
        let subjects = match subjects {
            Some(subjects) => {
                DataError::check_shape("subject labels", samples.len(), subjects.sample_count())?;
                subjects.select(&samples)
            }
            None => Partition::new(&samples),
        };
        check_subjects(&subjects)?;
        Ok(Self { table: table.select(&samples, &features)?, samples, places, subjects })
    }
}

fn check_subjects(subjects: &Partition) -> Result<(), ProportionError> {
    match subjects.level_count() {
        count @ ..LEAST_SAMPLES => Err(ProportionError::TooFewSubjects(count)),
        _ => Ok(()),
    }
}

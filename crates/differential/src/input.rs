//! What is tested, and against what.

use ratiomics_core::{Matrix, Partition};
use ratiomics_model::{ModelMatrix, Term};
use ratiomics_permute::NullHypothesis;

/// The counts that are tested, with a row for each sample.
#[derive(Clone, Debug)]
pub struct Reads<'a> {
    /// A column for each feature, and then one for each of any `sums`.
    pub counts: &'a Matrix,
    /// How many of the last columns are sums of features, such as clades. They are tested like
    /// the features, but have no say in what counts as unchanged.
    pub sums: usize,
    /// Each sample's total, with any features that are not tested.
    pub depths: Vec<f64>,
}

impl<'a> Reads<'a> {
    /// A whole table of features.
    pub fn new(counts: &'a Matrix) -> Self {
        Self { counts, sums: 0, depths: counts.row_sums() }
    }
}

/// A term, and the design that it is tested under.
#[derive(Clone, Debug)]
pub struct Contrast<'a> {
    /// How the term is permuted.
    pub hypothesis: &'a NullHypothesis,
    /// The term's columns. Each gets a fold change for one unit of it.
    pub columns: Vec<Vec<f64>>,
    /// The hypothesis's blocks and covariates.
    pub nuisance: ModelMatrix<'static>,
    /// For an interaction, the columns of its main effects. Each feature's fold changes with them are
    /// undone first, since they add up only on the scale of logarithms.
    pub main_effects: Vec<Vec<f64>>,
    /// The subjects, where some were sampled more than once.
    pub subjects: Option<&'a Partition>,
}

impl<'a> Contrast<'a> {
    /// The outcome of a hypothesis without covariates or subjects. Groups are compared with the one
    /// whose name sorts first.
    pub fn new(hypothesis: &'a NullHypothesis) -> Self {
        Self {
            hypothesis,
            columns: Term::new("outcome", hypothesis.outcome().variable()).columns().to_vec(),
            nuisance: ModelMatrix::new(&hypothesis.blocks()).into_owned(),
            main_effects: Vec::new(),
            subjects: None,
        }
    }
}

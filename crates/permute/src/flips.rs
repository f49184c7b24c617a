//! Sign flips of a term's residuals, for statistics that are linear in the data.

use rand::RngExt;
use ratiomics_core::{Covariates, DataError, Design, Generator, Partition, Relabelling};
use ratiomics_model::{ModelMatrix, Term};

use crate::{PermuteError, SubjectCounts, Terms};

/// The columns of a term, without what the covariates and blocks explain of them. Each subject, or else
/// each sample, keeps its rows or flips their sign (Hemerik, Goeman and Finos 2020).
///
/// No data pass from one unit to another, so the units may differ in their dispersion, and a subject's
/// samples may be correlated in any way.
#[derive(Clone, Debug)]
pub(crate) struct Flips {
    columns: Vec<Vec<f64>>,
    /// The covariates, with an intercept for each stratum and for each subject in which the term varies.
    pub nuisance: ModelMatrix<'static>,
    /// The samples of each unit that has something to flip.
    units: Vec<Vec<usize>>,
    /// Tells the samples that are compared within their subject from the others.
    kinds: Partition,
    pub subjects: SubjectCounts,
    pub degree: usize,
}

impl Flips {
    pub fn new(
        term: &Term,
        covariates: Option<&Covariates>,
        strata: &Partition,
        units: &Partition,
        terms: Terms,
    ) -> Result<Self, PermuteError> {
        let (samples, members) = (strata.sample_count(), units.members());
        DataError::check_shape("subject labels", samples, units.sample_count())?;
        term.columns()
            .iter()
            .try_for_each(|column| DataError::check_shape("outcomes", samples, column.len()))?;
        let varies = |own: &Vec<usize>| {
            term.columns().iter().any(|column| own.iter().any(|&i| column[i] != column[own[0]]))
        };
        let varying = Vec::from_iter(members.iter().map(varies));
        let blocks = units.codes().iter().map(|&unit| varying[unit as usize].then_some(unit));
        let blocks = Partition::new(blocks.zip(strata.codes()));

        let model = |degree| match covariates {
            // What is wrong with the covariates does not depend on which subjects have an intercept.
            Some(covariates) => ModelMatrix::of_covariates(covariates, strata, degree)
                .map(|model| ModelMatrix::spanning(&blocks, model.columns().iter().cloned())),
            None => Ok(ModelMatrix::new(&blocks)),
        };
        let own_columns = |nuisance: &ModelMatrix| {
            let mut whole = nuisance.clone();
            (whole.add(term) > 0 && whole.rank() < samples)
                .then(|| whole.columns()[nuisance.columns().len()..].to_vec())
        };
        let (nuisance, columns, degree) = terms.richest(model, own_columns)?;
        let matters = |own: &Vec<usize>| {
            columns.iter().any(|column| own.iter().any(|&i| column[i].abs() > 1e-9))
        };
        let count = varying.iter().filter(|&&varies| varies).count();
        Ok(Self {
            subjects: SubjectCounts { constant: members.len() - count, varying: count },
            units: members.into_iter().filter(matters).collect(),
            kinds: Partition::new(units.codes().iter().map(|&unit| varying[unit as usize])),
            nuisance: nuisance.into_owned(),
            columns,
            degree,
        })
    }

    /// The flipped columns, with the covariates and blocks taken out again.
    pub fn columns(&self, permutation: &Relabelling) -> Vec<Vec<f64>> {
        let flipped = |column: &Vec<f64>| {
            let signed = (0..)
                .zip(&permutation.sources)
                .zip(column)
                .map(|((own, &source), &value)| if source == own { value } else { -value });
            let mut values = Vec::from_iter(signed);
            self.nuisance.residualise(&mut values);
            self.balance(&mut values, column);
            // What a flip leaves of a column of length 1 may be rounding alone, which must not be scaled up.
            if values.iter().all(|value| value.abs() < 1e-9) {
                values.fill(0.0);
            }
            values
        };
        self.columns.iter().map(flipped).collect()
    }

    /// Gives the comparisons within and between subjects the weights that they have in the `observed`
    /// column. Covariates take more out of the latter, which vary most, so the null would be too narrow.
    fn balance(&self, values: &mut [f64], observed: &[f64]) {
        if self.kinds.level_count() > 1 {
            let [own, wanted] =
                [&*values, observed].map(|column| self.kinds.sums(column.iter().map(|x| x * x)));
            for (value, &kind) in values.iter_mut().zip(self.kinds.codes()) {
                *value *= (wanted[kind as usize] / own[kind as usize].max(1e-12)).sqrt();
            }
            self.nuisance.residualise(values);
        }
    }

    /// A sample is flipped if its source is any but itself.
    fn sources(&self, mut is_flipped: impl FnMut(usize) -> bool) -> Vec<u32> {
        let mut sources = Vec::from_iter(0..self.sample_count() as u32);
        for (_, samples) in self.units.iter().enumerate().filter(|&(unit, _)| is_flipped(unit)) {
            samples.iter().for_each(|&sample| sources[sample] = u32::from(sample == 0));
        }
        sources
    }
}

impl Design for Flips {
    fn sample_count(&self) -> usize {
        self.nuisance.strata().sample_count()
    }

    fn draw(&self, generator: &mut Generator) -> Vec<u32> {
        self.sources(|_| generator.random())
    }

    fn enumerate(&self, at_most: usize) -> Option<Vec<Vec<u32>>> {
        let count = 1_usize
            .checked_shl(self.units.len().try_into().ok()?)
            .filter(|count| count - 1 <= at_most)?;
        Some((1..count).map(|signs| self.sources(|unit| signs >> unit & 1 == 1)).collect())
    }
}

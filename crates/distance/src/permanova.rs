use ratiomics_core::{
    Basis, Covariates, DataError, Matrix, Outcome, Partition, Relabelling, Seed, Statistic,
};

use crate::triangle::BATCH_SIZE;
use crate::{DistanceError, Kernel};

/// PERMANOVA's F for a categorical or continuous outcome, as a [`Statistic`].
///
/// With covariates it is the outcome's marginal term, and the test is Freedman and Lane's: the
/// residuals of the covariates' model are relabelled. The design must then tell apart all samples
/// that differ in the outcome or in a covariate.
#[derive(Clone, Debug)]
pub struct Permanova {
    kernel: Kernel,
    outcome: Vec<Vec<f64>>,
    covariates: Vec<Vec<f64>>,
    strata: Partition,
    /// The sum of squares that the covariates and strata leave.
    remaining: f64,
    total: f64,
}

/// The analysis of variance of one labelling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PermanovaTable {
    /// The outcome's sum of squares, after the covariates.
    pub explained: f64,
    /// The residual sum of squares.
    pub residual: f64,
    /// The degrees of freedom of those two.
    pub degrees: (usize, usize),
    /// The total sum of squares.
    pub total: f64,
}

impl PermanovaTable {
    /// The ratio of the mean squares; 0 if nothing varies.
    pub fn f_ratio(&self) -> f64 {
        let residual = self.residual.max(1e-12 * self.total);
        if residual > 0.0 && self.degrees.0 > 0 {
            self.explained / residual * self.degrees.1 as f64 / self.degrees.0 as f64
        } else {
            0.0
        }
    }

    /// The outcome's share of the total; 0 if nothing varies.
    pub fn r_squared(&self) -> f64 {
        if self.total > 0.0 { self.explained / self.total } else { 0.0 }
    }
}

impl Permanova {
    /// Without covariates.
    pub fn new(kernel: Kernel, outcome: &Outcome) -> Result<Self, DistanceError> {
        DataError::check_shape(
            "outcomes",
            kernel.sample_count(),
            outcome.variable().sample_count(),
        )?;
        let strata = Partition::whole(kernel.sample_count());
        let total = kernel.within(&strata);
        Ok(Self {
            kernel,
            outcome: outcome.variable().columns(),
            covariates: Vec::new(),
            strata,
            remaining: total,
            total,
        })
    }

    /// Adjusts for linear terms of `covariates`, and for an intercept in each of any `strata`.
    pub fn adjusted(
        self,
        covariates: &Covariates,
        strata: Option<&Partition>,
    ) -> Result<Self, DistanceError> {
        let strata = strata.unwrap_or(&self.strata).clone();
        DataError::check_shape("covariate values", self.sample_count(), covariates.sample_count())?;
        DataError::check_shape("stratum labels", self.sample_count(), strata.sample_count())?;
        let columns =
            Vec::from_iter(covariates.iter().flat_map(|(_, variable)| variable.columns()));
        let basis = Basis::spanning(&strata, columns.iter().cloned());
        let vectors =
            Matrix::new(basis.columns().len(), self.sample_count(), basis.columns().concat())?;
        let remaining =
            self.kernel.within(&strata) - self.kernel.explained(&vectors).iter().sum::<f64>();
        let adjusted = Self { covariates: columns, strata, remaining, ..self };
        match adjusted.observed().degrees {
            (0, _) | (_, 0) => Err(DistanceError::NothingLeft),
            _ => Ok(adjusted),
        }
    }

    /// The analysis of the observed labelling.
    pub fn observed(&self) -> PermanovaTable {
        self.tables(&[Relabelling::observed(self.sample_count(), Seed::DEFAULT)])[0]
    }

    /// Relabelling the model's rows is the same as relabelling the residuals the other way, and needs
    /// only one vector for each column of the model.
    fn tables(&self, batch: &[Relabelling]) -> Vec<PermanovaTable> {
        let (samples, reduced) =
            (self.sample_count(), Basis::spanning(&self.strata, self.covariates.iter().cloned()));
        let (mut vectors, mut counts) = (Matrix::zeros(0, samples), Vec::new());
        for relabelling in batch {
            let mut model = Basis::spanning(
                &self.strata,
                self.covariates.iter().map(|column| relabelling.apply(column).collect()),
            );
            let nuisances = model.columns().len();
            self.outcome
                .iter()
                .for_each(|column| _ = model.push(relabelling.apply(column).collect()));
            counts.push((nuisances, model.columns().len() - nuisances));
            for column in model.columns() {
                vectors.push_row(column);
                if !self.covariates.is_empty() {
                    reduced.remove_from(vectors.row_mut(vectors.row_count() - 1));
                }
            }
        }
        let mut sums = self.kernel.explained(&vectors).into_iter();
        let table = |(nuisances, terms): (usize, usize)| {
            let (nuisance, explained): (f64, f64) =
                (sums.by_ref().take(nuisances).sum(), sums.by_ref().take(terms).sum());
            let degrees =
                (terms, samples.saturating_sub(self.strata.part_count() + nuisances + terms));
            PermanovaTable {
                explained,
                residual: self.remaining - nuisance - explained,
                degrees,
                total: self.total,
            }
        };
        counts.into_iter().map(table).collect()
    }
}

impl Statistic for Permanova {
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.kernel.sample_count()
    }

    fn batch_size(&self) -> usize {
        BATCH_SIZE
    }

    fn evaluate(&self, batch: &[Relabelling], (): &mut (), values: &mut [f64]) {
        values
            .iter_mut()
            .zip(self.tables(batch))
            .for_each(|(value, table)| *value = table.f_ratio());
    }
}

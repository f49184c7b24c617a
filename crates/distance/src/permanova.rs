//! PERMANOVA (Anderson 2001), under any design.

use ratiomics_core::{
    Covariates, DataError, Matrix, Outcome, Partition, Relabelling, Statistic, StatisticError,
};
use ratiomics_model::{ModelMatrix, Term};
use ratiomics_permute::{Draw, Exchangeable, NullHypothesis, PValue, PermutationTest, Plan};

use crate::triangle::BATCH_SIZE;
use crate::{DistanceError, DistanceMatrix, Kernel};

/// Columns of a model, each with a value for every sample.
type Columns = Vec<Vec<f64>>;

/// PERMANOVA of independent samples in groups.
pub fn permanova(
    distances: &DistanceMatrix,
    groups: &Partition,
) -> Result<Permanova<'static>, DistanceError> {
    let scheme = Scheme::Rows { design: Exchangeable::free(groups)?, outcome: groups.indicators() };
    let whole = Partition::whole(groups.sample_count());
    Permanova::of(
        Kernel::of_distances(distances.clone()),
        scheme,
        Vec::new(),
        ModelMatrix::new(&whole),
    )
}

/// The variation in some distances that a categorical or continuous outcome explains, and its test.
#[derive(Clone, Debug)]
pub struct Permanova<'a> {
    kernel: Kernel,
    scheme: Scheme<'a>,
    /// Those that are permuted with the outcome.
    covariates: Columns,
    /// The model of the covariates and the blocks, without the outcome.
    reduced: ModelMatrix<'static>,
    /// The sum of squares that this model leaves.
    remaining: f64,
    total: f64,
}

#[derive(Clone, Debug)]
enum Scheme<'a> {
    /// The hypothesis gives each null outcome.
    Outcomes(&'a NullHypothesis),
    /// The rows of the outcome and the covariates are permuted together. That is the same as permuting
    /// the residuals the other way, and needs only one vector for each column of the model.
    Rows { design: Exchangeable, outcome: Columns },
}

/// The analysis of variance of one outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PermanovaTable {
    /// The outcome's sum of squares, after the covariates and blocks.
    pub explained: f64,
    /// The residual sum of squares.
    pub residual: f64,
    /// The degrees of freedom of those two.
    pub degrees_of_freedom: (usize, usize),
    /// The total sum of squares.
    pub total: f64,
}

impl PermanovaTable {
    /// The pseudo-F, which is the ratio of the mean squares; 0 if nothing varies.
    pub fn f_ratio(&self) -> f64 {
        let (residual, (own, residuals)) =
            (self.residual.max(1e-12 * self.total), self.degrees_of_freedom);
        if residual > 0.0 && own > 0 {
            self.explained / residual * residuals as f64 / own as f64
        } else {
            0.0
        }
    }

    /// The outcome's proportion of the total; 0 if nothing varies.
    pub fn r_squared(&self) -> f64 {
        if self.total > 0.0 { self.explained / self.total } else { 0.0 }
    }
}

impl<'a> Permanova<'a> {
    /// For the outcome of `hypothesis`, within its blocks and after its [`NullHypothesis::nuisance`].
    pub fn new(kernel: Kernel, hypothesis: &'a NullHypothesis) -> Result<Self, DistanceError> {
        let blocks = hypothesis.blocks();
        let reduced = hypothesis.nuisance().cloned().unwrap_or(ModelMatrix::new(&blocks));
        Self::of(kernel, Scheme::Outcomes(hypothesis), Vec::new(), reduced)
    }

    /// For the outcome's marginal term, after linear terms of the `covariates` and an intercept for
    /// each stratum. The test is Freedman and Lane's.
    pub fn adjusted(
        kernel: Kernel,
        outcome: &Outcome,
        covariates: &Covariates,
        strata: Option<&Partition>,
        subjects: Option<&Partition>,
    ) -> Result<Self, DistanceError> {
        let design = Exchangeable::freedman_lane(outcome, covariates, strata, subjects)?;
        let columns = |(name, variable)| Term::new(name, variable).columns().to_vec();
        let scheme = Scheme::Rows { design, outcome: columns(("outcome", outcome.variable())) };
        let whole = Partition::whole(covariates.sample_count());
        let covariates = Vec::from_iter(covariates.iter().flat_map(columns));
        let reduced = ModelMatrix::spanning(strata.unwrap_or(&whole), covariates.iter().cloned());
        let adjusted = Self::of(kernel, scheme, covariates, reduced)?;
        match adjusted.observed().degrees_of_freedom {
            (0, _) | (_, 0) => Err(DistanceError::NothingLeft),
            _ => Ok(adjusted),
        }
    }

    fn of(
        kernel: Kernel,
        scheme: Scheme<'a>,
        covariates: Columns,
        reduced: ModelMatrix,
    ) -> Result<Self, DistanceError> {
        let (samples, blocks) = (kernel.sample_count(), reduced.strata());
        DataError::check_shape("outcomes", samples, blocks.sample_count())?;
        let total = kernel.within(&Partition::whole(samples));
        let mut remaining = if blocks.level_count() == 1 { total } else { kernel.within(blocks) };
        if !reduced.columns().is_empty() {
            remaining -=
                kernel.explained(&Matrix::from_rows(reduced.columns())?).iter().sum::<f64>();
        }
        Ok(Self { kernel, scheme, covariates, reduced: reduced.into_owned(), remaining, total })
    }

    /// Gives the distances back, for another test.
    pub fn into_kernel(self) -> Kernel {
        self.kernel
    }

    /// The analysis of the observed outcome.
    pub fn observed(&self) -> PermanovaTable {
        let outcome = match &self.scheme {
            Scheme::Outcomes(hypothesis) => hypothesis.observed().columns(),
            Scheme::Rows { outcome, .. } => outcome.clone(),
        };
        self.tables([(self.covariates.clone(), outcome)])[0]
    }

    /// The pseudo-F of the observed outcome.
    pub fn f_ratio(&self) -> f64 {
        self.observed().f_ratio()
    }

    /// The R² of the observed outcome.
    pub fn r_squared(&self) -> f64 {
        self.observed().r_squared()
    }

    /// The p-value of the pseudo-F.
    pub fn p_value(&self, plan: &Plan) -> Result<PValue, DistanceError> {
        Ok(self.test(PermanovaTable::f_ratio)?.run(plan)?.p_value(0))
    }

    /// The test whose statistic is a `measure` of each analysis of variance: its pseudo-F or its R².
    pub fn test(
        &self,
        measure: fn(&PermanovaTable) -> f64,
    ) -> Result<PermutationTest<'_>, DistanceError> {
        Ok(match &self.scheme {
            Scheme::Outcomes(hypothesis) => {
                let model = Box::new(|draw: &Draw| (Vec::new(), draw.outcome.columns()));
                hypothesis.test_outcomes(Measured { permanova: self, measure, model })?
            }
            Scheme::Rows { design, outcome } => {
                let model = Box::new(move |permutation: &Relabelling| {
                    let permuted = |columns: &Columns| {
                        columns.iter().map(|column| permutation.apply(column).collect()).collect()
                    };
                    (permuted(&self.covariates), permuted(outcome))
                });
                PermutationTest::new(Measured { permanova: self, measure, model }, design)?
            }
        })
    }

    /// Analyses each pair of covariates and outcome, all with one matrix product.
    fn tables(&self, models: impl IntoIterator<Item = (Columns, Columns)>) -> Vec<PermanovaTable> {
        let (samples, blocks) = (self.kernel.sample_count(), self.reduced.strata());
        let (mut vectors, mut counts) = (Matrix::zeros(0, samples), Vec::new());
        for (covariates, outcome) in models {
            let mut model = ModelMatrix::spanning(blocks, covariates);
            let nuisances = model.columns().len();
            outcome.into_iter().for_each(|column| _ = model.push(column));
            counts.push((nuisances, model.columns().len() - nuisances));
            for column in model.columns() {
                vectors.push_row(column);
                if !self.covariates.is_empty() {
                    self.reduced.residualise(vectors.row_mut(vectors.row_count() - 1));
                }
            }
        }
        let mut sums = self.kernel.explained(&vectors).into_iter();
        let table = |(nuisances, own): (usize, usize)| {
            let nuisance: f64 = sums.by_ref().take(nuisances).sum();
            let explained: f64 = sums.by_ref().take(own).sum();
            let residuals = samples.saturating_sub(self.reduced.rank() + own);
            PermanovaTable {
                explained,
                residual: self.remaining - nuisance - explained,
                degrees_of_freedom: (own, residuals),
                total: self.total,
            }
        };
        counts.into_iter().map(table).collect()
    }
}

/// The covariates and the outcome that a statistic's input stands for.
type ModelOf<'a, Input> = Box<dyn Fn(&Input) -> (Columns, Columns) + Sync + 'a>;

struct Measured<'a, Input> {
    permanova: &'a Permanova<'a>,
    measure: fn(&PermanovaTable) -> f64,
    model: ModelOf<'a, Input>,
}

impl<Input> Statistic for Measured<'_, Input> {
    type Input = Input;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.permanova.kernel.sample_count()
    }

    fn batch_size(&self) -> usize {
        BATCH_SIZE
    }

    fn evaluate(
        &self,
        batch: &[Input],
        (): &mut (),
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        let tables = self.permanova.tables(batch.iter().map(&self.model));
        values.iter_mut().zip(&tables).for_each(|(value, table)| *value = (self.measure)(table));
        Ok(())
    }
}

use faer::Side;
use rand::RngExt;
use ratiomics_core::{CountTable, Matrix, Scenario, Seed, pairs, summary};

use crate::SimulateError;
use crate::draw::{Gaussian, multinomial, normal, proportions};

/// Counts from the multinomial logit-normal model of the proportionality paper: log-abundances are
/// normal, and a log-normal number of reads is drawn from them. The truth is those log-abundances.
#[derive(Clone, Debug)]
pub struct LogitNormal {
    mean: Vec<f64>,
    gaussian: Gaussian,
    log_depth: (f64, f64),
    samples: usize,
}

impl LogitNormal {
    /// Takes the mean and covariance of the log-abundances, and the mean and standard deviation of
    /// the logarithm of depth.
    pub fn new(
        mean: &[f64],
        covariance: &Matrix,
        log_depth: (f64, f64),
        samples: usize,
    ) -> Result<Self, SimulateError> {
        SimulateError::check_count("samples", 1, samples)?;
        SimulateError::check_count("features", 2, mean.len())?;
        let is_square = [covariance.row_count(), covariance.column_count()] == [mean.len(); 2];
        if !is_square
            || !mean
                .iter()
                .chain(covariance.values())
                .chain([&log_depth.0, &log_depth.1])
                .all(|x| x.is_finite())
        {
            return Err(SimulateError::NotACovariance);
        }
        Ok(Self {
            mean: mean.to_vec(),
            gaussian: Gaussian::nearest(covariance.view()),
            log_depth,
            samples,
        })
    }
}

impl Scenario for LogitNormal {
    type Data = CountTable;
    type Truth = Matrix;

    fn generate(&self, seed: Seed) -> (CountTable, Matrix) {
        let generator = &mut seed.generator();
        let offsets = self.gaussian.draw(self.samples, generator);
        let logs =
            Matrix::from_fn(self.samples, self.mean.len(), |i, j| self.mean[j] + offsets[(i, j)]);
        let counts = proportions(&logs).map_rows(self.mean.len(), |proportions, counts| {
            let depth = (self.log_depth.0 + self.log_depth.1 * normal(generator)).exp();
            multinomial(proportions, depth.round().clamp(1.0, 1e15) as u64, counts, generator);
        });
        (CountTable::with_numbered_ids(counts).expect("the draws are counts"), logs)
    }
}

/// A way to make a true covariance of log-abundances out of a fitted one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    /// The paper's ALR truth, with this proportion of zeros. The last feature is the reference, and constant.
    SparseAlr(f64),
    /// The paper's CLR truth, with this proportion of zeros.
    SparseClr(f64),
    /// Half of each variance comes from this many common factors. Not in the paper.
    Factors(usize),
    /// Runs of this many features have a correlation of 0.6. Not in the paper.
    Blocks(usize),
    /// The first so many neighbouring pairs have a correlation of 0.6. Not in the paper.
    Pairs(usize),
}

impl Pattern {
    /// Takes a fitted covariance of centred log-ratios.
    pub fn apply(self, clr: &Matrix, seed: Seed) -> Result<Matrix, SimulateError> {
        let size = clr.row_count();
        SimulateError::check_count("features", 3, size.min(clr.column_count()))?;
        let correlated = |correlation: &dyn Fn(usize, usize) -> f64| {
            Matrix::from_fn(size, size, |j, k| {
                (clr[(j, j)] * clr[(k, k)]).sqrt() * if j == k { 1.0 } else { correlation(j, k) }
            })
        };
        Ok(match self {
            Self::SparseAlr(zeros) => {
                let last = size - 1;
                let alr = Matrix::from_fn(last, last, |j, k| {
                    clr[(j, k)] + clr[(last, last)] - clr[(j, last)] - clr[(k, last)]
                });
                let sparse = sparsify(&alr, zeros, 1.0, seed)?;
                Matrix::from_fn(
                    size,
                    size,
                    |j, k| if j.max(k) < last { sparse[(j, k)] } else { 0.0 },
                )
            }
            Self::SparseClr(zeros) => sparsify(
                &Matrix::from_fn(size, size, |j, k| clr[(j, k)] + 0.1 * f64::from(j == k)),
                zeros,
                0.2,
                seed,
            )?,
            Self::Factors(factors) => {
                let generator = &mut seed.generator();
                let loadings = Matrix::from_fn(size, factors, |_, _| normal(generator));
                let product = |j, k| summary::dot(loadings.row(j), loadings.row(k));
                correlated(&|j, k| {
                    if factors == 0 {
                        0.0
                    } else {
                        0.5 * product(j, k) / (product(j, j) * product(k, k)).sqrt()
                    }
                })
            }
            Self::Blocks(run) => {
                correlated(&|j, k| 0.6 * f64::from(j / run.max(1) == k / run.max(1)))
            }
            Self::Pairs(pairs) => {
                correlated(&|j, k| 0.6 * f64::from(j / 2 == k / 2 && j / 2 < pairs))
            }
        })
    }
}

/// Zeroes random entries of the Cholesky factor, with the probability that leaves a proportion `zeros` of
/// the covariances at 0, and multiplies its diagonal by `diagonal`.
fn sparsify(
    covariance: &Matrix,
    zeros: f64,
    diagonal: f64,
    seed: Seed,
) -> Result<Matrix, SimulateError> {
    let (size, generator) = (covariance.row_count(), &mut seed.generator());
    let factor = covariance.view().llt(Side::Lower).map_err(|_| SimulateError::NotACovariance)?;
    let draws = Matrix::from_fn(size, size, |_, _| generator.random());
    let with_zeros = |chance: f64| {
        let entry = |k, j| {
            factor.L()[(j, k)] * if j == k { diagonal } else { f64::from(draws[(j, k)] >= chance) }
        };
        Matrix::from_fn(size, size, entry).column_products(1.0)
    };
    let (mut low, mut high) = (0.0_f64, 1.0);
    for _ in 0..16 {
        let (middle, sparse) = (low.midpoint(high), with_zeros(low.midpoint(high)));
        let proportion = pairs::all(size).filter(|&pair| sparse[pair] == 0.0).count() as f64
            / pairs::count(size) as f64;
        (low, high) = if proportion < zeros { (middle, high) } else { (low, middle) };
    }
    Ok(with_zeros(high))
}

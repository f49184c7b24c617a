//! Every statistic of the three tests is a sum of powers of U = Zᵀr, for some design Z and the
//! residuals r. A kernel's rᵀKr is the power 2, with Z its principal coordinates.

use ratiomics_core::{CountTable, DataError, Matrix, summary};
use ratiomics_distance::{Branches, DistanceError, DistanceMatrix, Ordination, UniFrac};
use ratiomics_phylo::Tree;
use ratiomics_transform::closure;

use crate::ScoreError;

/// One of the three tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// Optimal MiRKAT (Zhao et al. 2015): Bray–Curtis and both UniFracs, or Jaccard without a tree.
    Mirkat,
    /// aMiSPU (Wu et al. 2016): powers 2 to 8 and the maximum, on branches weighted by abundance and
    /// by presence. Needs a tree.
    Mispu,
    /// OMiAT (Koh et al. 2017): powers 1 to 4 and the maximum on standardised proportions, with the
    /// kernels of Jaccard, Bray–Curtis and, given a tree, three UniFracs.
    Omiat,
}

/// The statistics of a test, prepared from a table.
#[derive(Clone, Debug, Default)]
pub struct Scores {
    blocks: Vec<Block>,
    names: Vec<String>,
}

#[derive(Clone, Debug)]
struct Block {
    design: Matrix,
    powers: Vec<i32>,
    /// Whether the largest |U| follows the powers.
    has_maximum: bool,
}

impl Scores {
    /// The statistics of `test`. Bray–Curtis is on proportions.
    pub fn new(test: Test, table: &CountTable, tree: Option<&Tree>) -> Result<Self, ScoreError> {
        let (mut scores, proportions) = (Self::default(), closure(table)?);
        if test == Test::Mispu {
            let branches = Branches::new(table, tree.ok_or(DistanceError::NeedsTree("aMiSPU"))?)?;
            let presence = Branches {
                abundances: branches.abundances.clone().map(f64::ceil),
                ..branches.clone()
            };
            scores.add_powers("unweighted", presence.weighted(), 2..=8)?;
            scores.add_powers("weighted", branches.weighted(), 2..=8)?;
            return Ok(scores);
        }

        let is_omiat = test == Test::Omiat;
        if is_omiat {
            let mut standardised = proportions.transposed();
            (0..standardised.row_count())
                .for_each(|feature| summary::standardise(standardised.row_mut(feature)));
            scores.add_powers("features", standardised.transposed(), 1..=4)?;
        }
        if is_omiat || tree.is_none() {
            scores.add_kernel("jaccard", &DistanceMatrix::jaccard(&proportions)?, is_omiat)?;
        }
        scores.add_kernel("bray", &DistanceMatrix::bray_curtis(&proportions)?, is_omiat)?;
        if let Some(tree) = tree {
            let kinds = [("unifrac", UniFrac::Unweighted), ("weighted-unifrac", UniFrac::Weighted)];
            for (name, kind) in kinds
                .into_iter()
                .chain(is_omiat.then_some(("generalized-unifrac", UniFrac::Generalized(0.5))))
            {
                scores.add_kernel(name, &DistanceMatrix::unifrac(table, tree, kind)?, is_omiat)?;
            }
        }
        Ok(scores)
    }

    /// Adds the kernel of any distances. Its negative eigenvalues become 0 as in MiRKAT, or else are
    /// `reflected` to positive ones as in OMiAT.
    pub fn add_kernel(
        &mut self,
        name: &str,
        distances: &DistanceMatrix,
        reflected: bool,
    ) -> Result<(), ScoreError> {
        let ordination = Ordination::principal(distances)?;
        let (real, imaginary) = (ordination.real(), ordination.imaginary());
        let axes = real.column_count() + if reflected { imaginary.column_count() } else { 0 };
        let design = Matrix::from_fn(real.row_count(), axes, |i, axis| {
            match axis.checked_sub(real.column_count()) {
                None => real[(i, axis)],
                Some(axis) => imaginary[(i, axis)],
            }
        });
        self.add(Block { design, powers: vec![2], has_maximum: false }, [name.into()])
    }

    fn add_powers(
        &mut self,
        name: &str,
        design: Matrix,
        powers: std::ops::RangeInclusive<i32>,
    ) -> Result<(), ScoreError> {
        let names =
            powers.clone().map(|power| format!("{name}-{power}")).chain([format!("{name}-max")]);
        self.add(Block { design, powers: powers.collect(), has_maximum: true }, names)
    }

    fn add(
        &mut self,
        block: Block,
        names: impl IntoIterator<Item = String>,
    ) -> Result<(), ScoreError> {
        DataError::check_shape(
            "samples",
            self.sample_count().unwrap_or(block.design.row_count()),
            block.design.row_count(),
        )?;
        self.blocks.push(block);
        self.names.extend(names);
        Ok(())
    }

    pub(crate) fn sample_count(&self) -> Option<usize> {
        self.blocks.first().map(|block| block.design.row_count())
    }

    /// The name of each statistic.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The power of each statistic; 1 for a maximum.
    pub(crate) fn powers(&self) -> Vec<i32> {
        self.blocks
            .iter()
            .flat_map(|block| block.powers.iter().copied().chain(block.has_maximum.then_some(1)))
            .collect()
    }

    /// One row of statistics for each row of residuals. Panics unless those have one for each sample.
    pub fn values(&self, residuals: &Matrix) -> Matrix {
        let mut rows = vec![Vec::new(); residuals.row_count()];
        for block in &self.blocks {
            for (row, scores) in rows.iter_mut().zip(residuals.times(block.design.view()).rows()) {
                let (mut raised, mut reached) = (scores.to_vec(), 1);
                for &power in &block.powers {
                    (reached..power).for_each(|_| {
                        raised.iter_mut().zip(scores).for_each(|(raised, score)| *raised *= score)
                    });
                    reached = power;
                    row.push(summary::sum_by(&raised, |x| x));
                }
                row.extend(
                    block
                        .has_maximum
                        .then(|| scores.iter().map(|score| score.abs()).fold(0.0, f64::max)),
                );
            }
        }
        Matrix::from_rows(rows).expect("every row has every statistic")
    }
}

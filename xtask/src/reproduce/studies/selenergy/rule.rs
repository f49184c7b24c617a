//! SelEnergyPerm as published. It chooses its statistic and the size of its signature on the observed
//! labels alone, which doubles its false positives, so no library offers it.

use anyhow::Result;
use ratiomics_core::{Design, Matrix, Partition, Seed, Statistic, StatisticError, summary};
use ratiomics_distance::{Centre, Dispersion, Ordination, permdisp};
use ratiomics_select::{Dcv, DcvScratch, ForwardSearch, ScoredRatio, maximum_spanning_tree};
use ratiomics_selenergy::{Arm, Prepared};

use crate::reproduce::table::LEVEL;

/// The permutations behind the choice of the arm and behind the scale of each F.
const INNER_PERMUTATIONS: usize = 999;

/// The published test of two groups, fixed by the observed labels.
pub struct PublishedRule<'a> {
    prepared: &'a Prepared,
    groups: &'a Partition,
    /// For each inner permutation, the unit vector that contrasts its two groups.
    contrasts: Matrix,
    search: ForwardSearch,
    pub arm: Arm,
    /// The ratios selected on the observed labels.
    pub signature: Vec<ScoredRatio>,
}

impl<'a> PublishedRule<'a> {
    /// Without a given `arm`, a test of dispersion on all of the tree's ratios picks one.
    pub fn new(
        prepared: &'a Prepared,
        groups: &'a Partition,
        design: &impl Design,
        arm: Option<Arm>,
        search: ForwardSearch,
        seed: Seed,
    ) -> Result<Self> {
        let generator = &mut seed.purpose("inner").generator();
        let contrasts =
            (0..INNER_PERMUTATIONS).map(|_| contrast(&groups.permuted(&design.draw(generator))));
        let contrasts = Matrix::from_rows(contrasts)?;
        let mut rule =
            Self { prepared, groups, contrasts, search, arm: Arm::Energy, signature: vec![] };

        let tree = prepared.spanning_tree(groups)?;
        rule.arm = arm.unwrap_or(rule.arm_for(&dispersion(rule.points(&tree)?, groups)?));
        rule.signature = rule.select(&tree, groups)?.0;
        rule.search.enough = rule.signature.len();
        Ok(rule)
    }

    /// The arm that a test of this dispersion picks.
    pub fn arm_for(&self, dispersion: &Dispersion) -> Arm {
        let (observed, null) = self.with_null(dispersion, self.groups);
        let p_value =
            (1 + null.iter().filter(|&&f| f >= observed).count()) as f64 / (1 + null.len()) as f64;
        if p_value < LEVEL { Arm::Combined } else { Arm::Energy }
    }

    fn select(&self, tree: &[ScoredRatio], groups: &Partition) -> Result<(Vec<ScoredRatio>, f64)> {
        let selection = self.prepared.search(tree, groups, self.arm, &self.search)?;
        Ok((selection.kept.iter().map(|&rank| tree[rank]).collect(), selection.score))
    }

    /// DISCO F or the scaled cF, given the scores of all ratios.
    fn statistic(&self, scores: &[f32], groups: &Partition) -> Result<f64> {
        let tree = maximum_spanning_tree(self.prepared.features().len(), scores)?;
        let (ratios, score) = self.select(&tree, groups)?;
        match self.arm {
            Arm::Energy => Ok(score),
            Arm::Combined => self.scaled_combined_f(self.points(&ratios)?, groups),
        }
    }

    /// The paper's equation 13, for any points.
    ///
    /// The library's version refits the medians on each permutation, which is too slow to nest
    /// within a permutation test. This one permutes residuals, as vegan does.
    pub fn scaled_combined_f(&self, points: Matrix, groups: &Partition) -> Result<f64> {
        let own = Matrix::from_rows([contrast(groups)])?;
        let location = (f_ratios(&own, &points)[0], f_ratios(&self.contrasts, &points));
        let z_score = |(f, null): (f64, Vec<f64>)| {
            (f - summary::mean(&null)) / summary::standard_deviation(&null)
        };
        Ok(z_score(location) + z_score(self.with_null(&dispersion(points, groups)?, groups)))
    }

    /// PERMDISP F, and its values on the inner permutations.
    fn with_null(&self, found: &Dispersion, groups: &Partition) -> (f64, Vec<f64>) {
        let means = groups.means(found.distances.iter().copied());
        let residuals = Matrix::from_fn(groups.sample_count(), 1, |i, _| {
            found.distances[i] - means[groups.codes()[i] as usize]
        });
        (found.decomposition.f_ratio(), f_ratios(&self.contrasts, &residuals))
    }

    /// The samples in the space of the standardised ratios.
    pub fn points(&self, ratios: &[ScoredRatio]) -> Result<Matrix> {
        Ok(Matrix::from_rows(ratios.iter().map(|ratio| self.prepared.standardised(ratio)))?
            .transposed())
    }
}

pub fn dispersion(points: Matrix, groups: &Partition) -> Result<Dispersion> {
    Ok(permdisp(&Ordination::of_points(points), groups, Centre::SpatialMedian)?)
}

fn contrast(groups: &Partition) -> Vec<f64> {
    let mut values = Vec::from_iter(groups.codes().iter().map(|&level| f64::from(level)));
    summary::standardise(&mut values);
    values.iter().map(|value| value / (values.len() as f64 - 1.0).sqrt()).collect()
}

/// The F of each contrast, for points whose columns are centred.
fn f_ratios(contrasts: &Matrix, points: &Matrix) -> Vec<f64> {
    let (total, degrees_of_freedom) =
        (summary::dot(points.values(), points.values()), points.row_count() as f64 - 2.0);
    let f_ratio = |between: f64| degrees_of_freedom * between / (total - between);
    contrasts.times(points.view()).rows().map(|row| f_ratio(summary::dot(row, row))).collect()
}

impl Statistic for PublishedRule<'_> {
    type Input = Partition;
    type Scratch = DcvScratch;

    fn sample_count(&self) -> usize {
        self.groups.sample_count()
    }

    fn batch_size(&self) -> usize {
        Dcv::BATCH_SIZE
    }

    fn evaluate(
        &self,
        batch: &[Partition],
        scratch: &mut DcvScratch,
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        let scores = self.prepared.dcv().score_batch(batch, scratch)?;
        for ((value, groups), scores) in values.iter_mut().zip(batch).zip(scores) {
            *value = self.statistic(scores, groups)?;
        }
        Ok(())
    }
}

//! Studies made from a real table by drawing labels and removing reads.
//!
//! Labels are drawn at random, so a study has nothing to find until it is given an effect.

use anyhow::Result;
use rand::RngExt;
use rand::seq::SliceRandom;
use ratiomics_core::{
    CountTable, Covariates, Factor, Generator, Outcome, Partition, Seed, Variable, summary,
};
use ratiomics_io::dataset::Metadata;
use ratiomics_omnibus::Study;
use ratiomics_phylo::Tree;
use ratiomics_transform::{Prevalence, closure, filter_by_prevalence, rarefy_each};

/// A study of independent samples takes this many.
const SAMPLES: usize = 60;
/// SelEnergyPerm is quadratic in the features present in a tenth of the samples. A study takes a
/// random set of all features, of a size that holds about this many of those.
const COMMON_FEATURES: usize = 200;
/// The shallow group has this many times fewer reads.
const DEPTH_RATIO: f64 = 5.0;
/// An effect, or a batch, takes reads from this proportion of the features.
const AFFECTED: f64 = 0.3;
/// The proportion of their reads that it leaves.
const REMAINING: f64 = 0.05;

/// A real table, with its tree and its time series if it has them.
pub struct Source {
    pub table: CountTable,
    pub tree: Option<Tree>,
    /// The samples of each subject, in the order of time.
    pub series: Vec<Vec<usize>>,
}

/// How a study is laid out.
#[derive(Clone, Copy)]
pub enum Layout {
    /// Two groups, one of them sequenced less deeply.
    Shallow(Values),
    /// Each subject's series is cut at these proportions, and the periods get their levels at random.
    Periods(&'static [f64]),
    /// A number rises or falls, at random, along each subject's series.
    Trend,
    /// Three batches differ in their communities and in their proportions of cases.
    Batches(Declared),
    /// Subjects are cases or controls, and the cases were mostly sequenced in one of two batches.
    SubjectsInBatches,
}

/// What the table of a [`Layout::Shallow`] study holds.
#[derive(Clone, Copy)]
pub enum Values {
    /// Percentages of reads over genome size, to five decimals, as MetaPhlAn gives.
    Profile,
    /// Reads of which many were divided among features, as Salmon gives.
    EstimatedCounts,
}

/// How the batches are declared.
#[derive(Clone, Copy)]
pub enum Declared {
    Strata,
    /// As a covariate that holds 1, 2 or 3.
    Numbers,
}

/// A study before its table is finished.
struct Draft {
    table: CountTable,
    outcome: Variable,
    batches: Option<Vec<usize>>,
    subjects: Option<Partition>,
}

impl Layout {
    pub fn draw(self, source: &Source, has_effect: bool, seed: Seed) -> Result<Study> {
        let generator = &mut seed.generator();
        let Draft { mut table, outcome, batches, subjects } = self.draft(source, generator)?;
        // Only the second batch differs, which no straight line through 1, 2, 3 can follow.
        if let Some(batches) = &batches {
            let doses = Vec::from_iter(batches.iter().map(|&batch| f64::from(batch == 1)));
            table = deplete(&table, &doses, generator)?;
        }
        if has_effect {
            table = deplete(&table, &doses(&outcome), generator)?;
        }
        if let Self::Shallow(values) = self {
            let depths = table.depths().into_iter().zip(doses(&outcome));
            let depths = depths.map(|(depth, dose)| (depth / DEPTH_RATIO.powf(dose)).ceil() as u64);
            table = values.of(&rarefy_each(&table, &Vec::from_iter(depths), seed)?, generator)?;
        }

        let study = Study::new(table, Outcome::new(outcome)?)?;
        let study = study.with_subjects(subjects)?.with_tree(source.tree.clone())?;
        Ok(match (self, batches) {
            (Self::Batches(Declared::Numbers), Some(batches)) => {
                // As text, so that the default reading of such a column is part of what is measured.
                let cells = batches.iter().map(|batch| (batch + 1).to_string());
                let metadata =
                    Metadata::new(study.table().samples()).with_column("batch", cells)?;
                let batch = metadata.covariate("batch", None)?.variable;
                study.with_covariates(Some(Covariates::new([("batch", batch)])?))?
            }
            (_, batches) => study.with_strata(batches.map(Partition::new))?,
        })
    }

    fn draft(self, source: &Source, generator: &mut Generator) -> Result<Draft> {
        let series = &source.series;
        let mut samples = series.concat();
        let subjects = (0..series.len()).flat_map(|subject| vec![subject; series[subject].len()]);
        let subjects = (!series.is_empty()).then(|| Partition::new(subjects));
        if series.is_empty() {
            samples = shuffled(source.table.samples().len(), generator);
            samples.truncate(SAMPLES);
        }
        let groups = |labels: Vec<usize>| {
            Variable::Categorical(Factor::new(labels.iter().map(usize::to_string)))
        };
        let (mut labels, mut batches) = (Vec::new(), Vec::new());
        let outcome = match self {
            Self::Shallow(_) => groups((0..samples.len()).map(|sample| sample % 2).collect()),
            Self::Periods(cuts) => {
                for days in series.iter().map(Vec::len) {
                    let levels = shuffled(cuts.len() + 1, generator);
                    let period = |day| cuts.partition_point(|cut| cut * days as f64 <= day as f64);
                    labels.extend((0..days).map(|day| levels[period(day)]));
                }
                groups(labels)
            }
            Self::Trend => {
                let trend = |days: &Vec<usize>| {
                    let slope = if generator.random() { 1.0 } else { -1.0 };
                    let middle = (days.len() - 1) as f64 / 2.0;
                    (0..days.len()).map(move |day| slope * (day as f64 - middle))
                };
                Variable::Continuous(series.iter().flat_map(trend).collect())
            }
            Self::Batches(_) => {
                batches.extend((0..samples.len()).map(|sample| sample % 3));
                let is_case =
                    |&batch: &usize| generator.random_bool([0.3, 0.75, 0.3][batch]).into();
                groups(batches.iter().map(is_case).collect())
            }
            Self::SubjectsInBatches => {
                // The first fifth of each series is in the batch that the rest is not in.
                for (days, place) in series.iter().zip(shuffled(series.len(), generator)) {
                    let is_mostly_second = place % 2 == 0;
                    let is_case = generator.random_bool(if is_mostly_second { 0.7 } else { 0.3 });
                    let is_second = |day| (5 * day >= days.len()) == is_mostly_second;
                    labels.extend(vec![usize::from(is_case); days.len()]);
                    batches.extend((0..days.len()).map(|day| usize::from(is_second(day))));
                }
                groups(labels)
            }
        };
        let table = source
            .table
            .select(&samples, &some_features(&source.table, COMMON_FEATURES, generator))?;
        let table = filter_by_prevalence(&table, Prevalence::ANY)?;
        let batches = (!batches.is_empty()).then_some(batches);
        Ok(Draft { table: table.table, outcome, batches, subjects })
    }
}

impl Values {
    fn of(self, counts: &CountTable, generator: &mut Generator) -> Result<CountTable> {
        let features = counts.features().len();
        let sizes = Vec::from_iter((0..features).map(|_| generator.random_range(1.5..7.0)));
        let are_ambiguous = Vec::from_iter((0..features).map(|_| generator.random_bool(0.6)));
        let scaled = counts.values().map_rows(features, |counts, scaled| {
            for (feature, (scaled, count)) in scaled.iter_mut().zip(counts).enumerate() {
                *scaled = match self {
                    Self::Profile => count / sizes[feature],
                    _ if are_ambiguous[feature] => count * generator.random_range(0.7..1.3),
                    _ => *count,
                };
            }
        });
        let scaled = counts.with_values(scaled)?;
        Ok(counts.with_values(match self {
            Self::Profile => closure(&scaled)?.map(|value| (1e7 * value).round() / 1e5),
            Self::EstimatedCounts => {
                scaled.values().clone().map(|value| (1e3 * value).round() / 1e3)
            }
        })?)
    }
}

/// A random set of features that holds about `wanted` common ones.
pub fn some_features(table: &CountTable, wanted: usize, generator: &mut Generator) -> Vec<usize> {
    let (samples, features) = table.shape();
    let is_common = |&&occurrences: &&usize| occurrences >= Prevalence::TENTH.of(samples);
    let common = table.occurrences().iter().filter(is_common).count();
    let mut chosen = shuffled(features, generator);
    chosen.truncate(features * wanted / common.max(1));
    chosen
}

pub fn shuffled(count: usize, generator: &mut Generator) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.shuffle(generator);
    order
}

/// How much of an effect each sample gets: all in the level "1", or by the rank of a number.
fn doses(outcome: &Variable) -> Vec<f64> {
    match outcome {
        Variable::Categorical(factor) => (0..outcome.sample_count())
            .map(|sample| f64::from(factor.label(sample) == "1"))
            .collect(),
        Variable::Continuous(values) => {
            summary::ranks(values).iter().map(|rank| rank / values.len() as f64).collect()
        }
    }
}

/// Takes reads from a random set of features, in each sample according to its dose.
pub fn deplete(table: &CountTable, doses: &[f64], generator: &mut Generator) -> Result<CountTable> {
    deplete_first(table, &shuffled(table.features().len(), generator), doses, generator)
}

/// [`deplete`] for the features that come first in an `order` of them all.
pub fn deplete_first(
    table: &CountTable,
    order: &[usize],
    doses: &[f64],
    generator: &mut Generator,
) -> Result<CountTable> {
    let (mut counts, affected) =
        (table.values().clone(), &order[..(AFFECTED * order.len() as f64) as usize]);
    for (sample, &dose) in doses.iter().enumerate() {
        for &feature in affected {
            let expected = counts[(sample, feature)] * REMAINING.powf(dose);
            counts[(sample, feature)] = (expected + generator.random::<f64>()).floor();
        }
    }
    Ok(table.with_values(counts)?)
}

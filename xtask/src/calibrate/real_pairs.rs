//! Real tables, rearranged so that there is nothing to find.

use anyhow::Result;
use rand::RngExt;
use rand::seq::SliceRandom;
use ratiomics_core::{CountTable, Covariates, Factor, Matrix, Partition, Seed, Variable};
use ratiomics_transform::rarefy_each;

use super::real_designs::deplete;

/// A table whose pairs are to be tested, or with groups, whose differences are.
pub struct Null {
    pub table: CountTable,
    pub groups: Option<Factor>,
    pub subjects: Option<Partition>,
    pub covariates: Option<Covariates>,
}

pub type Draw = fn(&CountTable, Seed) -> Result<Null>;

/// The days of each subject in a table of series, which holds one subject after another.
pub const DAYS: usize = 8;

/// For a study with one sample a subject.
pub const OF_SAMPLES: [(&str, Draw); 12] = [
    ("pairs/shuffled", |table, seed| Ok(lone(shuffled(table, 1, seed)?, None))),
    ("pairs/depths-10x", |table, seed| {
        let mut generator = seed.purpose("depths").generator();
        let divisors = table.samples().iter().map(|_| 10_f64.powf(generator.random()));
        Ok(lone(rarefied(&shuffled(table, 1, seed)?, divisors, seed)?, None))
    }),
    ("differences/halves", |table, seed| {
        Ok(lone(table.clone(), Some(&one_in(2, table.samples().len(), seed))))
    }),
    ("differences/half-rarefied-5x", |table, seed| some_rarefied(table, 2, seed)),
    ("differences/quarter-rarefied-5x", |table, seed| some_rarefied(table, 4, seed)),
    ("differences/profile-5x", |table, seed| {
        // Reads over a length of each feature's own, from which no counts can be recovered.
        let null = some_rarefied(table, 2, seed)?;
        let (reads, (samples, features)) = (null.table.values(), table.shape());
        let values =
            Matrix::from_fn(samples, features, |i, j| reads[(i, j)] / (2.0 + (j as f64).sin()));
        Ok(Null { table: table.with_values(values)?, ..null })
    }),
    ("differences/abundance-5x", |table, seed| {
        // In one group, a fifth of the features have a fifth of their reads.
        let null = some_rarefied(table, 2, seed)?;
        let (samples, features) = table.shape();
        let is_lower = one_in(5, features, seed.purpose("lower"));
        let source = |j: usize| if is_lower[j] { null.table.values() } else { table.values() };
        let values = Matrix::from_fn(samples, features, |i, j| source(j)[(i, j)]);
        Ok(Null { table: table.with_values(values)?, ..null })
    }),
    ("pairs/covariates", |table, seed| with_covariates(&shuffled(table, 1, seed)?, false, seed)),
    ("differences/covariates", |table, seed| with_covariates(table, true, seed)),
    ("pairs/two-samples", |table, seed| {
        Ok(repeated(twice(&shuffled(table, 1, seed)?, seed)?, 2, None))
    }),
    ("differences/two-samples-between", |table, seed| between(twice(table, seed)?, 2, seed)),
    ("differences/two-samples-within", |table, seed| within(twice(table, seed)?, 2, seed)),
];

/// For a study of daily series.
pub const OF_SERIES: [(&str, Draw); 3] = [
    ("pairs/series", |table, seed| Ok(repeated(shuffled(table, DAYS, seed)?, DAYS, None))),
    ("differences/series-between", |table, seed| between(table.clone(), DAYS, seed)),
    ("differences/series-within", |table, seed| within(table.clone(), DAYS, seed)),
];

fn lone(table: CountTable, groups: Option<&[bool]>) -> Null {
    let groups = groups.map(|groups| Factor::new(groups.iter().map(bool::to_string)));
    Null { table, groups, subjects: None, covariates: None }
}

/// A batch and an age each take reads from some features. Any groups go with the batch.
fn with_covariates(table: &CountTable, has_groups: bool, seed: Seed) -> Result<Null> {
    let (batches, generator) =
        (one_in(2, table.samples().len(), seed), &mut seed.purpose("covariates").generator());
    let ages = Vec::<f64>::from_iter(batches.iter().map(|_| generator.random()));
    let groups = Vec::from_iter(
        batches.iter().map(|&batch| generator.random_bool(if batch { 0.7 } else { 0.3 })),
    );
    let table =
        deplete(table, &Vec::from_iter(batches.iter().map(|&batch| f64::from(batch))), generator)?;
    let table = deplete(&table, &ages, generator)?;
    let batches = Variable::Categorical(Factor::new(batches.iter().map(bool::to_string)));
    let covariates = Covariates::new([("batch", batches), ("age", Variable::Continuous(ages))])?;
    Ok(Null { covariates: Some(covariates), ..lone(table, has_groups.then_some(&groups)) })
}

/// Each subject has the next `length` samples.
fn repeated(table: CountTable, length: usize, groups: Option<&[bool]>) -> Null {
    let subjects = Partition::new((0..table.samples().len()).map(|sample| sample / length));
    Null { subjects: Some(subjects), ..lone(table, groups) }
}

/// Puts a random half of the subjects in each group.
fn between(table: CountTable, length: usize, seed: Seed) -> Result<Null> {
    let samples = table.samples().len();
    let chosen = one_in(2, samples / length, seed);
    let groups = Vec::from_iter((0..samples).map(|sample| chosen[sample / length]));
    Ok(repeated(table, length, Some(&groups)))
}

/// A crossover: each subject has its earlier samples in one group, and its later in the other.
fn within(table: CountTable, length: usize, seed: Seed) -> Result<Null> {
    let (samples, mut generator) = (table.samples().len(), seed.purpose("order").generator());
    let starts = Vec::from_iter((0..samples / length).map(|_| generator.random::<bool>()));
    let group = |sample| starts[sample / length] == (sample % length < length / 2);
    Ok(repeated(table, length, Some(&Vec::from_iter((0..samples).map(group)))))
}

/// Marks one in every `step` of `count` items, at random.
fn one_in(step: usize, count: usize, seed: Seed) -> Vec<bool> {
    let mut marks = Vec::from_iter((0..count).map(|item| item % step == 0));
    marks.shuffle(&mut seed.purpose("groups").generator());
    marks
}

/// Shuffles each feature on its own, in runs of `length` samples.
fn shuffled(table: &CountTable, length: usize, seed: Seed) -> Result<CountTable> {
    let mut generator = seed.purpose("features").generator();
    let values = table.values().transposed().map_rows(table.samples().len(), |counts, shuffled| {
        let mut runs = Vec::from_iter(counts.chunks(length));
        runs.shuffle(&mut generator);
        shuffled.iter_mut().zip(runs.into_iter().flatten()).for_each(|(to, from)| *to = *from);
    });
    Ok(table.with_values(values.transposed())?)
}

fn rarefied(
    table: &CountTable,
    divisors: impl Iterator<Item = f64>,
    seed: Seed,
) -> Result<CountTable> {
    let depths = table.depths().into_iter().zip(divisors).map(|(depth, by)| (depth / by) as u64);
    Ok(rarefy_each(table, &Vec::from_iter(depths), seed.purpose("reads"))?)
}

/// One in every `step` samples is in a group with a fifth of its reads.
fn some_rarefied(table: &CountTable, step: usize, seed: Seed) -> Result<Null> {
    let shallow = one_in(step, table.samples().len(), seed);
    let divisors = shallow.iter().map(|&shallow| if shallow { 5.0 } else { 1.0 });
    Ok(lone(rarefied(table, divisors, seed)?, Some(&shallow)))
}

/// Two samples for each of the table's, each a draw of half its reads.
fn twice(table: &CountTable, seed: Seed) -> Result<CountTable> {
    let rows = Vec::from_iter((0..2 * table.samples().len()).map(|sample| sample / 2));
    let doubled = CountTable::with_numbered_ids(table.values().select_rows(&rows))?;
    rarefied(&doubled, std::iter::repeat(2.0), seed)
}

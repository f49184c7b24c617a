//! False discoveries and power of the proportionality tests, on real tables.

use std::path::Path;

use anyhow::{Context, Result};
use rand::seq::{SliceRandom, index};
use ratiomics_core::{CountTable, Seed, pairs, summary};
use ratiomics_proportion::{Permutations, Scale, filter_features};
use ratiomics_transform::{Filtered, Prevalence, filter_by_prevalence, keep_features};
use rayon::prelude::*;

use super::args::Args;
use super::real_pairs::{DAYS, Draw, OF_SAMPLES, OF_SERIES};
use crate::data;

const RATE: f64 = 0.05;
/// A data set takes at most this many of a study's samples, at random.
const MOST_SAMPLES: usize = 201;
/// The same for its features.
const MOST_FEATURES: usize = 300;
/// Fewer than the default, which would only make each data set's result less random.
const PERMUTATIONS: usize = 40;
/// These nulls are run with a prevalence of 0.3 too.
const AT_FIXED_PREVALENCE: [&str; 2] = ["pairs/shuffled", "differences/halves"];
/// The pairs that are made proportional, to measure the power.
const PLANTED: usize = 5;
/// The power is measured on this many times fewer data sets.
const FEWER_FOR_POWER: usize = 20;

/// Prints how often anything is found where there is nothing, and the power.
pub fn run(args: &Args) -> Result<()> {
    let mut header = Some(format!("{:>9}{:>10}{:>7}", "features", "any false", "power"));
    for (study, folder) in data::real_studies(args.data.as_deref()) {
        let (table, nulls) = match study {
            "feeding" => (daily_series(&folder)?, &OF_SERIES[..]),
            _ => (data::load(&folder, "table.tsv")?.table, &OF_SAMPLES[..]),
        };
        // The rarest features pass no filter, and would only cost time.
        let table = filter_by_prevalence(&table, Prevalence::new(0.15)?)?.table;
        for &(null, draw) in nulls {
            let fixed = AT_FIXED_PREVALENCE.contains(&null).then_some(Prevalence::new(0.3)?);
            for prevalence in [None].into_iter().chain(fixed.map(Some)) {
                let filter = prevalence.map_or("default".into(), |one| one.get().to_string());
                let name = format!("real/{study}/{null}/{filter}");
                if args.wants(&name) {
                    if let Some(header) = header.take() {
                        say!("{:<60}{header}", "")?;
                    }
                    let row = Row { table: &table, draw, prevalence };
                    let figures = row
                        .measure(args.replicates as usize, Seed::DEFAULT.purpose(&name))
                        .context(name.clone())?;
                    say!("{name:<60}{figures}")?;
                }
            }
        }
    }
    Ok(())
}

/// The first days of one subject after another.
fn daily_series(folder: &Path) -> Result<CountTable> {
    let dataset = data::load(folder, "table.tsv")?;
    let metadata = dataset.metadata.context("the series have no metadata.tsv")?;
    let (subjects, days) = (metadata.factor("subject")?, metadata.factor("day")?);
    let first_days = subjects.partition().members().into_iter().flat_map(|mut samples| {
        samples.sort_by_key(|&sample| days.label(sample).parse::<u32>().ok());
        samples.into_iter().take(DAYS)
    });
    Ok(dataset.table.select_samples(&Vec::from_iter(first_days))?)
}

struct Row<'a> {
    table: &'a CountTable,
    draw: Draw,
    prevalence: Option<Prevalence>,
}

/// What one data set gave.
struct Trial {
    features: usize,
    found: usize,
    planted_found: usize,
}

impl Row<'_> {
    fn measure(&self, sets: usize, seed: Seed) -> Result<String> {
        let trials = |sets: usize, planted, seed: Seed| {
            let trial = |set| self.trial(planted, seed.child(set as u64));
            (0..sets).into_par_iter().map(trial).collect::<Result<Vec<_>>>()
        };
        let nulls = trials(sets, 0, seed)?;
        let effects = trials(sets.div_ceil(FEWER_FOR_POWER), PLANTED, seed.purpose("power"))?;
        let features = summary::median(nulls.iter().map(|trial| trial.features as f64));
        let rate = nulls.iter().filter(|trial| trial.found > 0).count() as f64 / sets as f64;
        let found: usize = effects.iter().map(|trial| trial.planted_found).sum();
        let power = found as f64 / (PLANTED * effects.len()) as f64;
        Ok(format!("{features:>9.0}{rate:>10.3}{power:>7.2}"))
    }

    fn trial(&self, planted: usize, seed: Seed) -> Result<Trial> {
        let some = |count: usize, most: usize, purpose: &str| {
            let mut chosen =
                index::sample(&mut seed.purpose(purpose).generator(), count, most.min(count))
                    .into_vec();
            chosen.sort_unstable();
            chosen
        };
        let (samples, features) = self.table.shape();
        let table = self.table.select(
            &some(samples, MOST_SAMPLES, "some samples"),
            &some(features, MOST_FEATURES, "some features"),
        )?;
        let null = (self.draw)(&table, seed)?;
        let kept = filter_features(&null.table, null.groups.as_ref(), self.prevalence)?.0;
        let groups = null.groups.map(|groups| groups.select(&kept.samples));
        let subjects = null.subjects.map(|subjects| subjects.select(&kept.samples));
        let covariates = null.covariates.map(|covariates| covariates.select(&kept.samples));

        // Pairs are made proportional in the first half of the samples, or throughout one group.
        let (samples, features) = kept.table.shape();
        let linked = match &groups {
            Some(groups) => Vec::from_iter((0..samples).filter(|&i| groups.label(i) == "true")),
            None => Vec::from_iter(0..samples / 2),
        };
        let mut chosen = Vec::from_iter(0..features);
        chosen.shuffle(&mut seed.purpose("planted").generator());
        let chosen = Vec::from_iter(chosen.chunks_exact(2).take(planted).map(|j| (j[0], j[1])));
        let table = plant(&kept.table, &chosen, &linked, seed)?;
        // That may have taken a sample's last reads.
        let Filtered { table, samples, .. } = keep_features(&table, (0..features).collect())?;
        let groups = groups.map(|groups| groups.select(&samples));
        let subjects = subjects.map(|subjects| subjects.select(&samples));
        let covariates = covariates.map(|covariates| covariates.select(&samples));

        let permutations = Permutations {
            subjects: subjects.as_ref(),
            covariates: covariates.as_ref(),
            count: Some(PERMUTATIONS),
            seed,
            ..Default::default()
        };
        let tests = match &groups {
            Some(groups) => permutations.test_differences(&table, groups, Scale::Clr)?,
            None => permutations.test_pairs(&table)?.context("three features have no test")?,
        };
        let planted = chosen.iter().map(|&(j, k)| tests[pairs::index(features, j, k)]);
        Ok(Trial {
            features,
            found: tests.iter().filter(|test| test.q_value <= RATE).count(),
            planted_found: planted.filter(|test| test.q_value <= RATE).count(),
        })
    }
}

/// Among the `samples`, gives the second feature of each pair its own values in the first's order.
fn plant(
    table: &CountTable,
    pairs: &[(usize, usize)],
    samples: &[usize],
    seed: Seed,
) -> Result<CountTable> {
    let (mut values, mut samples) = (table.values().clone(), samples.to_vec());
    for (index, &(leader, follower)) in (0..).zip(pairs) {
        // Ties must not fall alike in all pairs.
        samples.shuffle(&mut seed.purpose("ties").child(index).generator());
        samples.sort_by(|&one, &other| values[(one, leader)].total_cmp(&values[(other, leader)]));
        let own = summary::sorted(samples.iter().map(|&sample| values[(sample, follower)]));
        samples.iter().zip(own).for_each(|(&sample, value)| values[(sample, follower)] = value);
    }
    Ok(table.with_values(values)?)
}

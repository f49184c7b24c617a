//! `ratiomics proportionality`

mod between;
mod flags;
mod report;
mod results;
mod tables;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use ratiomics_core::{CountTable, Excess, Factor, Matrix, pairs};
use ratiomics_proportion::{
    Difference, Estimate, Estimator, Pair, ProportionError, Scale, common_features, differences,
    estimate, memory_needed,
};
use ratiomics_transform::keep_features;

pub use self::flags::Args;
use self::flags::{EstimatorName, ShrinkageName, Transform};
use crate::dropped::Dropped;
use crate::input::{self};
use crate::output::Results;
use crate::words::{flag_value, percent};

/// What is kept of one pair in one group: two cells in each of eight matrices, its test and its rank.
const BYTES_FOR_EACH_PAIR: usize = 16 * 8 + size_of::<Pair>() + size_of::<results::Placed>();

/// One group's estimate, on the chosen scale.
struct Group {
    /// None without `--by`.
    name: Option<String>,
    /// The features of the matrices' rows and columns.
    features: Vec<String>,
    rho: Matrix,
    phi: Matrix,
    variation: Matrix,
    pairs: Vec<Pair>,
    /// For the report of a model.
    empirical_rho: Option<Matrix>,
}

pub fn run(args: &Args) -> Result<()> {
    let estimator = args.estimator()?;
    input::check_reference(args.reference.as_deref(), args.transform == Transform::Alr)?;
    let dataset = args.input.load(args.by.as_deref().as_slice(), args.min_prevalence)?;
    args.output.prepare()?;
    let labels = match &args.by {
        Some(column) => input::metadata(&dataset)?.factor(column)?,
        None => Factor::new(vec![""; dataset.table.samples().len()]),
    };
    let filtered = keep_features(
        &dataset.table,
        common_features(&dataset.table, labels.partition(), args.min_prevalence)?,
    )?;
    let (table, labels) = (filtered.table, labels.select(&filtered.samples));
    check_memory(table.shape(), labels.levels().len())?;
    let scale = args.scale(&table)?;

    let (mut estimates, mut groups) = (Vec::new(), Vec::new());
    for (level, members) in
        BTreeMap::from_iter(labels.levels().iter().zip(labels.partition().members()))
    {
        let name = args.by.as_ref().map(|_| level.clone());
        let analysed = analyse(&table.select_samples(&members)?, &estimator, scale, name, args.output.out.is_some()).map_err(|error| match error {
            ProportionError::NoVariance(number) => {
                anyhow!("the log-ratio of feature {:?} does not vary, so its proportionality is undefined; remove it", table.features()[number - 1])
            }
            other => other.into(),
        });
        let (estimate, group) = if args.by.is_some() {
            analysed.with_context(|| format!("group {level:?}"))?
        } else {
            analysed?
        };
        estimates.push(estimate);
        groups.push(group);
    }
    let differences = if groups.len() > 1 { differences(&estimates, scale)? } else { Vec::new() };

    let mut results = Results::new("proportionality", &args.output, &dataset.taxonomy);
    results::headline(&mut results, &table, &groups);
    results.name_features(table.features());
    let filter =
        describe_settings(&mut results, args, dataset.census.occurrences.len(), &table, scale);
    let mut dropped = Dropped::new(&dataset);
    let within = if args.by.is_some() { " of some group" } else { "" };
    let reason = format!(
        "is absent from over {} of the samples{within}",
        percent(1.0 - args.min_prevalence.get().max(1e-4))
    );
    dropped.add_features(&dataset.table.features_not_in(&table), &reason);
    dropped.add_samples(&dataset.table.samples_not_in(&table), "holds only rare features");
    dropped.report(&mut results);
    let names = crate::names::labels(&dataset.taxonomy, table.features());
    results::describe_groups(&mut results, table.features(), &names, &groups, &estimates);
    if groups.len() > 1 {
        between::describe(&mut results, table.features(), &names, &groups, &differences);
        report::differences(&mut results, &names, &groups, &differences);
    }
    report::what_was_done(&mut results, &table, &estimator, scale, &filter);
    args.output.deliver(results, &args.input.paths())
}

/// One group is fitted at a time, but the results of all are kept, with their differences.
fn check_memory(shape: (usize, usize), groups: usize) -> Result<()> {
    let for_each_pair =
        (groups - 1) * BYTES_FOR_EACH_PAIR + pairs::count(groups) * 2 * size_of::<Difference>();
    let bytes = memory_needed(shape)
        + pairs::count(shape.1) as f64 * (BYTES_FOR_EACH_PAIR / 2 + for_each_pair) as f64;
    Ok(crate::memory::available().check(bytes, shape, Excess::Features)?)
}

fn analyse(
    table: &CountTable,
    estimator: &Estimator,
    scale: Scale,
    name: Option<String>,
    has_report: bool,
) -> Result<(Estimate, Group), ProportionError> {
    let estimate = estimate(table, estimator, scale)?;
    let metrics = estimate.covariance.on(scale)?;
    let group = Group {
        name,
        features: metrics
            .features()
            .iter()
            .map(|&feature| table.features()[feature].clone())
            .collect(),
        rho: metrics.rho(),
        phi: metrics.phi(),
        variation: metrics.variation(),
        pairs: estimate.evidence.pairs(scale)?,
        empirical_rho: (has_report && estimate.model.is_some())
            .then(|| report::empirical_rho(table, scale))
            .flatten(),
    };
    Ok((estimate, group))
}

/// Returns the filter in words.
fn describe_settings(
    results: &mut Results,
    args: &Args,
    all_features: usize,
    table: &CountTable,
    scale: Scale,
) -> String {
    let (samples, features) = (table.samples().len(), table.features().len());
    results.set("estimator", flag_value(args.estimator));
    if matches!(args.estimator, EstimatorName::Model) {
        results
            .set("shrinkage", flag_value(args.shrinkage.unwrap_or(ShrinkageName::EmpiricalBayes)));
    }
    results.set("transform", flag_value(args.transform));
    results.set("samples", samples);
    results.set("features", features);
    results.set("min_prevalence", args.min_prevalence.get());

    results.item("Estimator", flag_value(args.estimator));
    if let Scale::Alr { reference } = scale {
        let why = if args.reference.is_none() {
            ", the most stable of the abundant features"
        } else {
            ""
        };
        results.item("Scale", format!("log-ratios over {}{why}", table.features()[reference]));
        results.set("reference", table.features()[reference].as_str());
    } else {
        results.item("Scale", "centred log-ratios");
    }
    let (share, within) = (
        percent(args.min_prevalence.get()),
        if args.by.is_some() { " of every group" } else { "" },
    );
    let filter = format!("present in at least {share} of the samples{within}");
    results.item("Features", format!("{features} of {all_features}, {filter}"));
    filter
}

//! `ratiomics proportionality`

mod between;
mod flags;
mod report;
mod results;
mod tables;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use ratiomics_core::{CountTable, Factor, Matrix};
use ratiomics_io::Dataset;
use ratiomics_proportion::{
    Analysis, Estimate, Estimator, Network, Networks, Pair, Permutations, ProportionError, Scale,
    filter_features, lowest_default_prevalence,
};
use ratiomics_transform::{Filtered, Prevalence, check_no_pseudo_count, whole_reads};

pub use self::flags::Args;
use self::flags::{EstimatorName, ShrinkageName, Transform};
use crate::dropped::Dropped;
use crate::input::{self};
use crate::output::{Results, folder_name};
use crate::progress::Bar;
use crate::words::{count, flag_value, percent};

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
    let columns =
        Vec::from_iter([&args.by, &args.subject].into_iter().flatten().map(String::as_str));
    let dataset =
        args.input.load(&columns, args.min_prevalence.unwrap_or_else(lowest_default_prevalence))?;
    let (labels, subjects) = (factor(&dataset, &args.by)?, factor(&dataset, &args.subject)?);
    args.output.prepare(planned_files(&dataset, labels.as_ref()), &args.input.paths())?;
    // Rare features have zeros, so nothing was added to a table that lost some on reading.
    if dataset.rare_features.is_empty() {
        check_no_pseudo_count(&dataset.table)?;
    }
    let reads = match estimator {
        Estimator::Empirical => Cow::Borrowed(&dataset.table),
        _ => whole_reads(&dataset.table, args.seed.get())?,
    };
    let (filtered, prevalence) = filter_features(&reads, labels.as_ref(), args.min_prevalence)?;
    let dropped = left_out(&dataset, &filtered, labels.as_ref(), prevalence);
    let Filtered { table, samples, .. } = filtered;
    let labels = labels.map(|labels| labels.select(&samples));
    let subjects = subjects.map(|subjects| subjects.partition().select(&samples));
    let (scale, seed) = (args.scale(&table)?, args.seed.get());

    let Networks { groups, differences } = Analysis {
        estimator,
        scale,
        groups: labels.as_ref(),
        permutations: Permutations {
            subjects: subjects.as_ref(),
            count: args.permutations,
            seed,
            progress: &Bar::new(),
        },
        memory: crate::memory::available(),
    }
    .run(&table)?;
    let has_report = args.output.out.is_some();
    let groups = groups.into_iter().map(|network| tabulate(network, &table, scale, has_report));
    let (estimates, groups): (Vec<_>, Vec<_>) = groups.collect::<Result<_, _>>()?;

    let mut results = Results::new("proportionality", &args.output, &dataset.taxonomy);
    results::headline(&mut results, &table, &groups);
    results.name_features(table.features());
    let all_features = dataset.census.occurrences.len();
    let filter = describe_settings(&mut results, args, all_features, &table, scale, prevalence);
    if let (Some(column), Some(subjects)) = (&args.subject, &subjects) {
        results.set("subjects", subjects.part_count());
        let subjects = count(subjects.part_count(), "subject");
        results.item("Design", format!("{subjects} in {column}, permuted as wholes"));
    }
    dropped.report(&mut results);
    let names = crate::names::labels(&dataset.taxonomy, table.features());
    results::describe_groups(&mut results, table.features(), &names, &groups, &estimates);
    if groups.len() > 1 {
        between::describe(&mut results, table.features(), &names, &groups, &differences);
        report::differences(&mut results, &names, &groups, &differences);
    }
    report::what_was_done(&mut results, &table, &estimator, scale, &filter, args);
    args.output.deliver(results, &args.input.paths())
}

/// The files that the result may have.
fn planned_files(dataset: &Dataset, groups: Option<&Factor>) -> Vec<String> {
    const OF_EACH_GROUP: &str = "rho.tsv phi.tsv variation.tsv rho_empirical.tsv pairs.tsv network.tsv \
        penalty_path.tsv network.svg rho.svg rho_top.svg model_against_empirical.svg penalty_path.svg";
    let mut taken = HashSet::new();
    let folders = groups.map_or(vec![String::new()], |groups| {
        let names = BTreeSet::from_iter(groups.levels());
        names.iter().map(|name| folder_name(name, &mut taken) + "/").collect()
    });
    let of_all = [
        Some("dropped.tsv"),
        groups.map(|_| "differences.tsv"),
        (!dataset.taxonomy.is_empty()).then_some("taxonomy.tsv"),
    ];
    let of_groups = folders
        .iter()
        .flat_map(|folder| OF_EACH_GROUP.split(' ').map(move |name| format!("{folder}{name}")));
    of_all.into_iter().flatten().map(String::from).chain(of_groups).collect()
}

fn factor(dataset: &Dataset, column: &Option<String>) -> Result<Option<Factor>> {
    column.as_ref().map(|column| Ok(input::metadata(dataset)?.factor(column)?)).transpose()
}

/// What the reader and the filter dropped.
fn left_out(
    dataset: &Dataset,
    kept: &Filtered,
    labels: Option<&Factor>,
    prevalence: Prevalence,
) -> Dropped {
    let mut dropped = Dropped::new(dataset);
    let within = if labels.is_some() { " of some group" } else { "" };
    let reason = format!(
        "is absent from over {} of the samples{within}",
        percent(1.0 - prevalence.get().max(1e-4))
    );
    dropped.add_features(&dataset.table.features_not_in(&kept.table), &reason);
    for (sample, id) in dataset.table.samples().iter().enumerate() {
        if kept.samples.binary_search(&sample).is_err() {
            let group = labels.map(|labels| format!("is in group {:?} and ", labels.label(sample)));
            let reason = format!("{}holds only rare features", group.unwrap_or_default());
            dropped.add_samples(std::slice::from_ref(id), &reason);
        }
    }
    dropped
}

/// Lays one group's estimate out as matrices.
fn tabulate(
    Network { name, samples, estimate, pairs }: Network,
    table: &CountTable,
    scale: Scale,
    has_report: bool,
) -> Result<(Estimate, Group), ProportionError> {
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
        pairs,
        empirical_rho: (has_report && estimate.model.is_some())
            .then(|| report::empirical_rho(&table.select_samples(&samples).ok()?, scale))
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
    prevalence: Prevalence,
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
    results.set("min_prevalence", prevalence.get());
    results.set("seed", args.seed.get().get());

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
    let (share, within) =
        (percent(prevalence.get()), if args.by.is_some() { " of every group" } else { "" });
    let filter = format!("present in at least {share} of the samples{within}");
    results.item("Features", format!("{features} of {all_features}, {filter}"));
    filter
}

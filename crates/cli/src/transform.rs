//! `ratiomics transform`

use std::io;
use std::num::NonZeroU64;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use ratiomics_core::{CountTable, Excess, Matrix, pairs};
use ratiomics_omnibus::Footprint;
use ratiomics_transform::{
    Prevalence, Prior, ZeroReplacement, closure, filter_by_prevalence, rarefy,
};

use crate::dropped::Dropped;
use crate::input::{Input, SeedFlag, check_reference, find_reference, parse_prevalence};
use crate::memory;
use crate::output::{Output, Results};
use crate::table::write_matrix;
use crate::words::{count, flag_value, too_rare};

#[derive(clap::Args)]
#[command(
    after_help = "The table goes to standard output, or to table.tsv under --out, with one column for each sample.\n\n\
    Example:\n  ratiomics transform --table table.tsv --min-prevalence 0.1 --transform clr > clr.tsv"
)]
#[command(mut_arg("json", |json| json.requires("out")))]
pub struct Args {
    /// What to write
    #[arg(long, value_name = "NAME", default_value = "clr")]
    transform: Transform,

    /// How to replace zeros [default: multiplicative for log-ratios, else not at all]
    #[arg(long, value_name = "METHOD")]
    zeros: Option<Zeros>,

    /// The denominator of alr [default: the feature present in most samples]
    #[arg(long, value_name = "FEATURE")]
    reference: Option<String>,

    /// Keep the features present in at least this share of the samples
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = parse_prevalence)]
    min_prevalence: Prevalence,

    /// First thin every sample to this many reads, and drop those that have fewer
    #[arg(long, value_name = "READS")]
    rarefy: Option<NonZeroU64>,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Transform {
    /// The values as they are, after thinning and filtering
    Counts,
    /// Each sample divided by its total
    Proportions,
    /// Centred log-ratios
    Clr,
    /// Additive log-ratios, over --reference
    Alr,
    /// Isometric log-ratios, in the Helmert basis
    Ilr,
    /// The log-ratio of every pair of features
    Pairwise,
}

#[derive(Clone, Copy, ValueEnum)]
enum Zeros {
    /// By the smallest proportion in the table
    Multiplicative,
    /// Bayesian-multiplicative, with the geometric prior
    Gbm,
    /// Bayesian-multiplicative, with the square-root prior
    Sq,
    /// Bayesian-multiplicative, with the Bayes-Laplace prior
    Bl,
    /// By 0.65 of half a read
    Czm,
    /// Add 0.5 to every count
    PseudoCount,
}

impl Zeros {
    fn replacement(self) -> ZeroReplacement {
        match self {
            Self::Multiplicative => ZeroReplacement::Multiplicative,
            Self::Gbm => ZeroReplacement::Bayesian(Prior::Geometric),
            Self::Sq => ZeroReplacement::Bayesian(Prior::SquareRoot),
            Self::Bl => ZeroReplacement::Bayesian(Prior::BayesLaplace),
            Self::Czm => ZeroReplacement::Bayesian(Prior::CountZero),
            Self::PseudoCount => ZeroReplacement::PseudoCount(0.5),
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    check_reference(args.reference.as_deref(), args.transform == Transform::Alr)?;
    // Thinning needs all of a sample's reads.
    let dataset = args
        .input
        .load(&[], if args.rarefy.is_some() { Prevalence::ANY } else { args.min_prevalence })?;
    let names = (!dataset.taxonomy.is_empty()).then_some("taxonomy.tsv");
    args.output
        .prepare(["table.tsv", "dropped.tsv"].into_iter().chain(names), &args.input.paths())?;
    let mut dropped = Dropped::new(&dataset);
    let mut table = dataset.table;
    Footprint::of_table(table.shape()).check(memory::available(), table.shape())?;
    if let Some(depth) = args.rarefy {
        let (rarefied, _) = rarefy(&table, depth.get(), args.seed.get())?;
        dropped.add_samples(
            &table.samples_not_in(&rarefied),
            &format!("has fewer than {depth} reads"),
        );
        table = rarefied;
    }
    let filtered = filter_by_prevalence(&table, args.min_prevalence)?.table;
    let rare = table.features_not_in(&filtered);
    dropped.add_samples(&table.samples_not_in(&filtered), "holds only rare features");
    dropped.add_features(&rare, &too_rare(args.min_prevalence.of(table.samples().len())));

    let (names, values) = transformed(&filtered, args)?;
    let values = values.transposed();
    let write = |sink: &mut dyn io::Write| {
        write_matrix(sink, "feature", &names, filtered.samples(), &values)
    };
    if args.output.out.is_none() {
        dropped.warn();
        if !rare.is_empty() {
            crate::tell(
                "note",
                format!("the prevalence filter dropped {}", count(rare.len(), "feature")),
            );
        }
        return Ok(write(&mut io::stdout().lock())?);
    }

    let mut results = Results::new("transform", &args.output, &dataset.taxonomy);
    results.name_features(filtered.features());
    results.set("transform", flag_value(args.transform));
    results.set("zeros", zeros(args).map(flag_value));
    results.set("samples", filtered.samples().len());
    results.set("features", filtered.features().len());
    results.set("seed", args.seed.get().get());
    results.headline(format!(
        "table.tsv has {} for {}",
        count(names.len(), "row"),
        count(values.column_count(), "sample")
    ));
    results
        .item("Features", format!("{} of {}", filtered.features().len(), table.features().len()));
    dropped.report(&mut results);
    results.file("table.tsv", write);
    let text = format!(
        "The table was transformed to {}, with seed {} for any thinning.",
        flag_value(args.transform),
        args.seed.get().get()
    );
    crate::methods::describe(&mut results, &text);
    args.output.deliver(results, &args.input.paths())
}

fn zeros(args: &Args) -> Option<Zeros> {
    let takes_logarithms = !matches!(args.transform, Transform::Counts | Transform::Proportions);
    args.zeros.or(takes_logarithms.then_some(Zeros::Multiplicative))
}

/// The name of each new column, and the values with samples in rows.
fn transformed(table: &CountTable, args: &Args) -> Result<(Vec<String>, Matrix)> {
    let (features, parts) = (table.features(), table.features().len());
    let Some(zeros) = zeros(args) else {
        let values = if args.transform == Transform::Counts {
            table.values().clone()
        } else {
            closure(table)?
        };
        return Ok((features.to_vec(), values));
    };
    ensure!(
        parts > 1,
        "ratios need at least two features, but only one is left; lower --min-prevalence"
    );
    ensure!(
        !matches!(zeros, Zeros::PseudoCount) || table.holds_counts(),
        "a pseudo-count of 0.5 would swamp proportions; use --zeros multiplicative"
    );
    let composition = zeros.replacement().apply(table)?;
    let ratios = |ratios: Vec<(usize, usize)>| {
        let names =
            ratios.iter().map(|&(above, below)| format!("{}/{}", features[above], features[below]));
        (names.collect(), composition.log_ratios(&ratios))
    };
    Ok(match args.transform {
        Transform::Counts => bail!("replaced zeros are not counts; use --transform proportions"),
        Transform::Proportions => (features.to_vec(), composition.proportions()),
        Transform::Clr => (features.to_vec(), composition.clr()),
        Transform::Ilr => {
            ((1..parts).map(|axis| format!("ilr{axis}")).collect(), composition.ilr())
        }
        Transform::Alr => {
            let reference = reference(table, args.reference.as_deref())?;
            ratios(
                (0..parts)
                    .filter(|&part| part != reference)
                    .map(|part| (part, reference))
                    .collect(),
            )
        }
        Transform::Pairwise => {
            // The values and their transpose, and each ratio's features and name.
            let bytes = pairs::count(parts) as f64 * (16.0 * table.samples().len() as f64 + 100.0);
            memory::available().check(bytes, table.shape(), Excess::Features)?;
            ratios(pairs::all(parts).collect())
        }
    })
}

/// The named feature, or else the one with fewest zeros, and of those the most abundant.
fn reference(table: &CountTable, name: Option<&str>) -> Result<usize> {
    if let Some(name) = name {
        return find_reference(table, name);
    }
    let (features, occurrences) = (table.features(), table.occurrences());
    let merit = |&j: &usize| {
        (occurrences[j], table.values().column(j).sum::<f64>().to_bits(), &features[j])
    };
    Ok((0..features.len()).max_by_key(merit).unwrap_or(0))
}

//! `ratiomics inspect`

use anyhow::Result;
use ratiomics_core::{Variable, summary};
use ratiomics_io::{Census, excerpt};
use ratiomics_transform::{Prevalence, Scale};
use serde_json::Map;

use crate::dropped::Dropped;
use crate::input::{self, Input, OutcomeType};
use crate::methods;
use crate::output::{Output, Results};
use crate::words::{count, describe_outcome, percent, range, rounded};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ratiomics inspect --table table.tsv --metadata metadata.tsv --outcome group"
)]
pub struct Args {
    /// Metadata column to summarise
    #[arg(long, value_name = "COLUMN")]
    outcome: Option<String>,

    /// How to read the outcome [default: continuous if it has more than two distinct numbers]
    #[arg(long, value_name = "TYPE", requires = "outcome")]
    outcome_type: Option<OutcomeType>,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> Result<()> {
    // The census tells all, so a large sparse table need keep none of its rare features.
    let mut dataset = args.input.load(args.outcome.as_deref().as_slice(), Prevalence::new(1.0)?)?;
    dataset.rare_features.clear();
    args.output.prepare(["dropped.tsv"], &args.input.paths())?;
    let (table, &Census { ref depths, ref occurrences, holds_counts }) =
        (&dataset.table, &dataset.census);
    let (samples, features) = (depths.len(), occurrences.len());
    let zeros = 1.0 - occurrences.iter().sum::<usize>() as f64 / (samples * features) as f64;
    let absent = occurrences.iter().filter(|&&samples| samples == 0).count();
    let total: f64 = depths.iter().sum();

    let mut results = Results::new("inspect", &args.output, &dataset.taxonomy);
    results.set("samples", samples);
    results.set("features", features);
    results.set("total", total);
    results.set("counts", holds_counts);
    results.set("zero_fraction", zeros);
    results.set("all_zero_features", absent);
    let totals = table.samples().iter().cloned().zip(depths.iter().map(|&depth| depth.into()));
    results.set("sample_totals", Map::from_iter(totals));

    results.headline(format!("{} and {}", count(samples, "sample"), count(features, "feature")));
    let kind = match Scale::of(table)? {
        _ if holds_counts => "counts",
        Scale::EstimatedCounts => "estimated counts, which are not all whole",
        _ => "relative abundances",
    };
    results.item("Values", format!("{kind}; {} in all", rounded(total)));
    results.item("Per sample", range(depths));
    results.item(
        "Zeros",
        format!("{} of the cells; {} never seen", percent(zeros), count(absent, "feature")),
    );
    if let Some((id, name)) =
        table.features().iter().find_map(|id| Some((id, dataset.taxonomy.name(id)?)))
    {
        results.item("Names", format!("known, such as {name} for {}", excerpt([id], 1)));
    }
    if let Some(tree) = &dataset.tree {
        let lengths = if tree.lengths().is_some() { "with" } else { "without all" };
        results.item(
            "Tree",
            format!(
                "{} after pruning, {lengths} branch lengths",
                count(tree.tips(0).count(), "tip")
            ),
        );
        results.set("tree_tips", tree.tips(0).count());
    }
    if let Some(column) = &args.outcome {
        let outcome = input::outcome(&dataset, column, args.outcome_type)?;
        describe_outcome(&mut results, column, &outcome);
        if let (Variable::Categorical(factor), true) = (&outcome, holds_counts) {
            let mut groups =
                Vec::from_iter(factor.levels().iter().zip(factor.partition().members()));
            groups.sort();
            let medians = groups.iter().map(|(name, members)| {
                format!(
                    "{name} {}",
                    rounded(summary::median(members.iter().map(|&sample| depths[sample])))
                )
            });
            results.item("Median depth", Vec::from_iter(medians).join(", "));
        }
    } else if let Some(metadata) = &dataset.metadata {
        results.item(
            "Metadata",
            excerpt(metadata.columns().iter().filter(|name| !name.is_empty()), 30),
        );
    }
    Dropped::new(&dataset).report(&mut results);
    methods::describe(&mut results, "The files were read and joined by sample ID.");
    args.output.deliver(results, &args.input.paths())
}

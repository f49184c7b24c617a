//! `ratiomics distance`

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;

use ratiomics_distance::{DistanceMatrix, Kernel};
use ratiomics_omnibus::Distance;
use ratiomics_transform::{Filtered, Prevalence, filter_by_prevalence};

use crate::dropped::Dropped;
use crate::input::{self, Input, parse_prevalence};
use crate::ordination;
use crate::output::{Output, Results};
use crate::table::{Cell, Tsv};
use crate::words::{count, percent, too_rare};

#[derive(clap::Args)]
#[command(
    after_help = "The matrix goes to standard output, or to distances.tsv under --out, beside pcoa.tsv.\n\n\
    Example:\n  ratiomics distance --table table.tsv --tree tree.nwk --distance weighted-unifrac --out results"
)]
#[command(mut_arg("json", |json| json.requires("out")))]
pub struct Args {
    /// The distance between samples
    #[arg(long, value_name = "NAME", default_value = "aitchison")]
    distance: DistanceName,

    /// Keep the features present in at least this share of the samples [default: 0.1 for aitchison, else 0]
    #[arg(long, value_name = "SHARE", value_parser = parse_prevalence)]
    min_prevalence: Option<Prevalence>,

    /// Metadata column that colours the samples in the report
    #[arg(long, value_name = "COLUMN", requires = "out")]
    outcome: Option<String>,

    /// The number of principal coordinates to write
    #[arg(long, value_name = "N", default_value_t = 10)]
    axes: usize,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DistanceName {
    /// Euclidean on centred log-ratios
    Aitchison,
    /// Bray-Curtis on proportions
    Bray,
    /// Jaccard on presence
    Jaccard,
    /// Unweighted UniFrac
    Unifrac,
    /// Normalised weighted UniFrac
    WeightedUnifrac,
    /// Generalised UniFrac with alpha 0.5
    GeneralizedUnifrac,
}

impl From<DistanceName> for Distance {
    fn from(name: DistanceName) -> Self {
        match name {
            DistanceName::Aitchison => Self::Aitchison,
            DistanceName::Bray => Self::Bray,
            DistanceName::Jaccard => Self::Jaccard,
            DistanceName::Unifrac => Self::UniFrac,
            DistanceName::WeightedUnifrac => Self::WeightedUniFrac,
            DistanceName::GeneralizedUnifrac => Self::GeneralizedUniFrac,
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let distance = Distance::from(args.distance);
    let prevalence = args.min_prevalence.unwrap_or(distance.prevalence());
    let dataset = args.input.load(args.outcome.as_deref().as_slice(), prevalence)?;
    let ordination = ["pcoa.tsv", "ordination.svg"].into_iter().filter(|_| args.axes > 0);
    let files = ["distances.tsv", "dropped.tsv"].into_iter().chain(ordination);
    args.output.prepare(files, &args.input.paths())?;
    let Filtered { table, samples: kept, .. } = filter_by_prevalence(&dataset.table, prevalence)?;
    let outcome =
        args.outcome.as_ref().map(|column| input::outcome(&dataset, column, None)).transpose()?;
    let mut dropped = Dropped::new(&dataset);
    dropped.add_samples(&dataset.table.samples_not_in(&table), "holds only rare features");
    dropped.add_features(
        &dataset.table.features_not_in(&table),
        &too_rare(prevalence.of(dataset.table.samples().len())),
    );

    let (shape, is_ordinated) = (table.shape(), args.output.out.is_some() && args.axes > 0);
    distance
        .footprint(shape)
        .with_distances(shape.0, is_ordinated.into())
        .check(crate::memory::available(), shape)?;
    let (distances, samples) = (distance.matrix(&table, dataset.tree.as_ref())?, table.samples());
    if args.output.out.is_none() {
        dropped.warn();
        return Ok(write_square(&mut io::stdout().lock(), samples, &distances)?);
    }

    let mut results = Results::new("distance", &args.output, &dataset.taxonomy);
    results.set("distance", distance.name());
    results.set("samples", samples.len());
    results.set("features", table.features().len());
    results.headline(format!(
        "{} distances between {}",
        distance.name(),
        count(samples.len(), "sample")
    ));
    results.item(
        "Features",
        format!("{} of {}", table.features().len(), dataset.census.occurrences.len()),
    );
    dropped.report(&mut results);
    results.file("distances.tsv", |sink| write_square(sink, samples, &distances));
    if is_ordinated {
        let axes = Kernel::of_distances(distances.clone()).leading_axes(args.axes)?;
        let leading = Vec::from_iter(axes.shares.iter().take(3).map(|&share| percent(share)));
        results
            .item("PCoA", format!("the first axes hold {} of the variation", leading.join(", ")));
        results.set("axis_shares", axes.shares.clone());
        ordination::report(
            &mut results,
            samples,
            axes,
            "The first two principal coordinates.".into(),
            outcome.map(|outcome| outcome.select(&kept)).as_ref(),
        );
    }
    let text = format!(
        "The {} distances were taken on {}.",
        distance.name(),
        count(table.features().len(), "feature")
    );
    crate::methods::describe(&mut results, &text);
    args.output.deliver(results, &args.input.paths())
}

fn write_square(
    sink: &mut dyn Write,
    samples: &[String],
    distances: &DistanceMatrix,
) -> io::Result<()> {
    // scikit-bio and QIIME 2 need the corner cell to be empty.
    Tsv::write(sink, [""].into_iter().chain(samples.iter().map(String::as_str)), |tsv| {
        samples.iter().enumerate().try_for_each(|(one, id)| {
            tsv.row(
                [Cell::Text(id)]
                    .into_iter()
                    .chain((0..samples.len()).map(|other| Cell::Number(distances.get(one, other)))),
            )
        })
    })
}

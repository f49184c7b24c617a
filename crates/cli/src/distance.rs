//! `ratiomics distance`

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use ratiomics_core::{Matrix, summary};
use ratiomics_distance::{DistanceMatrix, Ordination};
use ratiomics_omnibus::Distance;
use ratiomics_transform::{Prevalence, filter_by_prevalence};

use crate::dropped::Dropped;
use crate::input::{Input, parse_prevalence};
use crate::output::{Output, Results};
use crate::table::{Cell, Tsv, write_matrix};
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

    /// The number of principal coordinates to write; 0 spares a large study their calculation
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
    let dataset = args.input.load(&[])?;
    args.output.prepare()?;
    let distance = Distance::from(args.distance);
    let prevalence = args.min_prevalence.unwrap_or(distance.prevalence());
    let table = filter_by_prevalence(&dataset.table, prevalence)?.table;
    let mut dropped = Dropped::new(&dataset);
    dropped.add_samples(&dataset.table.samples_not_in(&table), "holds only rare features");
    dropped.add_features(
        &dataset.table.features_not_in(&table),
        &too_rare(prevalence, dataset.table.samples().len()),
    );

    let (distances, samples) = (distance.matrix(&table, dataset.tree.as_ref())?, table.samples());
    if args.output.out.is_none() {
        dropped.warn();
        return Ok(write_square(&mut io::stdout().lock(), samples, &distances)?);
    }

    let mut results = Results::new("distance");
    results.set("distance", distance.name());
    results.set("samples", samples.len());
    results.set("features", table.features().len());
    results.say(format!(
        "{} distances between {}\n",
        distance.name(),
        count(samples.len(), "sample")
    ));
    results.item(
        "Features",
        format!("{} of {}", table.features().len(), dataset.table.features().len()),
    );
    dropped.report(&mut results);
    results.file("distances.tsv", |sink| write_square(sink, samples, &distances));
    if args.axes > 0 {
        describe_axes(&mut results, Ordination::principal(&distances)?.real(), args.axes, samples);
    }
    args.output.deliver(results, &args.input.paths())
}

fn describe_axes<'a>(
    results: &mut Results<'a>,
    coordinates: &Matrix,
    most: usize,
    samples: &'a [String],
) {
    let (axes, total) =
        (most.min(coordinates.column_count()), summary::sum_by(coordinates.values(), |x| x * x));
    let shares = Vec::from_iter(
        (0..axes).map(|axis| coordinates.column(axis).map(|x| x * x / total).sum::<f64>()),
    );
    let leading = Vec::from_iter(shares.iter().take(3).map(|&share| percent(share)));
    results.item("PCoA", format!("the first axes hold {} of the variation", leading.join(", ")));
    results.set("axis_shares", shares);
    let leading = Matrix::from_fn(samples.len(), axes, |sample, axis| coordinates[(sample, axis)]);
    let names = Vec::from_iter((1..=axes).map(|axis| format!("axis{axis}")));
    results.file("pcoa.tsv", move |sink| write_matrix(sink, "sample", samples, &names, &leading));
}

fn write_square(
    sink: &mut dyn Write,
    samples: &[String],
    distances: &DistanceMatrix,
) -> io::Result<()> {
    Tsv::write(sink, ["sample"].into_iter().chain(samples.iter().map(String::as_str)), |tsv| {
        samples.iter().enumerate().try_for_each(|(one, id)| {
            tsv.row(
                [Cell::Text(id)]
                    .into_iter()
                    .chain((0..samples.len()).map(|other| Cell::Number(distances.get(one, other)))),
            )
        })
    })
}

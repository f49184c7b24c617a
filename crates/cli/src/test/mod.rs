//! `ratiomics test`

mod comparators;
mod family;
mod flags;
mod forest;
mod omnibus;
mod report;
mod selenergy;
mod summary;

use anyhow::{Context, Result};
use ratiomics_core::{Covariates, Outcome};
use ratiomics_io::Dataset;
use ratiomics_omnibus::{
    Analysis, AnalysisError, Finding, Method, Rarefy, Settings, Study, Subgroup, run_family,
    subgroups,
};
use ratiomics_permute::{PermuteError, Plan};
use ratiomics_score::ScoreError;
use ratiomics_transform::Prevalence;

use self::flags::MethodFlags;
use crate::dropped::Dropped;
use crate::input::{self, Input, OutcomeType, SeedFlag, parse_prevalence};
use crate::output::{Output, Results, folder_name};
use crate::progress::Bar;
use crate::words::{describe_outcome, flag_value};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    ratiomics test --table table.tsv --metadata metadata.tsv --outcome group\n  \
    ratiomics test --table table.tsv --metadata metadata.tsv --outcome visit --subject patient")]
#[command(mut_arg("table", |table| table.required(false).required_unless_present("distances")))]
pub struct Args {
    /// Metadata column to test
    #[arg(long, value_name = "COLUMN")]
    outcome: String,

    /// How to read the outcome [default: continuous if it has more than two distinct numbers]
    #[arg(long, value_name = "TYPE")]
    outcome_type: Option<OutcomeType>,

    /// Adjust for these columns, such as age or sex
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    covariates: Vec<String>,

    /// Compare samples only with others that agree in these columns, such as site or batch
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    strata: Vec<String>,

    /// Column that tells which samples come from one subject, cage or other unit
    #[arg(long, value_name = "COLUMN")]
    subject: Option<String>,

    /// Also test each pair of groups, and adjust those p-values
    #[arg(long)]
    pairwise: bool,

    /// Test within each level of this column, such as a visit, and adjust the p-values
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// Number of relabellings; a design that allows no more is enumerated
    #[arg(long, value_name = "N", default_value_t = Plan::default().permutations)]
    permutations: usize,

    /// Keep the features present in at least this share of the samples [default: the method's own]
    #[arg(long, value_name = "SHARE", value_parser = parse_prevalence)]
    min_prevalence: Option<Prevalence>,

    /// auto thins to matching depths if depth is tied to the outcome; never does not; a number
    /// thins every sample to that many reads
    #[arg(long, value_name = "RULE", default_value = "auto", value_parser = parse_rarefy)]
    rarefy: Rarefy,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    method: MethodFlags,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

fn parse_rarefy(text: &str) -> Result<Rarefy> {
    Ok(match text {
        "auto" => Rarefy::Auto,
        "never" => Rarefy::Never,
        _ => Rarefy::To(text.parse().context("expected auto, never or a number of reads")?),
    })
}

impl Args {
    fn columns(&self) -> Vec<&str> {
        [&self.outcome]
            .into_iter()
            .chain(&self.covariates)
            .chain(&self.strata)
            .chain(&self.subject)
            .chain(&self.by)
            .map(String::as_str)
            .collect()
    }

    fn study(&self, dataset: Dataset) -> Result<Study> {
        let metadata = input::metadata(&dataset)?;
        let partition = |columns: &[String]| {
            (!columns.is_empty()).then(|| metadata.partition(columns)).transpose()
        };
        let (strata, subjects) = (partition(&self.strata)?, partition(self.subject.as_slice())?);
        let outcome = Outcome::new(input::outcome(&dataset, &self.outcome, self.outcome_type)?)
            .with_context(|| format!("outcome {:?}", self.outcome))?;
        let covariates = self
            .covariates
            .iter()
            .map(|name| Ok((name, input::covariate(&dataset, name, subjects.as_ref())?)));
        let covariates: Vec<_> = covariates.collect::<Result<_>>()?;
        let covariates =
            (!covariates.is_empty()).then(|| Covariates::new(covariates)).transpose()?;
        let study = Study::new(dataset.table, outcome)?.with_depths(&dataset.census.depths)?;
        let study = study.with_strata(strata)?.with_subjects(subjects)?;
        Ok(study.with_covariates(covariates)?.with_tree(dataset.tree)?)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let method = args.method.resolve()?;
    // A part of the study may hold a feature that is rare in the whole.
    let is_whole = !args.pairwise && args.by.is_none();
    let filter = args
        .min_prevalence
        .or(is_whole.then(|| method.prevalence(usize::MAX)))
        .unwrap_or(Prevalence::ANY);
    let mut dataset = match &args.method.distances {
        Some(matrix) => args.input.load_square(matrix, &args.columns())?,
        None => args.input.load(&args.columns(), filter)?,
    };
    let taxonomy = std::mem::take(&mut dataset.taxonomy);
    let dropped = Dropped::new(&dataset);
    let inputs =
        Vec::from_iter(args.input.paths().into_iter().chain(args.method.distances.as_deref()));
    let analyse = || {
        let by = args
            .by
            .as_ref()
            .map(|column| anyhow::Ok(input::metadata(&dataset)?.factor(column)?))
            .transpose()?;
        let study = args.study(dataset)?;
        let subgroups =
            if is_whole { Vec::new() } else { subgroups(&study, by.as_ref(), args.pairwise)? };
        let names = (!taxonomy.is_empty()).then(|| "taxonomy.tsv".into());
        args.output
            .prepare(planned_files(&method, &subgroups).into_iter().chain(names), &inputs)?;
        let plan =
            Plan { permutations: args.permutations, seed: args.seed.get(), progress: &Bar::new() };
        let settings = Settings {
            min_prevalence: args.min_prevalence,
            rarefy: args.rarefy,
            memory: crate::memory::available(),
            plan,
        };
        // The levels of --by are often repeated measures, which must not be pooled unasked.
        let whole = match by
            .is_none()
            .then(|| ratiomics_omnibus::run(&study, &method, &settings))
            .transpose()
        {
            Err(
                AnalysisError::Permute(PermuteError::TooManyGroups(_))
                | AnalysisError::Score(ScoreError::TooManyGroups(_)),
            ) if args.pairwise => None,
            whole => whole?,
        };
        let parts = (args.pairwise || by.is_some())
            .then(|| run_family(&study, &method, &settings, by.as_ref(), args.pairwise));
        anyhow::Ok((study, whole, parts.transpose()?))
    };
    // Dropped samples are often why too few are left.
    let (study, whole, parts) = analyse().inspect_err(|_| dropped.warn())?;

    let mut results = Results::new("test", &args.output, &taxonomy);
    results.name_features(study.table().features());
    match &whole {
        Some(analysis) => describe(&mut results, args, &method, analysis, dropped),
        None => describe_parts_alone(
            &mut results,
            args,
            &method,
            &study,
            family::overall_p(parts.as_deref().unwrap_or_default()),
            dropped,
        ),
    }
    if let Some(parts) = &parts {
        family::describe(&mut results, args, &method, parts);
    }
    args.output.deliver(results, &inputs)
}

/// The files that the result may have.
fn planned_files(method: &Method, subgroups: &[Subgroup]) -> Vec<String> {
    let signature = "signature.tsv signature_values.tsv signature_network.svg signature_values.svg";
    let clades = "clades.tsv clades.svg";
    let own = match method {
        Method::Omnibus { .. } => &["components.tsv", signature, clades][..],
        Method::SelEnergy(_) => &[signature],
        Method::Forest(_) => &[clades],
        _ => &[],
    };
    let common = "dropped.tsv null.tsv null.svg pcoa.tsv ordination.svg report.html";
    let names = own.iter().chain([&common]).flat_map(|names| names.split(' '));
    let (mut files, mut taken) =
        (Vec::from_iter(names.clone().map(String::from)), Default::default());
    for subgroup in subgroups {
        let folder = folder_name(&subgroup.label(), &mut taken);
        files.extend(names.clone().chain(["summary.txt"]).map(|name| format!("{folder}/{name}")));
    }
    files.extend((!subgroups.is_empty()).then(|| "comparisons.tsv".into()));
    files
}

fn describe<'a>(
    results: &mut Results<'a>,
    args: &Args,
    method: &Method,
    analysis: &'a Analysis,
    dropped: Dropped,
) {
    summary::describe(results, args, method, analysis, dropped);
    let (study, is_significant) =
        (&analysis.preparation.study, analysis.finding.p_value().get() <= summary::LEVEL);
    match &analysis.finding {
        Finding::Omnibus(result) => omnibus::describe(results, result, study, is_significant),
        Finding::SelEnergy(result) => selenergy::describe(results, result, study, is_significant),
        Finding::Forest(result) => forest::describe(results, result, study, is_significant),
        Finding::Distance(result) => comparators::describe_distance(results, result, study),
        Finding::Score(result) => comparators::describe_scores(results, result),
    }
    if results.has_report() {
        report::describe(results, args, method, analysis);
    }
}

/// The head of the results where only parts of the study were tested.
fn describe_parts_alone(
    results: &mut Results,
    args: &Args,
    method: &Method,
    study: &Study,
    p: f64,
    dropped: Dropped,
) {
    results.set("method", flag_value(args.method.name));
    results.set("samples", study.table().samples().len());
    results.set("features", study.table().features().len());
    results.set("permutations", args.permutations);
    results.set("seed", args.seed.get().get());
    results.set("statistic", None::<f64>);
    results.set("p_value", p);
    summary::headline(results, args, method, p);
    results.item("p-value", "the smallest of the adjusted ones below");
    describe_outcome(results, &args.outcome, study.outcome().variable());
    dropped.report(results);
    let text = format!(
        "Each part was tested by itself ({}), with seed {}, and the p-values were adjusted by Holm's (1979) method. The report in each part's folder has the details.",
        method.title(),
        args.seed.get().get()
    );
    crate::methods::describe(results, &text);
}

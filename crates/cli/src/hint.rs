//! The flag that mends an error. Libraries name the remedy, but know nothing of flags.

use ratiomics_core::{Excess, TooLarge};
use ratiomics_distance::DistanceError;
use ratiomics_io::{Part, Problem, ReadError};
use ratiomics_omnibus::AnalysisError;
use ratiomics_permute::PermuteError;
use ratiomics_proportion::ProportionError;
use ratiomics_rftest::RfTestError;
use ratiomics_score::ScoreError;
use ratiomics_selenergy::{SelEnergyError, SelectError};
use ratiomics_transform::TransformError;

const LOWER_PREVALENCE: &str = "--min-prevalence 0 keeps every feature that is not all zero";

pub fn hint(error: &anyhow::Error) -> Option<&'static str> {
    let reading = error.downcast_ref().and_then(for_reading);
    let analysis = error.downcast_ref().and_then(for_analysis);
    let proportion = error.downcast_ref().and_then(for_proportion);
    let transform = error.downcast_ref().and_then(for_transform);
    reading.or(analysis).or(proportion).or(transform).or(error.downcast_ref().map(for_size))
}

fn for_size(error: &TooLarge) -> &'static str {
    match error.excess {
        Excess::Features => "raise --min-prevalence, or add related features up with --rank",
        Excess::Samples => {
            "test parts of the study with --by, or use --method permanova with a --min-prevalence that \
             leaves under half as many features as samples; --metadata can also list fewer samples"
        }
    }
}

fn for_reading(error: &ReadError) -> Option<&'static str> {
    Some(match *error.problem {
        Problem::NotUtf8 => "for text from Excel on Windows, try --encoding windows-1252",
        Problem::AmbiguousNumber(_) => "pass --decimal-mark point or --decimal-mark comma",
        Problem::AmbiguousOrientation => "pass --samples-in rows or --samples-in columns",
        Problem::WrongOrientation => {
            "leave out --samples-in, or give --distances the same IDs on both sides"
        }
        Problem::Choose { part: Part::Sheet, .. } => "name it with --sheet",
        Problem::Choose { part: Part::MetadataSheet, .. } => "name it with --metadata-sheet",
        Problem::Choose { part: Part::Label, .. } => "name it with --label",
        Problem::Choose { part: Part::Layer, .. } => {
            "name it with --layer; --layer X takes X as it is, which suits proportions"
        }
        Problem::TooLarge { .. } => {
            "for BIOM, 10x and AnnData files, which are filtered as they are read, raise --min-prevalence"
        }
        Problem::NoMetadata => "pass --metadata",
        Problem::NoRank(_) => "see --taxonomy and --rank",
        Problem::StrayWords { .. } => {
            "list the texts that mean no value with --missing, or if all values are labels, name the column with --categorical"
        }
        Problem::MaybeMissing { .. } => {
            "list them with --missing, as in --missing 'NA,-'; with --missing NA the mark is a label"
        }
        Problem::AmbiguousLabels { .. } => {
            "pass --labels exact to keep them apart, or --labels fold to merge them"
        }
        Problem::ConflictingKinds(_) => "see --categorical and --numeric",
        Problem::AmbiguousIdColumn(_) | Problem::ShortHeader(_) => "name it with --id-column",
        Problem::UnknownRanks(_) => {
            "pass --ranks, as in --ranks domain,supergroup,division,subdivision,class,order,family,genus,species"
        }
        Problem::Distances => {
            "give it to ratiomics test with --distances, and a method such as --method permanova"
        }
        _ => return None,
    })
}

fn for_analysis(error: &AnalysisError) -> Option<&'static str> {
    Some(match error {
        AnalysisError::NeedsGroups(_) => {
            "if its numbers stand for groups, pass --outcome-type categorical"
        }
        AnalysisError::Permute(PermuteError::NothingToExchange) => "see --strata and --subject",
        AnalysisError::SelEnergy(SelEnergyError::TooFewFeatures(_))
        | AnalysisError::Forest(RfTestError::OneFeature) => LOWER_PREVALENCE,
        AnalysisError::TooLarge(error)
        | AnalysisError::SelEnergy(SelEnergyError::Select(SelectError::TooLarge(error))) => {
            for_size(error)
        }
        AnalysisError::NoRatio => LOWER_PREVALENCE,
        AnalysisError::Permute(PermuteError::TooManyGroups(_))
        | AnalysisError::Score(ScoreError::TooManyGroups(_)) => "pass --pairwise",
        AnalysisError::Distance(DistanceError::NeedsTree(_))
        | AnalysisError::Score(ScoreError::Distance(DistanceError::NeedsTree(_))) => "pass --tree",
        AnalysisError::Transform(error) => return for_transform(error),
        _ => return None,
    })
}

fn for_proportion(error: &ProportionError) -> Option<&'static str> {
    Some(match error {
        ProportionError::NeedsCounts => "--estimator empirical takes proportions",
        ProportionError::TooFewFeatures(_) => LOWER_PREVALENCE,
        ProportionError::TooLarge(error) => for_size(error),
        ProportionError::TooManyGroups { .. } => {
            "give --by a column with fewer levels, or raise --min-prevalence"
        }
        ProportionError::InGroup { cause, .. } => return for_proportion(cause),
        ProportionError::NotConverged { .. } => "raise --min-prevalence",
        _ => return None,
    })
}

fn for_transform(error: &TransformError) -> Option<&'static str> {
    Some(match error {
        TransformError::NoFeatureLeft(_) => LOWER_PREVALENCE,
        TransformError::NoPrior(_) => "raise --min-prevalence, or pass --zeros multiplicative",
        TransformError::TooDeep { .. } => "lower --rarefy",
        _ => return None,
    })
}

//! The flag that mends an error. Libraries name the remedy, but know nothing of flags.

use ratiomics_analysis::Error;
use ratiomics_analysis::core::{Excess, TooLarge};
use ratiomics_analysis::dataset::DataProblem;
use ratiomics_analysis::dataset::model::ModelError;
use ratiomics_analysis::omnibus::AnalysisError;
use ratiomics_analysis::omnibus::distance::DistanceError;
use ratiomics_analysis::omnibus::permute::PermuteError;
use ratiomics_analysis::omnibus::rftest::RfTestError;
use ratiomics_analysis::omnibus::score::ScoreError;
use ratiomics_analysis::omnibus::selenergy::{SelEnergyError, SelectError};
use ratiomics_analysis::proportion::ProportionError;
use ratiomics_analysis::transform::TransformError;
use ratiomics_io::{Problem, ReadError, Selection};
use ratiomics_report::SaveError;

const LOWER_PREVALENCE: &str = "--min-prevalence 0 keeps every feature that is not all zero";

pub fn hint(error: &anyhow::Error) -> Option<&'static str> {
    let saving = error.downcast_ref::<SaveError>().map(|_| "name another folder with --out");
    let reading = error.downcast_ref().and_then(for_reading);
    saving.or(reading).or_else(|| for_request(error.downcast_ref()?))
}

fn for_request(error: &Error) -> Option<&'static str> {
    Some(match error {
        Error::Dataset(error) => return for_data(&error.problem),
        Error::Test(error) => return for_test(error),
        Error::Proportionality(error) => return for_proportion(error),
        Error::Transform(error) => return for_transform(error),
        Error::TooLarge(error) => for_size(error),
        Error::SimulationTooLarge(TooLarge { excess: Excess::Features, .. }) => "lower --features",
        Error::SimulationTooLarge(_) => "lower --samples",
        Error::OneFeature => LOWER_PREVALENCE,
        Error::PseudoCountOfProportions => "pass --zeros multiplicative",
        Error::ReplacedCounts => "pass --transform proportions",
        Error::MissingFeatures { .. } => "see --rank; without --new-metadata, also --samples-in",
        Error::TemplateWithoutTree => "pass --tree",
        Error::UnknownLineage(_) => "lower --lineage",
        _ => return None,
    })
}

fn for_size(error: &TooLarge) -> &'static str {
    match error.excess {
        Excess::Features => "raise --min-prevalence, or add related features up with --rank",
        Excess::Samples => {
            "test subgroups of the study with --by, or use --method permanova with a --min-prevalence that \
             leaves under half as many features as samples; --where can also keep fewer samples"
        }
    }
}

fn for_reading(error: &ReadError) -> Option<&'static str> {
    Some(match *error.problem {
        Problem::NotUtf8 => "for text from Excel on Windows, try --encoding windows-1252",
        Problem::Choose { selection: Selection::Sheet, .. } => "name it with --sheet",
        Problem::Choose { selection: Selection::MetadataSheet, .. } => {
            "name it with --metadata-sheet"
        }
        Problem::Choose { selection: Selection::Label, .. } => "name it with --label",
        Problem::Choose { selection: Selection::Layer, .. } => {
            "name it with --layer; --layer X takes X as it is, which suits proportions"
        }
        Problem::ShortHeader(_) => "name it with --id-column",
        Problem::Data(ref problem) => return for_data(problem),
        _ => return None,
    })
}

fn for_data(problem: &DataProblem) -> Option<&'static str> {
    Some(match problem {
        DataProblem::AmbiguousNumber(_) => "pass --decimal-mark point or --decimal-mark comma",
        DataProblem::AmbiguousOrientation => "pass --samples-in rows or --samples-in columns",
        DataProblem::WrongOrientation => {
            "leave out --samples-in, or give --distances the same IDs on both sides"
        }
        DataProblem::TooLarge { .. } => {
            "for BIOM, 10x and AnnData files, which are filtered as they are read, raise --min-prevalence"
        }
        DataProblem::NoMetadata => "pass --metadata",
        DataProblem::NoRank(_) => "see --taxonomy and --rank",
        DataProblem::StrayWords { .. } => {
            "list the texts that mean no value with --missing, or if all values are labels, name the column with --categorical"
        }
        DataProblem::MaybeMissing { .. } => {
            "list them with --missing, as in --missing 'NA,-'; with --missing NA the mark is a label"
        }
        DataProblem::AmbiguousLabels { .. } => {
            "pass --labels exact to keep them apart, or --labels fold to merge them"
        }
        DataProblem::ConflictingKinds(_) => "see --categorical and --numeric",
        DataProblem::AmbiguousIdColumn(_) => "name it with --id-column",
        DataProblem::UnknownRanks(_) => {
            "pass --ranks, as in --ranks domain,supergroup,division,subdivision,class,order,family,genus,species"
        }
        DataProblem::UnknownEvent { .. } => "add it to the column, as in --event status=2",
        DataProblem::UnknownValue { .. } => "see --where",
        DataProblem::Distances => {
            "give it to ratiomics test with --distances, and a method such as --method permanova"
        }
        _ => return None,
    })
}

fn for_test(error: &AnalysisError) -> Option<&'static str> {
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
        AnalysisError::Permute(PermuteError::Model(ModelError::Aliased(_))) => {
            "a column of subjects belongs in --subject, and not among the terms or the strata"
        }
        AnalysisError::NoRatio => LOWER_PREVALENCE,
        AnalysisError::NoChanges => "see --subject, --numeric and --where",
        AnalysisError::Score(ScoreError::TooManyGroups(_)) => "pass --pairwise",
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
        TransformError::UnknownReference(_) => "see --reference and --min-prevalence",
        TransformError::TooDeep { .. } => "lower --rarefy",
        _ => return None,
    })
}

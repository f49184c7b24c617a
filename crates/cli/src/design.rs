//! The flags that declare a study's design.

use ratiomics_analysis::Roles;
use ratiomics_analysis::dataset::VariableKind;
use ratiomics_analysis::dataset::model::Formula;

use crate::values::choices;

#[derive(clap::Args)]
pub struct Design {
    /// Metadata column to test
    #[arg(long, value_name = "COLUMN")]
    outcome: Option<String>,

    /// Test each term of this given the others, as in 'diet * day + age'
    #[arg(long, value_name = "TERMS")]
    formula: Option<Formula>,

    /// Column that says whether a survival time, the outcome, ended in the event; COLUMN=LABEL names the event's label
    #[arg(long, value_name = "COLUMN")]
    event: Option<String>,

    /// How to read the outcome [default: continuous if it has more than two distinct numbers]
    #[arg(long, value_name = "TYPE", value_parser = choices::<VariableKind>())]
    outcome_type: Option<VariableKind>,

    /// Adjust for these columns, such as age or sex
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    covariates: Vec<String>,

    /// Compare samples only with others that agree in these columns, such as site or batch
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    strata: Vec<String>,

    /// Column that tells which samples come from one subject, cage or other unit
    #[arg(long, value_name = "COLUMN")]
    subject: Option<String>,
}

/// For a command that cannot do without something to test.
pub fn required(outcome: clap::Arg) -> clap::Arg {
    outcome.required_unless_present("formula")
}

impl Design {
    pub fn roles(self) -> Roles {
        let Self { outcome, outcome_type, formula, event, covariates, strata, subject } = self;
        let mut event = event.iter().flat_map(|text| text.splitn(2, '=')).map(String::from);
        let (outcome, event, event_label) =
            (outcome.unwrap_or_default(), event.next(), event.next());
        Roles { outcome, outcome_type, event, event_label, formula, covariates, strata, subject }
    }
}

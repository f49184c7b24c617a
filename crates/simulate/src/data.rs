//! Simulated studies as data sets, whose metadata columns have fixed names.

use ratiomics_core::{CountTable, Factor, Matrix, Partition, Variable};
use ratiomics_dataset::{Dataset, Metadata, Roles};

const OUTCOME: &str = "outcome";
pub(crate) const COVARIATE: &str = "z";
pub(crate) const STRATUM: &str = "stratum";
pub(crate) const SUBJECT: &str = "subject";

/// The columns that a valid test of a simulated study must use: `outcome`, and whichever it has of
/// the covariate `z`, `stratum` and `subject`.
pub fn roles(study: &Dataset) -> Roles {
    let columns = study.metadata.iter().flat_map(Metadata::columns);
    let find = |name| columns.clone().find(|column| *column == name).cloned();
    Roles {
        covariates: Vec::from_iter(find(COVARIATE)),
        strata: Vec::from_iter(find(STRATUM)),
        subject: find(SUBJECT),
        ..Roles::new(OUTCOME)
    }
}

pub(crate) fn numbered(values: Matrix) -> CountTable {
    CountTable::with_numbered_ids(values).expect("generators draw abundances")
}

/// A study with its outcome, and any `other` named column.
pub(crate) fn study(
    table: CountTable,
    outcome: Variable,
    other: Option<(&str, Variable)>,
) -> Dataset {
    let mut columns = [(OUTCOME, outcome)].into_iter().chain(other);
    let metadata = columns
        .try_fold(Metadata::new(table.samples()), |metadata, (name, variable)| {
            metadata.with_variable(name, &variable)
        })
        .expect("generators draw a value for each sample");
    Dataset { metadata: Some(metadata), ..table.into() }
}

pub(crate) fn labels(partition: &Partition) -> Variable {
    Variable::Categorical(Factor::new(partition.codes().iter().map(|code| (code + 1).to_string())))
}

/// Names the two groups `A` (false) and `B` (true).
pub(crate) fn two_groups(in_second: impl IntoIterator<Item = bool>) -> Variable {
    Variable::Categorical(Factor::new(in_second.into_iter().map(|b| if b { "B" } else { "A" })))
}

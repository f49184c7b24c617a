//! How a column of text becomes labels or numbers.

use std::collections::BTreeSet;

use ratiomics_core::{Factor, Outcome, Partition, Variable};

use super::columns::Metadata;
use super::labels::{are_surely_one, group, spellings};
use crate::missing::{is_doubtful_mark, is_doubtful_word};
use crate::number::Numbers;
use crate::record::Record;
use crate::{DataProblem, DatasetError, VariableKind, excerpt};

/// Whole numbers are taken for codes if there are at most this many,
const MOST_CODES: usize = 12;
/// and each is seen this often on average.
const LEAST_REPEATS: usize = 3;

/// A column to adjust for.
#[derive(Clone, Debug, PartialEq)]
pub struct Covariate {
    /// Its labels or numbers.
    pub variable: Variable,
    /// How it was read, if its numbers could be either codes or amounts.
    pub note: Option<String>,
}

impl Metadata {
    /// A column as labels, each spelled as it most often is. See [`crate::DatasetOptions::labels`].
    pub fn factor(&self, name: &str) -> Result<Factor, DatasetError> {
        let column = self.complete_column(name)?;
        let groups = group(self.cells(column), self.labels);
        let spellings = self.spellings(column, &groups);
        let is_unclear = |forms: &&Vec<String>| self.labels.is_none() && !are_surely_one(forms);
        if let Some(forms) = spellings.iter().find(is_unclear) {
            let problem =
                DataProblem::AmbiguousLabels { column: name.into(), spellings: excerpt(forms, 5) };
            return Err(self.error(0, problem));
        }
        Ok(named(&groups, &spellings))
    }

    /// Puts samples that agree in all of the named columns in one level.
    pub fn partition(&self, names: &[impl AsRef<str>]) -> Result<Partition, DatasetError> {
        let factors: Vec<_> =
            names.iter().map(|name| self.factor(name.as_ref())).collect::<Result<_, _>>()?;
        let labels = |sample| Vec::from_iter(factors.iter().map(|factor| factor.label(sample)));
        Ok(Partition::new((0..self.rows.len()).map(labels)))
    }

    /// A column as labels or numbers. Unless `kind`, the options or the file say, numbers with more than
    /// two distinct values are continuous, anything else is categorical, and measurements with words
    /// among them are refused.
    pub fn variable(
        &self,
        name: &str,
        kind: Option<VariableKind>,
    ) -> Result<Variable, DatasetError> {
        let column = self.complete_column(name)?;
        let kind = kind.or(self.kinds[column]);
        if kind == Some(VariableKind::Categorical) {
            return self.factor(name).map(Variable::Categorical);
        }
        let mut numbers = Numbers::new(self.decimal_mark, self.separator);
        let (words, numerals): (Vec<&Record>, Vec<&Record>) =
            self.rows.iter().partition(|row| numbers.push(row.cell(column), row.line).is_none());

        if let Some(line) = words.first().map(|row| row.line) {
            let [words, numerals] = [words, numerals]
                .map(|rows| Vec::from_iter(rows.iter().map(|row| row.cell(column))));
            if kind.is_none() && !are_stray(&words, &numerals) {
                return self.factor(name).map(Variable::Categorical);
            }
            let words = excerpt(BTreeSet::from_iter(words), 5);
            return Err(self.error(line, DataProblem::StrayWords { column: name.into(), words }));
        }
        let values = numbers.finish().map_err(|(line, problem)| self.error(line, problem))?;
        let values = Variable::Continuous(values);
        Ok(match values.partition() {
            groups if kind.is_none() && groups.level_count() <= 2 => self.by_value(column, &groups),
            _ => values,
        })
    }

    /// [`Metadata::variable`] for a column to test, which must vary.
    pub fn outcome(&self, name: &str, kind: Option<VariableKind>) -> Result<Outcome, DatasetError> {
        Outcome::new(self.variable(name, kind)?)
            .map_err(|cause| self.error(0, DataProblem::Untestable { column: name.into(), cause }))
    }

    /// [`Metadata::variable`] for a column to adjust for, in which a few whole numbers that recur are
    /// categorical. A straight line cannot adjust for batches 1, 2 and 3, but levels adjust for a trend too.
    ///
    /// A number that one of the `subjects` repeats, such as an age, counts once.
    pub fn covariate(
        &self,
        name: &str,
        subjects: Option<&Partition>,
    ) -> Result<Covariate, DatasetError> {
        let (column, variable) = (self.column(name)?, self.variable(name, None)?);
        let is_whole = matches!(&variable, Variable::Continuous(values) if values.iter().all(|x| x.fract() == 0.0));
        if !is_whole || self.kinds[column].is_some() {
            return Ok(Covariate { variable, note: None });
        }
        let levels = variable.partition();
        let sightings = subjects.map_or(self.rows.len(), |subjects| {
            Partition::new(subjects.codes().iter().zip(levels.codes())).level_count()
        });
        let count = levels.level_count();
        let note = |reading| {
            format!("covariate {name:?} holds {count} whole numbers, and was read as {reading}")
        };
        Ok(if count <= MOST_CODES && sightings >= LEAST_REPEATS * count {
            Covariate { variable: self.by_value(column, &levels), note: Some(note("categorical")) }
        } else {
            Covariate { variable, note: (sightings >= 2 * count).then(|| note("continuous")) }
        })
    }

    /// Tells which spellings in a column are taken for one label, and which labels may not be any.
    pub(crate) fn describe_labels(
        &self,
        name: &str,
        notes: &mut Vec<String>,
    ) -> Result<(), DatasetError> {
        let column = self.column(name)?;
        let spellings = self.spellings(column, &group(self.cells(column), self.labels));
        let merged = spellings
            .iter()
            .filter(|forms| forms.len() > 1 && (self.labels.is_some() || are_surely_one(forms)));
        let merged = Vec::from_iter(
            merged.map(|forms| format!("{} as {:?}", excerpt(&forms[1..], 5), forms[0])),
        );
        if !merged.is_empty() {
            notes.push(format!("in column {name:?}, read {}", merged.join("; ")));
        }
        let mut labels = spellings.iter().map(|forms| &forms[0]);
        if let Some(word) =
            labels.find(|label| self.missing[column].is_none() && is_doubtful_word(label))
        {
            notes.push(format!("in column {name:?}, {word:?} is not taken for a missing value"));
        }
        Ok(())
    }

    /// Numbers as labels. They are grouped by value, so that 1 and 1.0 are one level.
    fn by_value(&self, column: usize, groups: &Partition) -> Variable {
        Variable::Categorical(named(groups, &self.spellings(column, groups)))
    }

    fn spellings(&self, column: usize, groups: &Partition) -> Vec<Vec<String>> {
        spellings(&Vec::from_iter(self.cells(column)), groups)
    }

    /// The position of a column in which every sample surely has a value.
    fn complete_column(&self, name: &str) -> Result<usize, DatasetError> {
        let column = self.column(name)?;
        let has_plus = self.cells(column).any(|cell| cell.trim_start_matches('+').is_empty());
        for (place, row) in self.rows.iter().enumerate() {
            let cell = row.cell(column);
            if self.is_missing(place, column) {
                let sample = row.cell(self.id_column).into();
                return Err(
                    self.error(row.line, DataProblem::MissingValue { sample, column: name.into() })
                );
            }
            let is_minus = has_plus && !cell.contains(['.', '?']);
            if self.missing[column].is_none() && is_doubtful_mark(cell) && !is_minus {
                let problem = DataProblem::MaybeMissing { column: name.into(), mark: cell.into() };
                return Err(self.error(row.line, problem));
            }
        }
        Ok(column)
    }
}

/// Names each group after the first of its spellings.
fn named(groups: &Partition, spellings: &[Vec<String>]) -> Factor {
    Factor::new(groups.codes().iter().map(|&group| &spellings[group as usize][0]))
}

/// Whether `words` may be flaws among measurements, as against labels beside the `numerals`.
fn are_stray(words: &[&str], numerals: &[&str]) -> bool {
    let distinct = Partition::new(numerals).level_count();
    let has_bound = words.iter().any(|word| word.starts_with(['<', '>', '≤', '≥']));
    4 * words.len() <= numerals.len()
        || distinct >= 10
        || distinct >= 3 && (has_bound || numerals.len() < 2 * distinct)
}

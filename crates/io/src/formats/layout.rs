//! Which columns of a sheet hold IDs, abundances, and neither.

use std::borrow::Cow;
use std::collections::HashMap;

use ratiomics_dataset::text::{TaxonColumns, is_number, key, shorten};
use ratiomics_dataset::{Axis, DataProblem, excerpt};

use crate::Problem;
use crate::row::Row;
use crate::sheet::Sheet;

/// A longer column name is an ID, such as a sequence, and says nothing of the layout.
const LONGEST_KEY: usize = 60;

/// The place and the name of some columns.
pub type Columns = Vec<(usize, String)>;

/// The top of a sheet, from which its layout is decided.
pub struct Header<'a> {
    pub sheet: &'a Sheet,
    pub names: &'a [String],
    /// The [`key`] of each name.
    pub keys: Vec<String>,
    /// The first rows of values.
    pub preview: Vec<&'a Row>,
    /// The columns of the metadata.
    pub variables: &'a [String],
}

impl<'a> Header<'a> {
    pub fn new(sheet: &'a Sheet, variables: &'a [String]) -> Self {
        let key = |name: &String| if name.len() > LONGEST_KEY { String::new() } else { key(name) };
        let keys = sheet.header.iter().map(key).collect();
        Self { sheet, names: &sheet.header, keys, preview: sheet.preview(), variables }
    }

    pub fn starts_with(&self, keys: &[&str]) -> bool {
        self.keys.get(..keys.len()).is_some_and(|own| own == keys)
    }

    pub fn find(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|own| own == key)
    }

    pub fn columns_from(&self, start: usize) -> Columns {
        self.names.iter().cloned().enumerate().skip(start).collect()
    }

    /// The first cells of a column.
    pub fn cells(&self, place: usize) -> impl Iterator<Item = &str> + Clone {
        self.preview.iter().map(move |row| row.cell(place))
    }

    /// Whether a column starts with text, and has more of it than a slip would explain.
    pub fn is_text(&self, place: usize) -> bool {
        let is_text = self.cells(place).map(|cell| !is_number(cell));
        is_text.clone().next() == Some(true)
            && 2 * is_text.filter(|&is_text| is_text).count() >= self.preview.len()
    }

    /// The one column of a file on a single sample, which is named after the file.
    pub fn single_sample(&self, place: usize) -> Columns {
        vec![(
            place,
            self.sheet.rows.path.file_prefix().unwrap_or_default().to_string_lossy().into(),
        )]
    }
}

/// What identifies a row.
pub enum Ids {
    Column(usize),
    /// The lineage in these columns, from the widest rank.
    Lineage(Vec<usize>),
    /// The name in the first of these columns, which run from the finest rank.
    Taxon(Vec<usize>),
}

impl Ids {
    pub fn of<'a>(&self, row: &'a Row) -> Cow<'a, str> {
        match self {
            Self::Column(place) => row.cell(*place).into(),
            Self::Lineage(places) => {
                let steps = Vec::from_iter(places.iter().map(|&place| row.cell(place)));
                steps.join(";").trim_end_matches(';').to_owned().into()
            }
            Self::Taxon(places) => {
                match places.iter().position(|&place| !row.cell(place).is_empty()) {
                    Some(0) => row.cell(places[0]).into(),
                    Some(wider) => format!("unclassified {}", row.cell(places[wider])).into(),
                    None => "unassigned".into(),
                }
            }
        }
    }
}

pub struct Layout {
    pub ids: Ids,
    /// The place and the ID of each column of abundances.
    pub values: Columns,
    pub taxa: TaxonColumns,
    pub samples_in: Option<Axis>,
    /// mothur's column of clustering levels, each of which is a table of its own.
    pub label: Option<usize>,
    pub rows_may_be_short: bool,
    pub empty_is_zero: bool,
    pub is_metaphlan: bool,
    /// Whether the header could as well be a row of counts.
    pub is_doubtful: bool,
}

impl Layout {
    /// With the samples in columns.
    pub fn new(id: usize, values: Columns) -> Self {
        Self {
            ids: Ids::Column(id),
            values,
            taxa: TaxonColumns::default(),
            samples_in: Some(Axis::Columns),
            label: None,
            rows_may_be_short: false,
            empty_is_zero: false,
            is_metaphlan: false,
            is_doubtful: false,
        }
    }

    /// Takes the columns of lineages and symbols out of the values, and leaves out those that pass `is_other`.
    pub fn without_descriptions(
        mut self,
        header: &Header,
        is_other: impl Fn(usize) -> bool,
        notes: &mut Vec<String>,
    ) -> Self {
        let mut left_out = Vec::new();
        self.values.retain(|&(place, ref name)| {
            let is_taxon = header.is_text(place) && self.taxa.offer(place, name);
            let is_other = !is_taxon && is_other(place);
            left_out.extend(is_other.then(|| name.clone()));
            !is_taxon && !is_other
        });
        if !left_out.is_empty() {
            notes.push(format!("left out the descriptive columns {}", excerpt(left_out, 10)));
        }
        self
    }

    /// Checks that there are columns of abundances, each with an ID of its own.
    pub fn check(&self) -> Result<(), Problem> {
        let mut seen = HashMap::new();
        for (place, id) in &self.values {
            let second = place + 1;
            if id.is_empty() {
                return Err(DataProblem::MissingId(format!("column {second}")).into());
            }
            if let Some(first) = seen.insert(id, second) {
                return Err(Problem::DuplicateColumn { id: shorten(id), first, second });
            }
        }
        if self.values.is_empty() { Err(DataProblem::NoAbundances.into()) } else { Ok(()) }
    }
}

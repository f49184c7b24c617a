//! Which columns of a sheet hold IDs, abundances, and neither.

use crate::error::shorten;
use crate::number::Numbers;
use crate::taxonomy::TaxonColumns;
use crate::text::Row;
use crate::{Axis, Problem, excerpt};

/// Columns that describe a feature, even where they hold numbers.
const DESCRIPTIONS: [&str; 12] = [
    "ncbitaxid",
    "cladetaxid",
    "taxid",
    "taxonomyid",
    "taxonomylvl",
    "additionalspecies",
    "confidence",
    "length",
    "genelength",
    "entrezid",
    "geneid",
    "transcriptid",
];
/// Columns that do so where they hold text.
const TEXTS: [&str; 12] = [
    "sequence",
    "description",
    "name",
    "biotype",
    "genebiotype",
    "genetype",
    "chr",
    "strand",
    "notes",
    "remarks",
    "comment",
    "comments",
];
/// What a column of IDs is called.
const IDS: [&str; 14] = [
    "id",
    "otu",
    "otuid",
    "asv",
    "asvid",
    "feature",
    "featureid",
    "gene",
    "geneid",
    "name",
    "cladename",
    "sample",
    "sampleid",
    "samplename",
];
/// The shortest column name that is taken for a DNA sequence.
const SHORTEST_SEQUENCE: usize = 40;

/// The place and the name of some columns.
type Columns = Vec<(usize, String)>;

pub struct Layout {
    pub id: usize,
    /// mothur's column of clustering levels, each of which is a table of its own.
    pub label: Option<usize>,
    /// The place and the ID of each column of abundances.
    pub values: Columns,
    pub taxa: TaxonColumns,
    pub samples_in: Option<Axis>,
}

impl Layout {
    /// Takes the header, the first row below it, and the name of the file without its extension.
    pub fn new(
        header: &[String],
        first: &Row,
        stem: &str,
        notes: &mut Vec<String>,
    ) -> Result<Self, Problem> {
        let keys = Vec::from_iter(
            header.iter().map(|name| name.to_lowercase().replace([' ', '_', '.', '-', '#'], "")),
        );
        let keys = Vec::from_iter(keys.iter().map(String::as_str));
        let from = |start: usize| Vec::from_iter(header.iter().cloned().enumerate().skip(start));
        let (id, others) = find_ids(&keys, first, from(0))?;
        let plain = Self {
            id,
            label: None,
            values: others,
            taxa: TaxonColumns::default(),
            samples_in: Some(Axis::Columns),
        };
        let is_sequence = |(_, name): &(usize, String)| {
            name.len() >= SHORTEST_SEQUENCE
                && name.bytes().all(|base| b"ACGTNacgtn".contains(&base))
        };
        let reads = bracken_reads(&keys, &plain.values);

        let layout = match keys[..] {
            ["label", "group", count, ..] if count.starts_with("num") => Self {
                id: 1,
                label: Some(0),
                values: from(3),
                samples_in: Some(Axis::Rows),
                ..plain
            },
            ["geneid", "chr", "start", "end", "strand", "length", ..] => {
                Self { values: from(6), ..plain }.without_descriptions(&keys, first, notes)
            }
            // Bracken's report on one sample.
            ["name", "taxonomyid", "taxonomylvl", _, _, "newestreads", ..] => {
                Self { values: vec![(5, stem.into())], ..plain }
            }
            _ if !reads.is_empty() => Self { values: reads, ..plain },
            _ => {
                let layout = plain.without_descriptions(&keys, first, notes);
                Self {
                    samples_in: layout.values.iter().all(is_sequence).then_some(Axis::Rows),
                    ..layout
                }
            }
        };
        layout.check()?;
        Ok(layout)
    }

    fn without_descriptions(mut self, keys: &[&str], first: &Row, notes: &mut Vec<String>) -> Self {
        let is_text = |place| is_text(first.cell(place));
        let mut left_out = Vec::new();
        self.values.retain(|(place, name)| {
            let is_description = DESCRIPTIONS.contains(&keys[*place])
                || TEXTS.contains(&keys[*place]) && is_text(*place);
            left_out.extend(is_description.then(|| name.clone()));
            !(is_description || is_text(*place) && self.taxa.offer(*place, name))
        });
        if !left_out.is_empty() {
            notes.push(format!("left out the descriptive columns {}", excerpt(left_out, 10)));
        }
        self
    }

    fn check(&self) -> Result<(), Problem> {
        let mut seen = std::collections::HashMap::new();
        for (place, id) in &self.values {
            let second = place + 1;
            if id.is_empty() {
                return Err(Problem::MissingId(format!("column {second}")));
            }
            if let Some(first) = seen.insert(id, second) {
                return Err(Problem::DuplicateColumn { id: shorten(id), first, second });
            }
        }
        if self.values.is_empty() { Err(Problem::NoAbundances) } else { Ok(()) }
    }
}

fn is_text(cell: &str) -> bool {
    Numbers::new(None, b'\t').push(cell, 0).is_none()
}

/// The column of IDs, and the rest of the `columns`.
///
/// It is the first, unless that only numbers the rows, as R and pandas do, or holds abundances
/// while the last is called an ID.
fn find_ids(keys: &[&str], first: &Row, mut columns: Columns) -> Result<(usize, Columns), Problem> {
    let is_named = |place: usize| keys.get(place).is_some_and(|key| IDS.contains(key));
    let has_ids = |place| {
        is_named(place)
            || is_text(first.cell(place)) && !TaxonColumns::default().offer(place, keys[place])
    };
    if keys[0].is_empty() && ["0", "1"].contains(&first.first()) && keys.len() > 2 && has_ids(1) {
        return Ok((1, columns.split_off(2)));
    }

    let could_be_ids = ["id", "otu", "asv", "gene", "feature", "entrez", "label"]
        .iter()
        .any(|word| keys[0].contains(word));
    let last = keys.len() - 1;
    let id = match keys[0].is_empty() || could_be_ids || is_named(0) || is_text(first.first()) {
        false if is_named(last) && keys[last] != "name" => last,
        false if is_text(first.cell(last)) => {
            return Err(Problem::AmbiguousIds(shorten(&columns[0].1), shorten(&columns[last].1)));
        }
        _ => 0,
    };
    columns.remove(id);
    Ok((id, columns))
}

/// Bracken's combined reports have a column of reads and one of fractions for each sample.
fn bracken_reads(keys: &[&str], columns: &[(usize, String)]) -> Columns {
    let has_fractions = keys.iter().any(|key| key.ends_with("frac"));
    let reads = |(place, name): &(usize, String)| {
        keys[*place].strip_suffix("num").filter(|_| has_fractions)?;
        let sample = name.get(..name.len() - "num".len())?;
        Some((*place, sample.strip_suffix(['_', ' ', '.']).unwrap_or(sample).into()))
    };
    columns.iter().filter_map(reads).collect()
}

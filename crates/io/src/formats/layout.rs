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
const TEXTS: [&str; 8] =
    ["sequence", "description", "name", "biotype", "genebiotype", "genetype", "chr", "strand"];
/// The shortest column name that is taken for a DNA sequence.
const SHORTEST_SEQUENCE: usize = 40;

pub struct Layout {
    pub id: usize,
    /// mothur's column of clustering levels, each of which is a table of its own.
    pub label: Option<usize>,
    /// The place and the ID of each column of abundances.
    pub values: Vec<(usize, String)>,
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
        let plain = Self {
            id: 0,
            label: None,
            values: from(1),
            taxa: TaxonColumns::default(),
            samples_in: Some(Axis::Columns),
        };
        let is_sequence = |name: &String| {
            name.len() >= SHORTEST_SEQUENCE && name.bytes().all(|base| b"ACGTN".contains(&base))
        };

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
            // Bracken's report on one sample, and its reports combined.
            ["name", "taxonomyid", "taxonomylvl", _, _, "newestreads", ..] => {
                Self { values: vec![(5, stem.into())], ..plain }
            }
            ["name", "taxonomyid", "taxonomylvl", ..]
                if header.iter().any(|name| name.ends_with("_num")) =>
            {
                let reads = from(3)
                    .into_iter()
                    .filter_map(|(place, name)| Some((place, name.strip_suffix("_num")?.into())));
                Self { values: reads.collect(), ..plain }
            }
            _ if header[1..].iter().all(is_sequence) => {
                Self { samples_in: Some(Axis::Rows), ..plain }
            }
            _ => Self { samples_in: None, ..plain }.without_descriptions(&keys, first, notes),
        };
        layout.check()?;
        Ok(layout)
    }

    fn without_descriptions(mut self, keys: &[&str], first: &Row, notes: &mut Vec<String>) -> Self {
        let is_text = |place| Numbers::new(None, b'\t').push(first.cell(place), 0).is_none();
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

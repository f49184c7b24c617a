//! The layout of a table that no known tool wrote.

use ratiomics_dataset::text::{
    TaxonColumns, is_number, may_name_ids, names_ids, only_count, shorten,
};
use ratiomics_dataset::{Axis, Rank};

use super::layout::{Header, Ids, Layout};
use crate::Problem;

/// Columns that describe a feature, even where they hold numbers.
const DESCRIPTIONS: [&str; 22] = [
    "ncbitaxid",
    "cladetaxid",
    "taxid",
    "taxonomyid",
    "taxonomylvl",
    "additionalspecies",
    "confidence",
    "length",
    "genelength",
    "effectivelength",
    "entrezid",
    "entrezgeneid",
    "geneid",
    "transcriptid",
    "chr",
    "chrom",
    "chromosome",
    "seqnames",
    "strand",
    "pident",
    "evalue",
    "bitscore",
];
/// Columns that do so where they hold text.
const TEXTS: [&str; 11] = [
    "sequence",
    "description",
    "name",
    "product",
    "biotype",
    "genebiotype",
    "genetype",
    "notes",
    "remarks",
    "comment",
    "comments",
];
/// Columns that do so beside one of [`LOCATIONS`]. Without it, they may be the samples of a time course.
const COORDINATES: [&str; 6] = ["start", "end", "stop", "width", "startposition", "endposition"];
const LOCATIONS: [&str; 5] = ["chr", "chrom", "chromosome", "seqnames", "strand"];
/// The shortest column name that is taken for a DNA sequence.
const SHORTEST_SEQUENCE: usize = 40;

pub fn layout(header: &Header, notes: &mut Vec<String>) -> Result<Layout, Problem> {
    let start = usize::from(has_row_numbers(header));
    let mut layout = Layout::new(start, header.columns_from(start));
    layout.ids = find_ids(header, start)?;
    if let Ids::Column(id) = layout.ids {
        layout.values.remove(id - start);
    }
    let mut layout =
        layout.without_descriptions(header, |place| is_description(header, place), notes);

    // DADA2 has its samples in rows, and sequences as the IDs of its features.
    let is_sequence = |name: &str| {
        name.len() >= SHORTEST_SEQUENCE && name.bytes().all(|base| b"ACGTNacgtn".contains(&base))
    };
    let names = || layout.values.iter().map(|(_, name)| name.as_str());
    layout.samples_in = names().all(is_sequence).then_some(Axis::Rows);
    let corner = &header.names[0];
    layout.is_doubtful = layout.values.len() + 1 == header.names.len()
        && !(corner.is_empty() || corner.starts_with('#') || may_name_ids(corner))
        && names().all(is_number);
    Ok(layout)
}

/// Whether a column of a usual name describes the features, or repeats labels of the metadata.
pub fn is_description(header: &Header, place: usize) -> bool {
    let (key, name) = (header.keys[place].as_str(), &header.names[place]);
    let is_variable =
        || !name.is_empty() && header.variables.iter().any(|own| own.eq_ignore_ascii_case(name));
    DESCRIPTIONS.contains(&key)
        || COORDINATES.contains(&key) && LOCATIONS.iter().any(|key| header.find(key).is_some())
        || (TEXTS.contains(&key) || is_variable()) && header.is_text(place)
}

/// Whether the first column only numbers the rows, as R and pandas do, and the IDs follow it.
fn has_row_numbers(header: &Header) -> bool {
    let [first, second, _, ..] = header.names else { return false };
    let is_label = header.is_text(1) && !TaxonColumns::default().offer(1, second);
    let counts = only_count(header.cells(0));
    match first.is_empty() {
        // Rows that were filtered or sorted keep their old numbers.
        true if names_ids(second) => header.cells(0).all(|cell| cell.parse::<u64>().is_ok()),
        true => counts && (is_label || rank_columns(header, 1).len() > 1),
        false => counts && !names_ids(first) && names_ids(second) && is_label,
    }
}

/// The column at `start`, unless that holds abundances or is one of several ranks.
fn find_ids(header: &Header, start: usize) -> Result<Ids, Problem> {
    let (names, last) = (header.names, header.names.len() - 1);
    let is_named = |&place: &usize| names_ids(&names[place]) && header.keys[place] != "name";
    let mut ranks = rank_columns(header, start);
    if ranks.len() > 1 {
        let finest_is_first = ranks.iter().all(|(rank, _)| *rank <= ranks[0].0);
        ranks.sort_by_key(|&(rank, _)| rank);
        let places = ranks.into_iter().map(|(_, place)| place);
        return Ok(match (start..=last).find(|place| is_named(place) && header.is_text(*place)) {
            Some(id) => Ids::Column(id),
            None if finest_is_first => Ids::Taxon(places.rev().collect()),
            None => Ids::Lineage(places.collect()),
        });
    }
    if start > 0 || names[0].is_empty() || may_name_ids(&names[0]) || header.is_text(0) {
        return Ok(Ids::Column(start));
    }
    match (1..=last).find(|place| is_named(place) && (*place == last || header.is_text(*place))) {
        Some(id) => Ok(Ids::Column(id)),
        None if header.is_text(last) => {
            Err(Problem::AmbiguousIds(shorten(&names[0]), shorten(&names[last])))
        }
        None => Ok(Ids::Column(0)),
    }
}

/// The run of columns from `start` that are called after ranks.
fn rank_columns(header: &Header, start: usize) -> Vec<(Rank, usize)> {
    let rank = |place: usize| {
        Some((Rank::called(&header.keys[place]).filter(|_| header.is_text(place))?, place))
    };
    (start..header.keys.len()).map_while(rank).collect()
}

//! Rows and columns that are neither features nor samples: totals, counters of unassigned reads, and
//! metadata. All take a table with its samples in rows.

use std::collections::{HashMap, HashSet};

use ratiomics_core::Partition;

use crate::ids::key;
use crate::lineage::is_marked;
use crate::number::Numbers;
use crate::raw::RawTable;
use crate::{Axis, DataProblem, Metadata};

/// The counters of HTSeq, STAR, HUMAnN, MetaPhlAn and Emu.
const COUNTERS: [&str; 17] = [
    "no_feature",
    "ambiguous",
    "too_low_aQual",
    "not_aligned",
    "alignment_not_unique",
    "N_unmapped",
    "N_multimapping",
    "N_noFeature",
    "N_ambiguous",
    "UNMAPPED",
    "READS_UNMAPPED",
    "UNINTEGRATED",
    "UNGROUPED",
    "UNCLASSIFIED",
    "UNKNOWN",
    "mapped_unclassified",
    "mapped_filtered",
];
/// What people call a row or column that sums up or averages the others.
const SUMMARIES: [&str; 17] = [
    "total",
    "totals",
    "sum",
    "sums",
    "subtotal",
    "grandtotal",
    "totalreads",
    "totalcount",
    "totalcounts",
    "totalabundance",
    "rowsum",
    "rowsums",
    "colsum",
    "colsums",
    "librarysize",
    "mean",
    "average",
];
/// Words that suggest a total, which its values must then confirm.
const TOTAL_WORDS: [&str; 7] = ["total", "totals", "totale", "sum", "summe", "gesamt", "all"];
/// No total has a longer name. Sequences and lineages do.
const LONGEST_NAME: usize = 60;

pub(crate) fn leave_out(
    table: &mut RawTable,
    metadata: Option<&Metadata>,
    notes: &mut Vec<String>,
) -> Result<(), DataProblem> {
    if let Some(metadata) = metadata {
        let marks = find_metadata(table, metadata)?;
        table.leave_out(Axis::Columns, &marks, "what repeats a column of the metadata", notes);
    }
    let listed = HashSet::<_>::from_iter(metadata.into_iter().flat_map(Metadata::samples));
    for axis in [Axis::Rows, Axis::Columns] {
        let is_total = |(place, id): (usize, &String)| {
            id.len() <= LONGEST_NAME
                && !listed.contains(id.as_str())
                && is_total(table, axis, place)
        };
        let marks = Vec::from_iter(table.ids(axis).iter().enumerate().map(is_total));
        table.leave_out(axis, &marks, "what summarises the rest of the table", notes);
    }
    let marks = find_counters(table);
    table.leave_out(Axis::Columns, &marks, "the counters of unassigned reads", notes);
    if table.columns.is_empty() { Err(DataProblem::NoAbundances) } else { Ok(()) }
}

fn is_total(table: &RawTable, axis: Axis, place: usize) -> bool {
    let id = &table.ids(axis)[place];
    let mut words = id.split(|c: char| !c.is_alphanumeric());
    let is_suggested =
        words.any(|word| TOTAL_WORDS.iter().any(|total| word.eq_ignore_ascii_case(total)));
    // A pivot table calls its subtotals "Firmicutes Total".
    let is_subtotal = axis == Axis::Columns && id.ends_with(" Total");
    let is_named = !id.contains(|c: char| c.is_ascii_digit()) && SUMMARIES.contains(&&*key(id));
    is_named
        || is_subtotal
        || is_suggested && covers_the_rest(table, axis, place, axis == Axis::Columns)
}

/// Whether a row or column is the sum of the others. It `may_exceed` that if some have been removed since.
fn covers_the_rest(table: &RawTable, axis: Axis, place: usize, may_exceed: bool) -> bool {
    // For each line across, the sum of the rest and its own value.
    let mut sums = vec![[0.0; 2]; table.rows.len().max(table.columns.len())];
    table.values.for_each(|row, column, value| {
        let (along, across) = if axis == Axis::Rows { (row, column) } else { (column, row) };
        sums[across][usize::from(along == place)] += value;
    });
    // Wide enough for percentages that were rounded when saved.
    let fits =
        |&[rest, own]: &[f64; 2]| (rest - own).abs() <= 0.01 * own || may_exceed && own > rest;
    table.ids(axis).len() > 2 && sums.iter().all(fits)
}

fn find_counters(table: &RawTable) -> Vec<bool> {
    let mut lineages = table.columns.iter().filter(|id| is_marked(id)).peekable();
    let has_lineages = lineages.peek().is_some();
    let is_profile = table.is_metaphlan || lineages.any(|id| id.contains('|'));
    let is_counter = |id: &String| {
        // HUMAnN stratifies its counters, and R puts an X before HTSeq's underscores.
        let name = id.split('|').next().unwrap_or_default();
        let name = name.strip_prefix("X__").or(name.strip_prefix("__")).unwrap_or(name);
        let is_any = |names: &[&str]| names.iter().any(|name| id.eq_ignore_ascii_case(name));
        COUNTERS.contains(&name)
            || is_profile && is_any(&["unclassified", "unknown"])
            // Among QIIME's lineages, Unassigned is a taxon like any other.
            || (is_profile || !has_lineages) && is_any(&["unassigned", "unmapped"])
    };
    table.columns.iter().map(is_counter).collect()
}

/// The features that have the name of a metadata column, and its values or codes for its labels. The
/// name alone is not enough: a column may tell whether the gene of that name is mutated.
fn find_metadata(table: &RawTable, metadata: &Metadata) -> Result<Vec<bool>, DataProblem> {
    let names = metadata.columns().iter().map(|name| key(name)).zip(0..);
    let columns = HashMap::<_, usize>::from_iter(names.filter(|(name, _)| !name.is_empty()));
    let longest = metadata.columns().iter().map(String::len).max().unwrap_or(0);
    let namesake = |(feature, id): (usize, &String)| {
        Some((feature, *(id.len() <= longest + 2).then(|| columns.get(&key(id)))??))
    };
    let (features, columns): (Vec<_>, Vec<_>) =
        table.columns.iter().enumerate().filter_map(namesake).unzip();

    let (values, mut marks) = (table.values.columns(&features)?, vec![false; table.columns.len()]);
    for ((feature, column), values) in features.into_iter().zip(columns).zip(values.rows()) {
        let cells = metadata.samples().zip(metadata.cells(column)).enumerate();
        let cells = HashMap::<_, _>::from_iter(
            cells.filter(|(row, _)| !metadata.is_missing(*row, column)).map(|(_, pair)| pair),
        );
        let pairs = table
            .rows
            .iter()
            .zip(values)
            .filter_map(|(id, &value)| Some((*cells.get(&**id)?, value)));
        marks[feature] = is_copy(&Vec::from_iter(pairs));
    }
    Ok(marks)
}

fn is_copy(pairs: &[(&str, f64)]) -> bool {
    let is_equal = |&(cell, value): &(&str, f64)| {
        Numbers::new(None, b'\t')
            .push(cell, 0)
            .is_some_and(|number| (number - value).abs() <= 1e-3 * value)
    };
    let labels = Partition::new(pairs.iter().map(|(cell, _)| cell));
    let codes = Partition::new(pairs.iter().map(|(_, value)| value.to_bits()));
    let is_recoded = labels == codes && (2..=pairs.len() / 2).contains(&labels.level_count());
    !pairs.is_empty() && pairs.iter().all(is_equal) || is_recoded
}

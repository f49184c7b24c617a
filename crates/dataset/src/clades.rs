//! Tables that list the same reads in several rows: clades with the clades below them, and functions
//! with their strata. All take a table with its samples in rows.

use std::collections::HashMap;

use ratiomics_core::Matrix;

use crate::lineage::{is_marked, steps};
use crate::raw::RawTable;
use crate::values::Values;
use crate::{Axis, DataProblem, Rank};

/// What rounding may add to a sum of relative abundances, as a proportion of the sample's largest.
const ROUNDING: f64 = 5e-4;

/// Leaves each read in one feature. Where a table has no `wanted` rank, the nearest wider one stays.
pub(crate) fn count_once(
    table: &mut RawTable,
    wanted: Option<Rank>,
    notes: &mut Vec<String>,
) -> Result<(), DataProblem> {
    let parents = find_parents(&table.columns);
    if parents.iter().all(Option::is_none) {
        return Ok(());
    }
    if is_stratified(&table.columns) {
        let is_stratum = Vec::from_iter(parents.iter().map(Option::is_some));
        table.leave_out(Axis::Columns, &is_stratum, "the strata of each function's total", notes);
        return Ok(());
    }

    let ranks = Vec::from_iter(table.columns.iter().map(|id| steps(id).last()?.rank()));
    let holds_counts = table.values.totals().holds_counts;
    let balance = Balance::new(&table.values, &parents, holds_counts)?;
    if !table.is_metaphlan && !balance.is_nested(&table.columns, &parents) {
        notes.push("some lineages lie within others, but their values do not add up as nested clades do, so all were kept".into());
        return Ok(());
    }
    let finest = ranks
        .iter()
        .flatten()
        .copied()
        .filter(|&rank| wanted.is_none_or(|wanted| rank <= wanted))
        .max();
    // MetaPhlAn's profiles have lost their header once they are converted or edited.
    let is_profile =
        table.is_metaphlan || !holds_counts && table.columns.iter().any(|id| id.contains("|s__"));
    match finest {
        Some(rank) if is_profile => keep_rank(table, &ranks, &parents, rank, notes),
        _ => keep_own_reads(table, &ranks, &parents, balance, notes)?,
    }
    Ok(())
}

/// For each ID, the longest other ID that it continues by whole steps.
fn find_parents(ids: &[String]) -> Vec<Option<usize>> {
    let trimmed = || ids.iter().map(|id| id.trim_end_matches([';', '|', ' ']));
    if !trimmed().any(|id| id.contains([';', '|'])) {
        return Vec::new();
    }
    let places = HashMap::<_, _>::from_iter(trimmed().zip(0..));
    let parent = |id: &str| {
        id.rmatch_indices([';', '|']).find_map(|(end, _)| places.get(id[..end].trim_end()).copied())
    };
    trimmed().map(parent).collect()
}

/// HUMAnN follows each function with what each taxon adds to it, as in `PWY-1|g__Blautia.s__Blautia_obeum`.
fn is_stratified(ids: &[String]) -> bool {
    let mut strata = ids.iter().filter_map(|id| id.split_once('|')).peekable();
    strata.peek().is_some()
        && strata.all(|(function, taxon)| {
            !is_marked(function)
                && !taxon.contains('|')
                && (taxon == "unclassified" || is_marked(taxon))
        })
}

/// The clades that have others below them, set against those.
struct Balance {
    clades: Vec<usize>,
    /// With a row for each of those clades and a column for each sample.
    own: Matrix,
    below: Matrix,
    /// For each sample, the difference that rounding can explain.
    slack: Vec<f64>,
}

impl Balance {
    fn new(
        values: &Values,
        parents: &[Option<usize>],
        holds_counts: bool,
    ) -> Result<Self, DataProblem> {
        let mut clades = Vec::from_iter(parents.iter().flatten().copied());
        clades.sort_unstable();
        clades.dedup();
        let rows =
            Vec::from_iter(parents.iter().map(|parent| clades.binary_search(&(*parent)?).ok()));
        let own = values.columns(&clades)?;
        let (mut below, mut slack) = (own.clone().map(|_| 0.0), vec![0.0_f64; values.shape().0]);
        values.for_each(|sample, feature, value| {
            rows[feature].inspect(|&row| below[(row, sample)] += value);
            slack[sample] = slack[sample].max(if holds_counts { 0.0 } else { ROUNDING * value });
        });
        Ok(Self { clades, own, below, slack })
    }

    /// Whether each clade includes those below it. A table that is only grouped by lineage has in a
    /// wide clade just the reads that were classified no further, which can be fewer or more.
    fn is_nested(&self, ids: &[String], parents: &[Option<usize>]) -> bool {
        let (mut compared, mut equal, mut smaller) = (0, 0, 0);
        for (own, below) in self.own.rows().zip(self.below.rows()) {
            for ((own, below), &slack) in own.iter().zip(below).zip(&self.slack) {
                if *below > 2.0 * slack {
                    compared += 1;
                    equal += usize::from((own - below).abs() <= slack);
                    smaller += usize::from(own + slack < *below);
                }
            }
        }
        let lineages = ids.iter().filter(|id| steps(id).nth(1).is_some()).count();
        let lists_ancestors = 2 * parents.iter().flatten().count() > lineages;
        smaller == 0 && lists_ancestors || 2 * equal > compared
    }
}

/// MetaPhlAn's rule. Where a domain and its kingdoms have one rank, the domain stays.
fn keep_rank(
    table: &mut RawTable,
    ranks: &[Option<Rank>],
    parents: &[Option<usize>],
    rank: Rank,
    notes: &mut Vec<String>,
) {
    let has_rank = |clade: usize| ranks[clade] == Some(rank);
    table.retain(Axis::Columns, |clade| has_rank(clade) && !parents[clade].is_some_and(has_rank));
    let (kept, left_out) = (table.columns.len(), ranks.len() - table.columns.len());
    notes.push(format!(
        "kept the {kept} clades of rank {}, and left out {left_out} of other ranks",
        rank.name()
    ));
}

/// Keeps the finest clades down to the species, and of each wider one the reads that are in none below it.
fn keep_own_reads(
    table: &mut RawTable,
    ranks: &[Option<Rank>],
    parents: &[Option<usize>],
    Balance { clades, own, below, slack }: Balance,
    notes: &mut Vec<String>,
) -> Result<(), DataProblem> {
    let is_species = |clade: usize| ranks[clade] == Some(Rank::Species);
    let is_strain = |clade: usize| {
        std::iter::successors(parents[clade], |&above| parents[above]).any(is_species)
    };
    let mut is_kept = Vec::from_iter((0..ranks.len()).map(|clade| !is_strain(clade)));
    let mut values =
        std::mem::replace(&mut table.values, Values::sparse((0, 0), [])?).into_dense()?;
    let mut remainders = 0;
    for (row, &clade) in clades.iter().enumerate() {
        if is_species(clade) || is_strain(clade) {
            continue;
        }
        for (sample, &slack) in slack.iter().enumerate() {
            let remainder = own[(row, sample)] - below[(row, sample)];
            values[(sample, clade)] = if remainder > slack { remainder } else { 0.0 };
        }
        is_kept[clade] = values.column(clade).any(|value| value > 0.0);
        remainders += usize::from(is_kept[clade]);
    }
    table.values = Values::Dense(values);
    table.retain(Axis::Columns, |clade| is_kept[clade]);
    let rest = match remainders {
        0 => String::new(),
        count => format!(", and of {count} wider ones the reads that were classified no further"),
    };
    let finest = table.columns.len() - remainders;
    notes.push(format!(
        "the table lists clades with those below them, so kept the {finest} finest{rest}"
    ));
    Ok(())
}

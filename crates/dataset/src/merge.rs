//! The tables of several runs or cohorts as one.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use ratiomics_core::{Factor, Variable};
use ratiomics_transform::MOST_PERCENT;

use crate::axes::Axes;
use crate::raw::RawTable;
use crate::values::Values;
use crate::{Axis, DataProblem, DatasetError, DatasetOptions, Metadata, excerpt};

/// Merges the files of metadata, each by the column of IDs that one of the `tables` has too.
pub(crate) fn metadata(
    parts: Vec<Metadata>,
    tables: &[RawTable],
    options: &DatasetOptions,
    notes: &mut Vec<String>,
) -> Result<Metadata, DatasetError> {
    let sides = Vec::from_iter(tables.iter().map(|table| Axes::new(table, options.samples_in)));
    let identify = |part: Metadata| {
        let chosen = options.id_column.as_deref().filter(|name| part.column(name).is_ok());
        let mut first_error = None;
        for axes in &sides {
            let (mut own, mut own_notes) = (part.clone(), Vec::new());
            match axes.identify(&mut own, chosen, &mut own_notes) {
                Ok(_) if own.samples().any(|id| axes.has(id)) => {
                    notes.append(&mut own_notes);
                    return Ok(own);
                }
                other => first_error = first_error.or(other.err()),
            }
        }
        let [columns, rows] = [&tables[0].columns, &tables[0].rows].map(|ids| excerpt(ids, 3));
        Err(first_error.unwrap_or(part.error(
            0,
            DataProblem::NoSharedIds { metadata: excerpt(part.samples(), 3), columns, rows },
        )))
    };
    let with_codes = |part: Metadata| {
        part.with_options(&DatasetOptions {
            missing: options.missing.clone(),
            ..Default::default()
        })
    };
    let parts = parts.into_iter().map(with_codes).collect::<Result<Vec<_>, _>>()?;
    Metadata::merged(&parts.into_iter().map(identify).collect::<Result<Vec<_>, _>>()?)
}

/// Puts tables with their samples in rows below one another. A feature that one lacks has no reads there.
pub(crate) fn stack(tables: &[RawTable], has_taxonomy: bool) -> Result<RawTable, DatasetError> {
    let features = Factor::new(tables.iter().flat_map(|table| &table.columns));
    let samples = Vec::from_iter(tables.iter().flat_map(|table| table.rows.clone()));
    let (mut entries, mut places, mut first_row) = (Vec::new(), features.partition().codes(), 0);
    for (index, table) in tables.iter().enumerate() {
        let check = |other| check_together(table, other, has_taxonomy);
        tables[..index]
            .iter()
            .try_for_each(check)
            .map_err(|problem| DatasetError::at(&table.origin, 0, problem))?;
        table.values.for_each(|row, column, value| {
            entries.extend((value != 0.0).then_some((
                (first_row + row) as u64,
                u64::from(places[column]),
                value,
            )));
        });
        (places, first_row) = (&places[table.columns.len()..], first_row + table.rows.len());
    }
    let (origin, shape) = ("the merged table", (samples.len(), features.levels().len()));
    let stacked = Values::sparse(shape, entries).and_then(|values| {
        RawTable::new(samples, features.levels().to_vec(), values, Some(Axis::Rows))
    });
    let mut stacked = stacked.map_err(|problem| DatasetError::at(origin, 0, problem))?;
    for table in tables.iter().rev() {
        stacked.taxonomy.extend(&table.taxonomy);
        stacked.is_metaphlan |= table.is_metaphlan;
    }
    Ok(RawTable { origin: origin.into(), ..stacked })
}

fn check_together(
    table: &RawTable,
    other: &RawTable,
    has_taxonomy: bool,
) -> Result<(), DataProblem> {
    let refuse =
        |reason: String| Err(DataProblem::Unmergeable { other: other.origin.clone(), reason });
    let shared = |axis| {
        let others: HashSet<_> = other.ids(axis).iter().collect();
        Vec::from_iter(table.ids(axis).iter().filter(|id| others.contains(id)))
    };
    let (samples, features) = (shared(Axis::Rows), shared(Axis::Columns));
    if !samples.is_empty() {
        return refuse(format!(
            "both have samples {}; rename them in one, or if they are the same samples, add their counts up",
            excerpt(samples, 3)
        ));
    }
    if features.is_empty() {
        let [own, others] = [table, other].map(|table| excerpt(&table.columns, 3));
        return refuse(format!(
            "they share no feature. One has {own}, and the other {others}; give the features the same IDs in both"
        ));
    }
    let is_profile = |table: &RawTable| {
        let totals = table.values.totals();
        !totals.holds_counts && totals.depths.iter().all(|&total| total <= MOST_PERCENT)
    };
    if is_profile(table) != is_profile(other) {
        return refuse(
            "one holds counts, and the other relative abundances; give both in the same form"
                .into(),
        );
    }
    // Each run may have numbered its own OTUs.
    let names =
        features.iter().filter_map(|id| table.taxonomy.name(id).zip(other.taxonomy.name(id)));
    if !has_taxonomy
        && 2 * names.clone().filter(|(one, other)| one != other).count() > names.count()
    {
        return refuse("most feature IDs that they share stand for other taxa in each; name the features by sequence or taxon, or if they are the same, give one taxonomy for both".into());
    }
    Ok(())
}

/// Adds the column that names each sample's table.
pub(crate) fn with_sources(
    metadata: Metadata,
    tables: &[RawTable],
    notes: &mut Vec<String>,
) -> Result<Metadata, DatasetError> {
    let stem =
        |table: &RawTable| Some(Path::new(&table.origin).file_prefix()?.to_str()?.to_owned());
    let whole = |table: &RawTable| Some(table.origin.clone());
    let are_distinct = |names: &Vec<String>| Factor::new(names).levels().len() == tables.len();
    let names = [stem, whole]
        .into_iter()
        .filter_map(|name| tables.iter().map(name).collect())
        .find(are_distinct);
    let names = names
        .unwrap_or_else(|| (1..=tables.len()).map(|number| format!("table {number}")).collect());

    let source_of: HashMap<_, _> = tables
        .iter()
        .zip(&names)
        .flat_map(|(table, name)| table.rows.iter().map(move |id| (&**id, &**name)))
        .collect();
    let sources = Variable::Categorical(Factor::new(
        metadata.samples().map(|id| source_of.get(id).copied().unwrap_or("")),
    ));
    let column = if metadata.column("source").is_ok() { "source_table" } else { "source" };
    notes.push(format!("merged {} tables; column {column:?} names each sample's, and should be among the strata unless it is what is tested", tables.len()));
    metadata.with_variable(column, &sources)
}

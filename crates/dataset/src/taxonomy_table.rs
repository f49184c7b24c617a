//! A taxonomy that is given apart from the table.

use std::collections::HashSet;

use crate::ids::check_rows;
use crate::record::Record;
use crate::taxonomy::TaxonColumns;
use crate::{DataProblem, DatasetError, Taxonomy, excerpt};

/// The lineages or gene symbols of features, one in each row. It may list more than a study has.
#[derive(Clone, Debug)]
pub struct TaxonomyTable {
    /// What errors call it.
    pub origin: String,
    /// The rows.
    pub rows: Vec<Record>,
    /// The column of the feature IDs.
    pub id_column: usize,
    /// The columns that describe them.
    pub columns: TaxonColumns,
}

impl TaxonomyTable {
    /// Takes each feature's ID and lineage, such as `k__Bacteria; p__Firmicutes`.
    pub fn of_lineages(
        lineages: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Self {
        let rows =
            lineages.into_iter().map(|(id, text)| Record::new(0, [id.as_ref(), text.as_ref()]));
        let mut columns = TaxonColumns::default();
        columns.lineage = Some(1);
        Self { origin: "the taxonomy".into(), rows: rows.collect(), id_column: 0, columns }
    }

    /// What it says of `features`.
    pub(crate) fn of(
        &self,
        features: &[String],
        notes: &mut Vec<String>,
    ) -> Result<Taxonomy, DatasetError> {
        let wanted = HashSet::<_>::from_iter(features.iter().map(String::as_str));
        let rows = self.rows.iter().map(|row| (row.cell(self.id_column), row));
        let found = Vec::from_iter(rows.clone().filter(|(id, _)| wanted.contains(id)));
        check_rows(found.iter().map(|(id, row)| (*id, row.line)))
            .map_err(|(line, problem)| DatasetError::at(&self.origin, line, problem))?;
        if found.is_empty() {
            let (own, table) = (excerpt(rows.map(|(id, _)| id).take(3), 3), excerpt(features, 3));
            return Err(DatasetError::at(
                &self.origin,
                0,
                DataProblem::NoSharedFeatures { own, table },
            ));
        }
        if found.len() < features.len() {
            notes.push(format!(
                "the taxonomy has only {} of the {} features; the rest count as unclassified",
                found.len(),
                features.len()
            ));
        }
        let mut taxonomy = Taxonomy::default();
        for (id, row) in found {
            taxonomy.add_row(id, |column| row.cell(column), &self.columns);
        }
        Ok(taxonomy)
    }
}

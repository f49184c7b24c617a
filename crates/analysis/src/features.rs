use std::sync::Arc;

use ratiomics_dataset::Taxonomy;

use crate::Table;

/// The features of a result, with what they are called.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// Their IDs.
    pub ids: Vec<String>,
    /// Their lineages or symbols, where known.
    pub taxonomy: Arc<Taxonomy>,
}

impl Features {
    pub(crate) fn new(ids: &[String], taxonomy: &Taxonomy) -> Self {
        Self { ids: ids.to_vec(), taxonomy: Arc::new(taxonomy.clone()) }
    }

    /// The table `taxonomy`, if anything is known of them.
    pub(crate) fn table(&self) -> Option<Table<'_>> {
        let taxonomy = &*self.taxonomy;
        (!taxonomy.is_empty() && !self.ids.is_empty()).then(|| {
            Table::of("taxonomy", &self.ids)
                .text("feature", |id| id.as_str())
                .feature_name("name", taxonomy, |id| id.as_str())
                .text("lineage", |id| taxonomy.lineage(id).unwrap_or_default())
                .into()
        })
    }
}

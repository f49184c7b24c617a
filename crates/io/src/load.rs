//! From the files of a study to a [`Dataset`].

use std::path::Path;

use ratiomics_dataset::{Dataset, DatasetBuilder, Metadata, Needs, RawTable};
use ratiomics_transform::Prevalence;

use crate::error::origin;
use crate::formats::{read_distances, read_metadata, read_table, read_taxonomy, read_tree};
use crate::{Input, Inputs, ReadError, ReadOptions};

/// The files of a study, and what the analysis needs of them.
#[derive(Clone, Copy, Debug)]
pub struct Sources<'a> {
    /// The count table, a 10x folder, or [`crate::STANDARD_INPUT`].
    pub table: &'a Path,
    /// The sample metadata. By default, any that the table's own file holds.
    pub metadata: Option<&'a Path>,
    /// A tree that holds every feature.
    pub tree: Option<&'a Path>,
    /// The features' lineages or symbols. By default, any that the table's own file holds.
    pub taxonomy: Option<&'a Path>,
    /// The metadata columns that the analysis needs. Samples that lack a value in one are dropped.
    pub columns: &'a [&'a str],
    /// The analysis drops the features that are in less than this proportion of the samples. A sparse
    /// table of over [`FILTERED_ABOVE`](crate::limits::FILTERED_ABOVE) cells loses them before it is made dense.
    pub min_prevalence: Prevalence,
}

impl<'a> Sources<'a> {
    /// A table by itself.
    pub fn new(table: &'a Path) -> Self {
        Self {
            table,
            metadata: None,
            tree: None,
            taxonomy: None,
            columns: &[],
            min_prevalence: Prevalence::ANY,
        }
    }
}

/// Reads and joins the files of a study.
pub fn load(sources: &Sources, options: &ReadOptions) -> Result<Dataset, ReadError> {
    let [metadata, tree, taxonomy] =
        [sources.metadata, sources.tree, sources.taxonomy].map(|path| path.map(Input::from));
    let columns = sources.columns.iter().map(|&name| name.into()).collect();
    let needs = Needs { columns, min_prevalence: sources.min_prevalence };
    Inputs { metadata: Vec::from_iter(metadata), tree, taxonomy, ..Inputs::new(sources.table) }
        .read(needs, options)
}

impl Inputs {
    /// Reads and joins the tables, for an analysis with these `needs`.
    pub fn read(self, needs: Needs, options: &ReadOptions) -> Result<Dataset, ReadError> {
        Ok(self.builder(read_table, options)?.needs(needs).build()?)
    }

    /// [`Inputs::read`] with a matrix of distances as the table: a labelled square, or a square or
    /// lower triangle in PHYLIP's format. Each sample of the matrix is also a feature of the data set.
    pub fn read_distances(self, needs: Needs, options: &ReadOptions) -> Result<Dataset, ReadError> {
        Ok(self.builder(read_distances, options)?.needs(needs).build_distances()?)
    }

    fn builder(
        self,
        read: TableReader,
        options: &ReadOptions,
    ) -> Result<DatasetBuilder, ReadError> {
        let mut notes = Vec::new();
        let metadata =
            self.metadata.into_iter().map(|input| read_metadata(input, options, &mut notes));
        let metadata = metadata.collect::<Result<Vec<_>, _>>()?;
        let variables = Vec::from_iter(metadata.iter().flat_map(Metadata::columns).cloned());
        let mut read = |input: Input| {
            let origin = origin(&input.path);
            read(input, &variables, options, &mut notes).map(|table| RawTable { origin, ..table })
        };
        let table = read(self.table)?;
        let more_tables = self.more_tables.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let tree = self.tree.map(|input| read_tree(input, options)).transpose()?;
        let taxonomy = self.taxonomy.map(|input| read_taxonomy(input, &table, options, &mut notes));

        let builder = Dataset::builder(table).taxonomy(taxonomy.transpose()?);
        let builder = more_tables.into_iter().fold(builder, DatasetBuilder::add_table);
        let builder = metadata.into_iter().fold(builder, DatasetBuilder::add_metadata);
        let builder = builder.options(options.dataset.clone()).notes(notes);
        Ok(tree.into_iter().fold(builder, DatasetBuilder::tree))
    }
}

type TableReader =
    fn(Input, &[String], &ReadOptions, &mut Vec<String>) -> Result<RawTable, ReadError>;

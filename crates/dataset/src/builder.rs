//! From the tables of a study to a [`Dataset`], by the same steps whether they came from files or memory.

use ratiomics_core::CountTable;
use ratiomics_phylo::Tree;
use ratiomics_transform::{Prevalence, check_not_logarithms};

use crate::axes::Axes;
use crate::join::match_samples;
use crate::limits::FILTERED_ABOVE;
use crate::raw::RawTable;
use crate::tree::{RawTree, match_genome_bins};
use crate::values::Values;
use crate::{
    Axis, DataProblem, Dataset, DatasetError, DatasetOptions, Metadata, Needs, TaxonomyTable,
    Totals, clades, extras, merge,
};

impl Dataset {
    /// Joins a table and its metadata by sample ID, with the default options.
    pub fn new(table: impl Into<RawTable>, metadata: Metadata) -> Result<Self, DatasetError> {
        Self::builder(table).metadata(metadata).build()
    }

    /// Starts a data set that has more to it: a tree, a taxonomy or options.
    pub fn builder(table: impl Into<RawTable>) -> DatasetBuilder {
        DatasetBuilder {
            table: table.into(),
            more_tables: Vec::new(),
            metadata: None,
            more_metadata: Vec::new(),
            tree: None,
            taxonomy: None,
            options: DatasetOptions::default(),
            needs: Needs::default(),
            notes: Vec::new(),
        }
    }
}

/// The tables of a study, before they are joined.
#[derive(Clone, Debug)]
#[must_use]
pub struct DatasetBuilder {
    table: RawTable,
    more_tables: Vec<RawTable>,
    metadata: Option<Metadata>,
    more_metadata: Vec<Metadata>,
    tree: Option<RawTree>,
    taxonomy: Option<TaxonomyTable>,
    options: DatasetOptions,
    needs: Needs,
    notes: Vec<String>,
}

impl DatasetBuilder {
    /// The sample metadata, in place of any that came with the table.
    pub fn metadata(self, metadata: impl Into<Option<Metadata>>) -> Self {
        Self { metadata: metadata.into(), ..self }
    }

    /// The table of another run or cohort, which is merged by feature ID. The metadata then get a
    /// column `source`, which names each sample's table.
    pub fn add_table(mut self, table: impl Into<RawTable>) -> Self {
        self.more_tables.push(table.into());
        self
    }

    /// Metadata with other samples or other columns, which are merged by sample ID.
    pub fn add_metadata(mut self, metadata: Metadata) -> Self {
        match self.metadata {
            Some(_) => self.more_metadata.push(metadata),
            None => self.metadata = Some(metadata),
        }
        self
    }

    /// A tree that holds every feature, and may hold more.
    pub fn tree(self, tree: impl Into<RawTree>) -> Self {
        Self { tree: Some(tree.into()), ..self }
    }

    /// The features' lineages or symbols, in place of any that came with the table.
    pub fn taxonomy(self, taxonomy: impl Into<Option<TaxonomyTable>>) -> Self {
        Self { taxonomy: taxonomy.into(), ..self }
    }

    /// How to interpret the tables, such as the rank at which to add features up.
    pub fn options(self, options: DatasetOptions) -> Self {
        Self { options, ..self }
    }

    /// What the analysis will need.
    pub fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    /// What is already known of how the tables were read.
    pub fn notes(self, notes: Vec<String>) -> Self {
        Self { notes, ..self }
    }

    /// Orients the table, leaves out what is not a feature, adds up by rank, and joins by ID.
    pub fn build(mut self) -> Result<Dataset, DatasetError> {
        self = self.merged()?.of_features()?;
        let tree = self.settle_features()?;
        let origin = self.table.origin.clone();
        let dataset = self.join(tree)?;
        check_not_logarithms(&dataset.table)
            .map_err(|error| DatasetError::at(&origin, 0, error))?;
        Ok(dataset)
    }

    /// [`DatasetBuilder::build`] for a square matrix of distances, in which each sample is also a feature.
    pub fn build_distances(mut self) -> Result<Dataset, DatasetError> {
        self.options.samples_in = Some(Axis::Columns);
        self.merged()?.oriented()?.join(None)
    }

    /// Leaves one table and one set of metadata.
    fn merged(mut self) -> Result<Self, DatasetError> {
        if self.more_tables.is_empty() && self.more_metadata.is_empty() {
            return Ok(self);
        }
        let mut tables = Vec::from_iter([self.table].into_iter().chain(self.more_tables.drain(..)));
        let parts =
            Vec::from_iter(self.metadata.take().into_iter().chain(self.more_metadata.drain(..)));
        let given = (!parts.is_empty())
            .then(|| merge::metadata(parts, &tables, &self.options, &mut self.notes))
            .transpose()?;
        self.options.id_column = None;
        if tables.len() == 1 {
            return Ok(Self { table: tables.remove(0), metadata: given, ..self });
        }
        let options = DatasetOptions { samples_in: self.options.samples_in, ..Default::default() };

        let (mut oriented, mut embedded) = (Vec::new(), Vec::new());
        for table in tables {
            let one = Dataset::builder(table)
                .metadata(given.clone())
                .options(options.clone())
                .of_features()?;
            embedded.push(one.metadata.unwrap_or_else(|| Metadata::new(&one.table.rows)));
            self.notes.extend(one.notes);
            oriented.push(one.table);
        }
        let metadata = given.map_or_else(|| Metadata::merged(&embedded), Ok)?;
        let metadata = merge::with_sources(metadata, &oriented, &mut self.notes)?;
        let table = merge::stack(&oriented, self.taxonomy.is_some())?;
        let options = DatasetOptions { samples_in: Some(Axis::Rows), ..self.options };
        Ok(Self { table, metadata: Some(metadata), options, ..self })
    }

    /// [`DatasetBuilder::oriented`], without the rows and columns that are not abundances.
    fn of_features(mut self) -> Result<Self, DatasetError> {
        if self.table.holds_distances() {
            return Err(self.in_table(DataProblem::Distances));
        }
        self = self.oriented()?;
        extras::leave_out(&mut self.table, self.metadata.as_ref(), &mut self.notes)
            .map_err(|problem| self.in_table(problem))?;
        Ok(self)
    }

    fn in_table(&self, problem: impl Into<DataProblem>) -> DatasetError {
        DatasetError::at(&self.table.origin, 0, problem)
    }

    /// Puts the samples in rows, and settles the metadata that identifies them.
    fn oriented(mut self) -> Result<Self, DatasetError> {
        let options = &self.options;
        let mut metadata = self.metadata.take().map(|own| own.with_options(options)).transpose()?;
        let mut samples_in =
            Ok(options.samples_in.or(self.table.samples_in).unwrap_or(Axis::Columns));
        let mut doubt = self.table.doubtful_header.take();
        if let Some(metadata) = &mut metadata {
            let axes = Axes::new(&self.table, options.samples_in);
            let column = axes.identify(metadata, options.id_column.as_deref(), &mut self.notes)?;
            let is_chosen = options.id_column.is_some() || metadata.has_known_ids;
            samples_in = axes.find_samples(metadata, column, is_chosen);
            doubt.take_if(|(_, corner)| axes.confirms_header(metadata, corner));
        }
        if let Some((line, corner)) = doubt {
            return Err(DatasetError::at(&self.table.origin, line, DataProblem::NoHeader(corner)));
        }
        let samples_in = samples_in.map_err(|problem| self.in_table(problem))?;

        let is_usable = metadata.is_none() && self.table.samples_in == Some(samples_in);
        let embedded = self.table.metadata.take().filter(|_| is_usable);
        self.metadata = metadata.or(embedded.map(|own| own.with_options(options)).transpose()?);
        let named = [&self.needs.columns, &options.categorical, &options.numeric];
        let names_column =
            named.iter().any(|columns| !columns.is_empty()) || !options.conditions.is_empty();
        if self.metadata.is_none() && names_column {
            return Err(self.in_table(DataProblem::NoMetadata));
        }
        Ok(if samples_in == Axis::Columns {
            Self { table: self.table.transposed(), ..self }
        } else {
            self
        })
    }

    /// Makes every read count once, at the wanted rank, and returns the tree of those features.
    fn settle_features(&mut self) -> Result<Option<Tree>, DatasetError> {
        let Self { table, taxonomy, options, notes, .. } = self;
        let tree_origin = self.tree.as_ref().map(|tree| tree.origin.clone()).unwrap_or_default();
        let in_tree = |problem: DataProblem| DatasetError::at(&tree_origin, 0, problem);
        let tree = self.tree.take().map(|tree| match (tree.rooted(notes), options.rank) {
            (tree, Some(_)) => Ok(tree),
            (tree, None) => match_genome_bins(table, tree, notes),
        });
        let tree = tree.transpose().map_err(in_tree)?;

        clades::count_once(table, options.rank, notes)
            .map_err(|problem| DatasetError::at(&table.origin, 0, problem))?;
        if let Some(taxonomy) = taxonomy {
            table.taxonomy = taxonomy.of(&table.columns, notes)?;
        }
        table.apply_ranks(options, notes).map_err(|problem| {
            DatasetError::at(taxonomy.as_ref().map_or(&table.origin, |own| &own.origin), 0, problem)
        })?;

        tree.map(|tree| tree.pruned(&table.columns)).transpose().map_err(|error| {
            in_tree(if options.rank.is_some() { DataProblem::RankWithTree } else { error.into() })
        })
    }

    /// Keeps the samples that the analysis can use.
    fn join(self, tree: Option<Tree>) -> Result<Dataset, DatasetError> {
        let Self { table: mut raw, metadata, needs, notes, options, .. } = self;
        let origin = raw.origin.clone();
        let in_table = |problem: DataProblem| DatasetError::at(&origin, 0, problem);
        let mut totals = raw.values.totals();
        let matches = match_samples(
            &raw.rows,
            &totals.depths,
            metadata.as_ref(),
            &needs.columns,
            &options.conditions,
        )?;
        matches.check().map_err(in_table)?;
        if matches.is_kept.contains(&false) {
            raw.retain(Axis::Rows, |sample| matches.is_kept[sample]);
            totals = raw.values.totals();
        }

        let rare_features = drop_rare(&mut raw, &totals, needs.min_prevalence);
        let values = raw.values.into_dense().map_err(in_table)?;
        let table = CountTable::new(raw.rows, raw.columns, values);
        let dataset = Dataset {
            table: table.map_err(|error| in_table(error.into()))?,
            metadata: metadata.map(|metadata| metadata.select(&matches.rows)),
            tree,
            taxonomy: raw.taxonomy,
            dropped: matches.dropped,
            rare_features,
            totals,
            notes,
        };
        Ok(Dataset { notes: dataset.notes_for(&needs.columns)?, ..dataset })
    }
}

/// Filters a large sparse table, and returns the features that it lost. The commonest always stay.
fn drop_rare(raw: &mut RawTable, totals: &Totals, prevalence: Prevalence) -> Vec<String> {
    if !matches!(raw.values, Values::Sparse { shape, .. } if shape.0.saturating_mul(shape.1) > FILTERED_ABOVE)
    {
        return Vec::new();
    }
    let most = totals.occurrences.iter().copied().max().unwrap_or(0);
    let needed = prevalence.of(raw.rows.len()).min(most.max(1));
    let is_common = |feature: usize| totals.occurrences[feature] >= needed;
    let rare = raw
        .columns
        .iter()
        .enumerate()
        .filter(|&(feature, _)| !is_common(feature))
        .map(|(_, id)| id.clone())
        .collect();
    raw.retain(Axis::Columns, is_common);
    rare
}

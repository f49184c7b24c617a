//! Adding the features of a table up by rank.

use ratiomics_core::Partition;

use crate::lineage::{Lineage, is_lineage, is_marked};
use crate::raw::RawTable;
use crate::{DataProblem, DatasetOptions, Rank, Taxonomy};

/// These take a table with its samples in rows.
impl RawTable {
    /// Settles the ranks of the features' lineages, and adds the features up if the options ask for it.
    pub(crate) fn apply_ranks(
        &mut self,
        options: &DatasetOptions,
        notes: &mut Vec<String>,
    ) -> Result<(), DataProblem> {
        self.read_lineages_in_ids(options.rank.is_some() || !options.ranks.is_empty());
        if !options.ranks.is_empty() {
            self.taxonomy.name_ranks(&options.ranks);
        }
        let Some(rank) = options.rank else { return Ok(()) };
        self.taxonomy.check_ranks(&self.columns, notes)?;
        self.aggregate(rank, notes)
    }

    /// Takes as lineages the IDs that mark their ranks, where nothing else gives one. A bar or a
    /// semicolon alone makes an ID a lineage only if ranks `are_wanted`.
    fn read_lineages_in_ids(&mut self, are_wanted: bool) {
        // Among lineages, a name by itself is that of a domain.
        let all_are = are_wanted
            && 2 * self.columns.iter().filter(|id| is_lineage(id)).count() > self.columns.len();
        for id in &self.columns {
            if (all_are || is_marked(id)) && !self.taxonomy.lineages.contains_key(id) {
                self.taxonomy.add_lineage(id, id);
            }
        }
    }

    /// Adds up the features of each taxon. Those of unknown name are pooled below their nearest known one.
    fn aggregate(&mut self, rank: Rank, notes: &mut Vec<String>) -> Result<(), DataProblem> {
        let cut = |id| {
            self.taxonomy
                .lineages
                .get(id)
                .map(|lineage: &Lineage| lineage.cut(rank))
                .unwrap_or_default()
        };
        let lineages = Vec::from_iter(self.columns.iter().map(cut));
        if !lineages
            .iter()
            .any(|lineage| lineage.finest().is_some_and(|(finest, _)| finest == rank))
        {
            return Err(DataProblem::NoRank(rank.name()));
        }
        let taxa = Partition::new(&lineages);
        let lineages =
            Vec::from_iter(taxa.firsts().into_iter().map(|first| lineages[first].clone()));
        let name = |lineage: &Lineage| match lineage.finest() {
            Some((finest, name)) if finest == rank => name.into(),
            Some((_, name)) => format!("unclassified {name}"),
            None => "unclassified".into(),
        };
        let mut names = Vec::from_iter(lineages.iter().map(name));
        // The same name can stand in different lineages, or at two ranks of one.
        for namesakes in
            Partition::new(&names).members().into_iter().filter(|members| members.len() > 1)
        {
            for taxon in namesakes {
                names[taxon] = format!("{} ({})", names[taxon], lineages[taxon].marked_text());
            }
        }
        notes.push(format!(
            "added up {} features into {} of rank {}",
            self.columns.len(),
            names.len(),
            rank.name()
        ));
        self.values = self.values.merged(taxa.codes(), names.len())?;
        self.taxonomy = Taxonomy {
            lineages: names.iter().cloned().zip(lineages).collect(),
            ..Taxonomy::default()
        };
        self.columns = names;
        Ok(())
    }
}

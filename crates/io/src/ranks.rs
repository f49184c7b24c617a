//! Keeping one rank of a table, or adding its features up by rank.

use std::collections::{HashMap, HashSet};

use ratiomics_core::Partition;

use crate::Taxonomy;
use crate::lineage::Lineage;
use crate::raw::RawTable;
use crate::{Axis, Problem, Rank};

/// The rank that the last step of a lineage is marked with.
fn marked_rank(id: &str) -> Option<Option<Rank>> {
    Rank::split_prefix(id.rsplit(['|', ';']).next()?.trim()).map(|(rank, _)| rank)
}

/// These take a table with its samples in rows.
impl RawTable {
    /// MetaPhlAn lists every clade along with all clades below it, which would count each read once
    /// for each rank. Keeps `wanted`, or else the finest rank.
    pub(crate) fn keep_one_rank(&mut self, wanted: Option<Rank>, notes: &mut Vec<String>) {
        let known = HashSet::<_>::from_iter(self.columns.iter().map(String::as_str));
        let has_parent = |id: &String| {
            marked_rank(id).is_some()
                && id.rsplit_once('|').is_some_and(|(parent, _)| known.contains(parent))
        };
        let ranks = Vec::from_iter(self.columns.iter().map(|id| marked_rank(id).flatten()));
        let kept = ranks
            .iter()
            .flatten()
            .copied()
            .filter(|&rank| wanted.is_none_or(|wanted| rank <= wanted))
            .max();
        if let Some(kept) = kept.filter(|_| self.columns.iter().any(has_parent)) {
            self.retain(Axis::Columns, |feature| ranks[feature] == Some(kept));
            let (count, left_out) = (self.columns.len(), ranks.len() - self.columns.len());
            notes.push(format!(
                "kept the {count} clades of rank {}, and left out {left_out} of other ranks",
                kept.name()
            ));
        }
    }

    /// Takes as lineages the IDs that mark their ranks, where nothing else gives one.
    pub(crate) fn read_lineages_in_ids(&mut self) {
        for id in &self.columns {
            let is_marked = Rank::split_prefix(id).is_some_and(|(rank, _)| rank.is_some());
            if is_marked && !self.taxonomy.lineages.contains_key(id) {
                self.taxonomy.add_lineage(id, id);
            }
        }
    }

    /// Adds up the features of each taxon. Those of unknown name are pooled below their nearest known one.
    pub(crate) fn aggregate(&mut self, rank: Rank, notes: &mut Vec<String>) -> Result<(), Problem> {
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
            return Err(Problem::NoRank(rank.name()));
        }
        let taxa = Partition::new(&lineages);
        let lineages =
            Vec::from_iter(taxa.members().iter().map(|members| lineages[members[0]].clone()));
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
        self.values = self.values.merged(taxa.parts(), names.len())?;
        self.taxonomy = Taxonomy {
            lineages: names.iter().cloned().zip(lineages).collect(),
            symbols: HashMap::new(),
        };
        self.columns = names;
        Ok(())
    }
}

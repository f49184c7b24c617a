//! What features are called, and adding them up by rank.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use ratiomics_core::Partition;

use crate::lineage::Lineage;
use crate::raw::{RawTable, check_rows};
use crate::sheet::Sheet;
use crate::text::{Row, Rows};
use crate::{Axis, Part, Problem, Rank, ReadError, ReadOptions, excerpt};

/// The lineages of features, or their gene symbols, by ID.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Taxonomy {
    lineages: HashMap<String, Lineage>,
    symbols: HashMap<String, String>,
}

/// The columns of a sheet that say what its rows are.
#[derive(Default)]
pub(crate) struct TaxonColumns {
    lineage: Option<usize>,
    ranks: Vec<(Rank, usize)>,
    symbol: Option<usize>,
}

impl TaxonColumns {
    /// Takes the column if its name says that it is one of these.
    pub fn offer(&mut self, column: usize, name: &str) -> bool {
        match name.to_lowercase().replace([' ', '_', '.', '-'], "").as_str() {
            "taxonomy" | "taxon" | "lineage" | "consensuslineage" | "classification" => {
                self.lineage = Some(column)
            }
            "symbol" | "genesymbol" | "genename" | "externalgenename" => self.symbol = Some(column),
            other => match Rank::named(other) {
                Some(rank) => self.ranks.push((rank, column)),
                None => return false,
            },
        }
        true
    }
}

impl Taxonomy {
    /// Whether it says nothing of any feature.
    pub fn is_empty(&self) -> bool {
        self.lineages.is_empty() && self.symbols.is_empty()
    }

    /// A feature's symbol, or the finest name in its lineage.
    pub fn name(&self, feature: &str) -> Option<&str> {
        self.symbols
            .get(feature)
            .map(String::as_str)
            .or_else(|| Some(self.lineages.get(feature)?.finest()?.1))
    }

    /// The known names in a feature's lineage, separated by semicolons.
    pub fn lineage(&self, feature: &str) -> Option<String> {
        self.lineages.get(feature).map(Lineage::text)
    }

    /// The finest taxon that holds all of the features that have a lineage.
    pub fn shared_name(&self, features: &[String]) -> Option<String> {
        let lineages = Vec::from_iter(features.iter().filter_map(|id| self.lineages.get(id)));
        let shared = |&rank: &Rank| {
            lineages.iter().all(|lineage| lineage.cut(rank) == lineages[0].cut(rank))
        };
        Some(
            lineages
                .first()?
                .cut(Rank::ALL.into_iter().take_while(shared).last()?)
                .finest()?
                .1
                .into(),
        )
    }

    pub(crate) fn add_lineage(&mut self, feature: &str, text: &str) {
        self.lineages.insert(feature.into(), Lineage::parse(text));
    }

    pub(crate) fn add_symbol(&mut self, feature: &str, symbol: &str) {
        if !symbol.is_empty() && symbol != feature {
            self.symbols.insert(feature.into(), symbol.into());
        }
    }

    pub(crate) fn add_row(&mut self, feature: &str, row: &Row, columns: &TaxonColumns) {
        if let Some(column) = columns.lineage {
            self.add_lineage(feature, row.cell(column));
        } else if !columns.ranks.is_empty() {
            let names = columns.ranks.iter().map(|&(rank, column)| (rank, row.cell(column)));
            self.lineages.insert(feature.into(), Lineage::of(names));
        }
        columns.symbol.inspect(|&column| self.add_symbol(feature, row.cell(column)));
    }

    /// Reads a file with an ID at the start of each row, and keeps what it says of `features`.
    pub(crate) fn read(
        path: &Path,
        features: &[String],
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        let mut sheet =
            Sheet::new(Rows::open(path, &["taxonomy.tsv"], (None, Part::Sheet), options)?)?;
        let (mut columns, mut taxonomy, mut ids) =
            (TaxonColumns::default(), Self::default(), Vec::new());
        if sheet
            .header
            .iter()
            .enumerate()
            .skip(1)
            .filter(|(column, name)| columns.offer(*column, name))
            .count()
            == 0
        {
            // Reference databases have no header.
            let Some(column) = sheet
                .header
                .iter()
                .position(|cell| cell.contains([';', '|']))
                .filter(|&column| column > 0)
            else {
                return Err(sheet
                    .error(sheet.header_line, Problem::NoTaxonColumn(excerpt(&sheet.header, 10))));
            };
            columns.lineage = Some(column);
            sheet.header_is_a_row();
        }
        let (wanted, mut row) =
            (HashSet::<_>::from_iter(features.iter().map(String::as_str)), Row::default());
        while sheet.read(&mut row)? {
            if wanted.contains(row.first()) {
                taxonomy.add_row(row.first(), &row, &columns);
            }
            ids.push((row.first().to_owned(), row.line));
        }
        let found = Vec::from_iter(
            ids.iter().map(|(id, line)| (id.as_str(), *line)).filter(|(id, _)| wanted.contains(id)),
        );
        check_rows(found.iter().copied()).map_err(|(line, problem)| sheet.error(line, problem))?;
        if found.is_empty() {
            let (own, table) = (excerpt(ids.iter().map(|(id, _)| id), 3), excerpt(features, 3));
            return Err(ReadError::new(path, Problem::NoSharedFeatures { own, table }));
        }
        if found.len() < features.len() {
            notes.push(format!(
                "the taxonomy has only {} of the {} features; the rest count as unclassified",
                found.len(),
                features.len()
            ));
        }
        Ok(taxonomy)
    }
}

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

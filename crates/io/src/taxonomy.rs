//! What features are called.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::lineage::Lineage;
use crate::raw::check_rows;
use crate::sheet::Sheet;
use crate::text::{Row, Rows};
use crate::{Part, Problem, Rank, ReadError, ReadOptions, excerpt};

/// The lineages of features, or their gene symbols, by ID.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Taxonomy {
    pub(crate) lineages: HashMap<String, Lineage>,
    pub(crate) symbols: HashMap<String, String>,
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

    /// Reads a file with one row for each ID, and keeps what it says of `features`.
    pub(crate) fn read(
        path: &Path,
        features: &[String],
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        let mut sheet =
            Sheet::new(Rows::open(path, &["taxonomy.tsv"], (None, Part::Sheet), options)?)?;
        let (id_column, columns) = find_columns(&mut sheet)?;
        let (mut taxonomy, mut ids) = (Self::default(), Vec::new());
        let (wanted, mut row) =
            (HashSet::<_>::from_iter(features.iter().map(String::as_str)), Row::default());
        while sheet.read(&mut row)? {
            let id = row.cell(id_column);
            if wanted.contains(id) {
                taxonomy.add_row(id, &row, &columns);
            }
            ids.push((id.to_owned(), row.line));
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

/// The column of the IDs, and those that describe them.
fn find_columns(sheet: &mut Sheet) -> Result<(usize, TaxonColumns), ReadError> {
    let mut columns = TaxonColumns::default();
    let later = sheet.header.iter().enumerate().skip(1);
    if later.filter(|(column, name)| columns.offer(*column, name)).count() > 0 {
        return Ok((0, columns));
    }
    if sheet.header.len() > 1 && columns.offer(0, &sheet.header[0]) {
        return Ok((1, columns));
    }
    // Reference databases have no header.
    let lineage = sheet.header.iter().position(|cell| cell.contains([';', '|']));
    columns.lineage = lineage.filter(|&column| column > 0);
    if columns.lineage.is_none() {
        let problem = Problem::NoTaxonColumn(excerpt(&sheet.header, 10));
        return Err(sheet.error(sheet.header_line, problem));
    }
    sheet.header_is_a_row();
    Ok((0, columns))
}

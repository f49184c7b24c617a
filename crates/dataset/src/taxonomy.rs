//! What features are called.

use std::collections::HashMap;

use crate::Rank;
use crate::ids::key;
use crate::lineage::{Lineage, steps};

/// The lineages of features, or their gene symbols, by ID.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Taxonomy {
    pub(crate) lineages: HashMap<String, Lineage>,
    /// The text of those lineages that mark no rank.
    pub(crate) unmarked: HashMap<String, String>,
    pub(crate) symbols: HashMap<String, String>,
}

/// The columns of a sheet that say what its rows are.
#[derive(Clone, Debug, Default)]
pub struct TaxonColumns {
    /// The column of whole lineages.
    pub lineage: Option<usize>,
    ranks: Vec<(Rank, usize)>,
    /// The steps of a lineage in columns that are only numbered, as phyloseq's `Rank1` is.
    steps: Vec<usize>,
    symbol: Option<usize>,
}

impl TaxonColumns {
    /// Takes the column if its name says that it is one of these.
    pub fn offer(&mut self, column: usize, name: &str) -> bool {
        let key = key(name);
        let stem = key.trim_end_matches(|c: char| c.is_ascii_digit());
        match (stem, stem != key) {
            ("taxonomy" | "taxon" | "lineage" | "consensuslineage" | "classification", false) => {
                self.lineage = Some(column)
            }
            ("symbol" | "genesymbol" | "genesymbols" | "genename" | "externalgenename", false) => {
                self.symbol = Some(column)
            }
            ("rank" | "taxonomy" | "level" | "ta", true) => self.steps.push(column),
            _ => match Rank::called(&key) {
                Some(rank) => self.ranks.push((rank, column)),
                None => return false,
            },
        }
        // A domain comes before a kingdom, in whichever order the columns are.
        if ["domain", "superkingdom"].contains(&stem) && stem == key {
            self.ranks.rotate_right(1);
        }
        true
    }
}

impl Taxonomy {
    /// Takes over what `other` says of its features.
    pub(crate) fn extend(&mut self, other: &Self) {
        self.lineages.extend(other.lineages.clone());
        self.unmarked.extend(other.unmarked.clone());
        self.symbols.extend(other.symbols.clone());
    }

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
        Some(lineages.first()?.cut(Rank::all().take_while(shared).last()?).finest()?.1.into())
    }

    /// Gives a feature its lineage, such as `k__Bacteria; p__Firmicutes`.
    pub fn add_lineage(&mut self, feature: &str, text: &str) {
        self.lineages.insert(feature.into(), Lineage::parse(text));
        if steps(text).all(|step| step.mark.is_none()) {
            self.unmarked.insert(feature.into(), text.into());
        }
    }

    /// Gives a feature its gene symbol.
    pub fn add_symbol(&mut self, feature: &str, symbol: &str) {
        if !symbol.is_empty() && symbol != feature {
            self.symbols.insert(feature.into(), symbol.into());
        }
    }

    /// What named `fields`, each with a cell for every feature, say of the `features`.
    pub fn from_fields(features: &[String], fields: &[(String, Vec<String>)]) -> Self {
        let (mut taxonomy, mut columns, mut used) =
            (Self::default(), TaxonColumns::default(), vec![]);
        for (name, cells) in fields {
            if cells.len() == features.len() && columns.offer(used.len(), name) {
                used.push(cells);
            }
        }
        for (place, id) in features.iter().enumerate().filter(|_| !used.is_empty()) {
            taxonomy.add_row(id, |column| &used[column][place], &columns);
        }
        taxonomy
    }

    /// Takes what these `columns` of a feature's row say of it.
    pub fn add_row<'a>(
        &mut self,
        feature: &str,
        cell: impl Fn(usize) -> &'a str,
        columns: &TaxonColumns,
    ) {
        if let Some(column) = columns.lineage {
            self.add_lineage(feature, cell(column));
        } else if !columns.ranks.is_empty() {
            let names = columns.ranks.iter().map(|&(rank, column)| (rank, cell(column)));
            self.lineages.insert(feature.into(), Lineage::of(names));
        } else if !columns.steps.is_empty() {
            let steps = Vec::from_iter(columns.steps.iter().map(|&column| cell(column)));
            self.add_lineage(feature, &steps.join(";"));
        }
        columns.symbol.inspect(|&column| self.add_symbol(feature, cell(column)));
    }
}

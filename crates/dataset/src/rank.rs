//! The seven main ranks.

use ratiomics_core::{Choice, choice};

choice! {
    /// A taxonomic rank, from the widest to the finest.
    pub enum Rank {
        /// Kingdoms, or domains.
        Kingdom = "kingdom",
        /// Phyla.
        Phylum = "phylum",
        /// Classes.
        Class = "class",
        /// Orders.
        Order = "order",
        /// Families.
        Family = "family",
        /// Genera.
        Genus = "genus",
        /// Species.
        Species = "species",
    }
}

impl Rank {
    /// From the widest to the finest.
    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        Self::ALL.iter().copied()
    }

    /// The rank of this name, in any letter case. A domain counts as a kingdom.
    pub fn called(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let name =
            if ["domain", "superkingdom"].contains(&name.as_str()) { "kingdom" } else { &name };
        Self::all().find(|rank| rank.name() == name)
    }

    /// The rank that this mark, such as the `g` of `g__Blautia`, stands for.
    pub(crate) fn marked(mark: &str) -> Option<Self> {
        // SILVA numbers them.
        match mark.strip_prefix("D_").and_then(|number| number.parse::<usize>().ok()) {
            Some(number) => Self::ALL.get(number).copied(),
            None if ["d", "sk"].contains(&mark) => Some(Self::Kingdom),
            None => Self::all().find(|rank| rank.name()[..1].eq_ignore_ascii_case(mark)),
        }
    }
}

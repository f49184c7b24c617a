//! The seven main ranks.

/// A taxonomic rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each is the rank of that name")]
pub enum Rank {
    Kingdom,
    Phylum,
    Class,
    Order,
    Family,
    Genus,
    Species,
}

impl Rank {
    /// From the widest to the finest.
    pub const ALL: [Self; 7] = [
        Self::Kingdom,
        Self::Phylum,
        Self::Class,
        Self::Order,
        Self::Family,
        Self::Genus,
        Self::Species,
    ];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["kingdom", "phylum", "class", "order", "family", "genus", "species"][self as usize]
    }

    /// The rank of this name, in any letter case. A domain counts as a kingdom.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let name =
            if ["domain", "superkingdom"].contains(&name.as_str()) { "kingdom" } else { &name };
        Self::ALL.into_iter().find(|rank| rank.name() == name)
    }

    /// The rank that this mark, such as the `g` of `g__Blautia`, stands for.
    pub(crate) fn marked(mark: &str) -> Option<Self> {
        // SILVA numbers them.
        match mark.strip_prefix("D_").and_then(|number| number.parse::<usize>().ok()) {
            Some(number) => Self::ALL.get(number).copied(),
            None if ["d", "sk"].contains(&mark) => Some(Self::Kingdom),
            None => Self::ALL.into_iter().find(|rank| rank.name()[..1].eq_ignore_ascii_case(mark)),
        }
    }
}

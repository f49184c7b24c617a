//! Lineages as Greengenes, SILVA, GTDB, UNITE, mothur and MetaPhlAn write them.

use crate::number::is_missing;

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

    /// Splits `g__Name`, or SILVA's `D_5__Name`. A prefix of another rank, such as `t__`, gives none.
    pub(crate) fn split_prefix(step: &str) -> Option<(Option<Self>, &str)> {
        let (prefix, name) = step.split_once("__")?;
        let rank = match prefix.strip_prefix("D_").and_then(|number| number.parse::<usize>().ok()) {
            Some(number) => Self::ALL.get(number).copied(),
            None if ["d", "sk"].contains(&prefix) => Some(Self::Kingdom),
            None if prefix.len() == 1 => {
                Self::ALL.into_iter().find(|rank| rank.name().starts_with(prefix))
            }
            None => return None,
        };
        Some((rank, name))
    }
}

/// The name at each rank, empty where it is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Lineage([String; 7]);

impl Lineage {
    /// Reads steps separated by `;` or `|`. Those without a prefix are taken to start at the kingdom.
    pub fn parse(text: &str) -> Self {
        let steps = text
            .split([';', '|'])
            .map(str::trim)
            .skip_while(|step| step.eq_ignore_ascii_case("root"));
        let ranked = |(place, step)| {
            Rank::split_prefix(step).unwrap_or((Rank::ALL.get(place).copied(), step))
        };
        Self::of(steps.enumerate().map(ranked).filter_map(|(rank, name)| Some((rank?, name))))
    }

    pub fn of<'a>(names: impl IntoIterator<Item = (Rank, &'a str)>) -> Self {
        let mut lineage = Self::default();
        for (rank, name) in names {
            lineage.0[rank as usize] =
                known(Rank::split_prefix(name).map_or(name, |(_, name)| name)).into();
        }
        // Greengenes and DADA2 give a species without its genus.
        if let [.., genus, species] = &mut lineage.0
            && !genus.is_empty()
            && species.starts_with(char::is_lowercase)
        {
            *species = format!("{genus} {species}");
        }
        lineage
    }

    /// Without the ranks below `rank`.
    pub fn cut(&self, rank: Rank) -> Self {
        Self::of(
            Rank::ALL
                .into_iter()
                .zip(&self.0)
                .take(rank as usize + 1)
                .map(|(rank, name)| (rank, name.as_str())),
        )
    }

    /// The finest rank that is known, and its name.
    pub fn finest(&self) -> Option<(Rank, &str)> {
        Rank::ALL
            .into_iter()
            .zip(self.0.iter().map(String::as_str))
            .rfind(|(_, name)| !name.is_empty())
    }

    /// The known names with the letters of their ranks, which tells any two lineages apart.
    pub fn marked_text(&self) -> String {
        let known = Rank::ALL.into_iter().zip(&self.0).filter(|(_, name)| !name.is_empty());
        Vec::from_iter(known.map(|(rank, name)| format!("{}:{name}", &rank.name()[..1]))).join(" ")
    }

    /// The known names, separated by semicolons.
    pub fn text(&self) -> String {
        Vec::from_iter(self.0.iter().map(String::as_str).filter(|name| !name.is_empty())).join("; ")
    }
}

/// The name without mothur's confidence, or nothing if it only says that the taxon is unknown.
fn known(name: &str) -> &str {
    let confidence = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let name = confidence
        .filter(|(_, number)| number.parse::<f64>().is_ok())
        .map_or(name, |(name, _)| name)
        .trim();
    let lower = name.to_lowercase();
    let is_unknown = is_missing(name)
        || ["__", "none", "other", "metagenome"].contains(&lower.as_str())
        || lower.ends_with("_unclassified")
        || ["unclassified", "unassigned", "uncultured", "unidentified", "unknown"]
            .iter()
            .any(|word| lower.starts_with(word));
    if is_unknown { "" } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_common_styles() {
        for text in [
            "k__Bacteria; p__Firmicutes; c__; o__; f__; g__; s__",
            "Root;Bacteria(100);Firmicutes(98);Firmicutes_unclassified(98);",
            "D_0__Bacteria;D_1__Firmicutes;D_2__uncultured bacterium",
            "d__Bacteria|p__Firmicutes|t__SGB1",
            "Bacteria;Firmicutes;NA;__",
        ] {
            assert_eq!(Lineage::parse(text).finest(), Some((Rank::Phylum, "Firmicutes")), "{text}");
        }
        assert_eq!(
            Lineage::parse("g__Escherichia; s__coli").text(),
            "Escherichia; Escherichia coli"
        );
    }
}

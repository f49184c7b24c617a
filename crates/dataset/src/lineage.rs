//! Lineages as Greengenes, SILVA, GTDB, UNITE, mothur, SINTAX, Kraken and MetaPhlAn write them.

use crate::Rank;
use crate::missing::is_missing;

/// One taxon of a lineage.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    /// Such as the `g` of `g__Blautia`.
    pub mark: Option<&'a str>,
    pub name: &'a str,
}

impl<'a> Step<'a> {
    /// Splits `text` where `joint` follows a mark.
    fn new(text: &'a str, joint: &str) -> Self {
        let is_mark = |mark: &str| {
            matches!(mark.as_bytes(), [letter] if letter.is_ascii_alphabetic())
                || mark == "sk"
                || mark.strip_prefix("D_").is_some_and(|number| number.parse::<u8>().is_ok())
        };
        match text.split_once(joint).filter(|(mark, _)| is_mark(mark)) {
            Some((mark, name)) => Self { mark: Some(mark), name },
            None => Self { mark: None, name: text },
        }
    }

    pub fn rank(self) -> Option<Rank> {
        Rank::marked(self.mark?)
    }

    /// Whether it stands above the domains.
    pub fn is_root(self) -> bool {
        ["root", "cellular organisms", "cellular_organisms", "biota"]
            .iter()
            .any(|root| self.name.eq_ignore_ascii_case(root))
    }
}

/// The steps of a lineage, from the widest.
pub(crate) fn steps(text: &str) -> impl Iterator<Item = Step<'_>> + Clone {
    let text = text.trim_start_matches("tax=").trim_end_matches([';', ' ']);
    let (separators, joint): (&[char], _) = match text.as_bytes() {
        [b'd' | b'k', b':', ..] => (&[',', ';'], ":"),
        // Older Kraken tools have one underscore.
        [b'd' | b'k', b'_', b'A'..=b'Z', ..] => (&[';', '|'], "_"),
        _ => (&[';', '|'], "__"),
    };
    text.split(separators).map(move |step| Step::new(step.trim(), joint))
}

/// Whether `text` is a lineage that marks its ranks.
pub fn is_marked(text: &str) -> bool {
    // Most IDs are settled without being split.
    text.contains(['_', ':'])
        && steps(text).find(|step| !step.is_root()).is_some_and(|step| step.rank().is_some())
}

/// Whether `text` is a lineage, marked or not.
pub fn is_lineage(text: &str) -> bool {
    text.contains([';', '|']) || is_marked(text)
}

/// The name at each rank, empty where it is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Lineage([String; 7]);

impl Lineage {
    /// Steps without a mark are taken to start at the kingdom.
    pub fn parse(text: &str) -> Self {
        let rank = |place: usize, step: Step| match step.mark {
            Some(_) => step.rank(),
            None => Rank::all().nth(place),
        };
        let steps = steps(text).skip_while(|step| step.is_root()).enumerate();
        Self::of(steps.filter_map(|(place, step)| Some((rank(place, step)?, step.name))))
    }

    /// Of two known names for one rank, such as a domain and a kingdom, the later counts.
    pub fn of<'a>(names: impl IntoIterator<Item = (Rank, &'a str)>) -> Self {
        let mut lineage = Self::default();
        for (rank, name) in names {
            let name = known(Step::new(name, "__").name);
            if !name.is_empty() {
                lineage.0[rank as usize] = name.into();
            }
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
            Rank::all()
                .zip(&self.0)
                .take(rank as usize + 1)
                .map(|(rank, name)| (rank, name.as_str())),
        )
    }

    /// The finest rank that is known, and its name.
    pub fn finest(&self) -> Option<(Rank, &str)> {
        Rank::all().zip(self.0.iter().map(String::as_str)).rfind(|(_, name)| !name.is_empty())
    }

    /// The known names with the letters of their ranks, which tells any two lineages apart.
    pub fn marked_text(&self) -> String {
        let known = Rank::all().zip(&self.0).filter(|(_, name)| !name.is_empty());
        Vec::from_iter(known.map(|(rank, name)| format!("{}:{name}", &rank.name()[..1]))).join(" ")
    }

    /// The known names, separated by semicolons.
    pub fn text(&self) -> String {
        Vec::from_iter(self.0.iter().map(String::as_str).filter(|name| !name.is_empty())).join("; ")
    }
}

/// The name without a classifier's confidence, or nothing if it only says that the taxon is unknown.
pub(crate) fn known(name: &str) -> &str {
    let confidence = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let name = confidence
        .filter(|(_, number)| number.parse::<f64>().is_ok())
        .map_or(name, |(name, _)| name)
        .trim();
    let lower = name.to_lowercase().replace('_', " ");
    let is_unknown = is_missing(name)
        || !name.contains(char::is_alphanumeric)
        || ["none", "other", "ambiguous taxa", "no hit", "no blast hit"].contains(&lower.as_str())
        || [" unclassified", "incertae sedis", "metagenome"].iter().any(|end| lower.ends_with(end))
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
            "cellular organisms; Bacteria; Firmicutes; ?; Incertae Sedis; Ambiguous_taxa",
            "d:Bacteria(1.0000),p:Firmicutes(0.9800)",
            "d_Bacteria|p_Firmicutes",
        ] {
            assert_eq!(Lineage::parse(text).finest(), Some((Rank::Phylum, "Firmicutes")), "{text}");
        }
        assert_eq!(
            Lineage::parse("g__Escherichia; s__coli").text(),
            "Escherichia; Escherichia coli"
        );
    }
}

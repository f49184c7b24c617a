//! Giving ranks to the steps of lineages that do not mark them.

use crate::excerpt::shorten;
use crate::lineage::{Lineage, known, steps};
use crate::{DataProblem, Rank, Taxonomy};

/// Reference databases have a few irregular lineages. Up to one in this many is set aside.
const IRREGULAR_ONE_IN: usize = 20;

impl Taxonomy {
    /// Takes `names` for the ranks of the steps.
    pub(crate) fn name_ranks(&mut self, names: &[String]) {
        let ranks = Vec::from_iter(names.iter().map(|name| Rank::called(name.trim())));
        // The names may start with one for the root.
        let skips_root = ranks.first().is_some_and(Option::is_some);
        for (feature, text) in self.unmarked.drain() {
            let steps = steps(&text).skip_while(|step| skips_root && step.is_root());
            let named =
                ranks.iter().zip(steps).filter_map(|(&rank, step)| Some((rank?, step.name)));
            self.lineages.insert(feature, Lineage::of(named));
        }
    }

    /// Refuses the unmarked lineages of `features` unless they have the seven usual ranks, as was assumed.
    pub(crate) fn check_ranks(
        &mut self,
        features: &[String],
        notes: &mut Vec<String>,
    ) -> Result<(), DataProblem> {
        let texts = features.iter().filter_map(|id| self.unmarked.get_key_value(id));
        let irregular = Vec::from_iter(texts.clone().filter(|(_, text)| !has_usual_ranks(text)));
        let Some((_, example)) = irregular.first() else { return Ok(()) };
        if IRREGULAR_ONE_IN * irregular.len() > texts.count() {
            return Err(DataProblem::UnknownRanks(shorten(example)));
        }
        notes.push(format!(
            "{} lineages, such as {:?}, have other ranks than the rest, and count as unclassified",
            irregular.len(),
            shorten(example)
        ));
        for (feature, _) in irregular {
            self.lineages.entry(feature.clone()).and_modify(|own| *own = own.cut(Rank::Kingdom));
        }
        Ok(())
    }
}

/// The codes of nomenclature fix the endings of orders and families, which shows where those stand.
fn has_usual_ranks(text: &str) -> bool {
    let steps = steps(text).skip_while(|step| step.is_root());
    let names = Vec::from_iter(steps.map(|step| known(step.name)));
    let is_at = |rank: Rank, ending| {
        let is_named = |name: &&str| name.ends_with(ending) && !name.contains([' ', '_']);
        names.iter().position(is_named).map(|place| place == rank as usize)
    };
    let by_ending =
        is_at(Rank::Family, "aceae").or(is_at(Rank::Order, "ales")).or(is_at(Rank::Family, "idae"));
    by_ending.unwrap_or(names.iter().skip(Rank::all().len()).all(|name| name.is_empty()))
}

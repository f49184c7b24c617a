//! The rate of false positives, and the power, of the tests of terms on real tables.

use anyhow::Result;
use ratiomics_core::Seed;
use ratiomics_omnibus::{MethodName, MethodResult, Settings};
use ratiomics_permute::Plan;
use rayon::prelude::*;

use super::args::{Args, LEVEL};
use super::real::{FEWER_FOR_POWER, Rates, load};
use super::real_designs::Source;
use super::term_designs::{Design, unequal_dispersions};
use crate::data;

/// Each with the dose of the effect whose power is measured.
const DESIGNS: [(&str, Design, f64); 8] = [
    ("three-groups", Design::ThreeGroups, 1.0),
    ("between", Design::Between, 0.6),
    ("within", Design::Within, 0.15),
    ("mixed", Design::Mixed, 0.5),
    ("interaction", Design::Interaction, 0.6),
    ("overlapping", Design::Overlapping, 0.6),
    ("crossed", Design::Crossed, 2.0),
    ("survival", Design::Survival, 1.5),
];

/// The data sets of a row take the studies in turn.
pub fn run(args: &Args) -> Result<()> {
    let rows = DESIGNS.iter().flat_map(|design| {
        [20, 60].map(|subjects| (format!("terms/{}/{subjects}", design.0), design, subjects))
    });
    let rows = Vec::from_iter(rows.filter(|(name, ..)| args.wants(name)));
    if rows.is_empty() && !args.wants("terms/centres") {
        return Ok(());
    }
    let studies = data::real_studies(args.data.as_deref());
    // The throat study comes first, and serves only where there is no other.
    let studies = &studies[usize::from(studies.len() > 1)..];
    let sources = Result::<Vec<_>>::from_iter(
        studies.iter().map(|(study, folder)| load(folder, *study == "feeding")),
    )?;
    let source = |set: u64| &sources[set as usize % sources.len()];
    let mut rates = Rates::new(args);
    for (name, &(_, design, effect), subjects) in rows {
        rates.report(&name, |set, has_effect, seed| {
            design.draw(
                source(set),
                subjects,
                effect * f64::from(has_effect),
                &mut seed.generator(),
            )
        })?;
    }
    if args.wants("terms/centres") {
        say!("{:<44}{:>10}{:>10}{:>12}", "", "permanova", "centres", "dispersions")?;
        for (name, effect, sets) in [
            ("terms/centres", 0.0, args.replicates),
            ("  power", 1.0, args.replicates.div_ceil(FEWER_FOR_POWER)),
        ] {
            let trials = (0..sets).into_par_iter().map(|set| {
                centres(source(set), effect, Seed::DEFAULT.purpose(name).child(set), args)
            });
            let trials = trials.collect::<Result<Vec<_>>>()?;
            let [permanova, centres, dispersions] = [0, 1, 2].map(|test| {
                trials.iter().filter(|p| p[test] <= LEVEL).count() as f64 / sets as f64
            });
            say!("{name:<44}{permanova:>10.3}{centres:>10.3}{dispersions:>12.3}")?;
        }
    }
    Ok(())
}

/// The p-values of PERMANOVA, of the centres and of the dispersions.
fn centres(source: &Source, effect: f64, seed: Seed, args: &Args) -> Result<[f64; 3]> {
    let study = unequal_dispersions(source, effect, &mut seed.purpose("data").generator())?;
    let settings = Settings {
        plan: Plan { permutations: args.permutations, seed, ..Plan::default() },
        ..Settings::default()
    };
    let finding = ratiomics_omnibus::run(&study, &MethodName::Permanova.into(), &settings)?.finding;
    let MethodResult::Distance(result) = &finding else { unreachable!("PERMANOVA ran") };
    let (centres, dispersions) =
        result.location.map_or((1.0, None), |own| (own.p_value.get(), own.dispersion_p_value));
    Ok([finding.p_value().get(), centres, dispersions.unwrap_or(1.0)])
}

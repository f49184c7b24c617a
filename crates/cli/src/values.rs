//! How the values of flags are parsed.

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ratiomics_analysis::core::{Choice, Seed};
use ratiomics_analysis::test::{Distance, Rarefy};
use ratiomics_analysis::transform::Prevalence;

/// Takes a flag's values, and their help, from the library's own enum.
pub fn choices<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    among(|_| true)
}

/// The distances that can be computed from a table.
pub fn distances() -> impl TypedValueParser<Value = Distance> {
    among(|distance| distance != Distance::Given)
}

fn among<T: Choice + Send + Sync>(is_offered: fn(T) -> bool) -> impl TypedValueParser<Value = T> {
    let value = |choice: T| {
        PossibleValue::new(choice.name()).help(choice.description().trim_end_matches('.'))
    };
    let offered = T::ALL.iter().copied().filter(|&choice| is_offered(choice));
    PossibleValuesParser::new(offered.map(value)).try_map(|name| T::named(&name.to_lowercase()))
}

pub fn parse_prevalence(text: &str) -> Result<Prevalence> {
    Ok(Prevalence::new(text.parse().context("expected a proportion such as 0.1")?)?)
}

pub fn parse_rarefy(text: &str) -> Result<Rarefy> {
    Ok(match text {
        "auto" => Rarefy::Auto,
        "never" => Rarefy::Never,
        _ => Rarefy::To(text.parse().context("expected auto, never or a number of reads")?),
    })
}

#[derive(clap::Args)]
pub struct SeedFlag {
    /// Seed of all random draws
    #[arg(long, value_name = "N", default_value_t = Seed::DEFAULT.get())]
    seed: u64,
}

impl SeedFlag {
    pub fn get(&self) -> Seed {
        Seed::new(self.seed)
    }
}

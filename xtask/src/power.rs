//! The power of the omnibus test beside that of every single test, on five kinds of signal.

use std::path::PathBuf;

use anyhow::Result;
use ratiomics_core::{Scenario, Seed};
use ratiomics_io::Dataset;
use ratiomics_omnibus::{Method, Settings, rejects};
use ratiomics_permute::Plan;
use ratiomics_simulate::{
    Hypothesis, Lineages, Resampled, Resampling, Signal, Synthetic, SyntheticKind, Taxa,
};
use rayon::prelude::*;

use crate::data::{self, methods, study_of};

#[derive(clap::Args)]
pub struct Args {
    /// Each signal (sparse, dense, dispersion, clade or interaction) with its effect, as in sparse=1.2
    #[arg(required = true, value_parser = parse_signal)]
    signals: Vec<(String, f64)>,
    /// Data sets for each signal
    #[arg(long, default_value_t = 200)]
    replicates: u64,
    /// Permutations for each test
    #[arg(long, default_value_t = 199)]
    permutations: usize,
    /// The methods to run, as in forest,mirkat [default: all]
    #[arg(long, value_delimiter = ',')]
    methods: Vec<String>,
    /// Folder with the table.tsv and tree.nwk to resample [default: the throat study]
    #[arg(long, value_name = "DIR")]
    template: Option<PathBuf>,
    /// Seed of the whole study
    #[arg(long, default_value_t = Seed::DEFAULT.get())]
    seed: u64,
}

fn parse_signal(text: &str) -> Result<(String, f64)> {
    let (name, effect) = text
        .split_once('=')
        .ok_or_else(|| anyhow::anyhow!("expected a signal and its effect, as in sparse=1.2"))?;
    Ok((name.into(), effect.parse()?))
}

pub fn run(args: &Args) -> Result<()> {
    let template = data::template(&args.template.clone().unwrap_or_else(data::throat))?;
    let Lineages { a, w, .. } = template.lineages();
    let mut methods = methods();
    for wanted in &args.methods {
        anyhow::ensure!(
            methods.iter().any(|(name, _)| name == wanted),
            "there is no method {wanted:?}"
        );
    }
    methods.retain(|(name, _)| {
        args.methods.is_empty() || args.methods.iter().any(|wanted| wanted == name)
    });
    say!("signal\t{}", Vec::from_iter(methods.iter().map(|(name, _)| *name)).join("\t"))?;

    for &(ref name, effect) in &args.signals {
        let synthetic =
            |kind| Synthetic::new(kind, 50, [30, 30], Hypothesis::Alternative)?.scaled(effect);
        let resampled = |signal, samples, is_binary| {
            Resampled::new(
                &template,
                Resampling { signal, effect, samples, is_binary, ..Default::default() },
            )
        };
        let rates = match name.as_str() {
            "sparse" => power(&synthetic(SyntheticKind::SparseShift)?, &methods, args),
            "dense" => power(&synthetic(SyntheticKind::BroadShift)?, &methods, args),
            "dispersion" => power(&synthetic(SyntheticKind::Spread)?, &methods, args),
            "clade" => {
                power(&resampled(Signal::Linear(Taxa::Lineage(a)), 50, true)?, &methods, args)
            }
            "interaction" => power(
                &resampled(Signal::Interaction(Taxa::Lineage(w), Taxa::Lineage(a)), 60, false)?,
                &methods,
                args,
            ),
            _ => anyhow::bail!("there is no signal {name:?}"),
        }?;
        say!("{name}={effect}\t{}", rates.join("\t"))?;
    }
    Ok(())
}

/// All methods meet the same data sets. One that refuses them gets a dash.
fn power(
    scenario: &impl Scenario<Data = Dataset>,
    methods: &[(&str, Method)],
    args: &Args,
) -> Result<Vec<String>> {
    let decide = |replicate| {
        let seed = Seed::new(args.seed).child(replicate);
        let study = study_of(scenario.generate(seed.purpose("data")).0)?;
        let settings = Settings {
            plan: Plan { permutations: args.permutations, seed, ..Plan::default() },
            ..Settings::default()
        };
        Ok(Vec::from_iter(
            methods.iter().map(|(_, method)| rejects(&study, method, &settings, 0.05).ok()),
        ))
    };
    let decisions: Vec<_> =
        (0..args.replicates).into_par_iter().map(decide).collect::<Result<_>>()?;
    let rate = |method: usize| {
        let rejections: Option<usize> =
            decisions.iter().map(|row| row[method].map(usize::from)).sum();
        rejections
            .map_or("-".into(), |count| format!("{:.2}", count as f64 / decisions.len() as f64))
    };
    Ok((0..methods.len()).map(rate).collect())
}

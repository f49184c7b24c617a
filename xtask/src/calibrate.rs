//! Type I error of whole analyses, with default settings, on data in which nothing differs.

use std::path::Path;

use anyhow::Result;
use rand::seq::SliceRandom;
use ratiomics_core::{CountTable, Factor, Outcome, Scenario, Seed, Variable};
use ratiomics_io::{ReadOptions, Sources};
use ratiomics_omnibus::{Method, Rarefy, Settings, Study};
use ratiomics_permute::Plan;
use ratiomics_simulate::{
    Hypothesis, Simulated, Structure, StructuredNull, Synthetic, SyntheticKind,
};
use ratiomics_transform::thin;
use rayon::prelude::*;

const LEVEL: f64 = 0.05;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the settings whose names contain this
    #[arg(default_value = "")]
    filter: String,
    /// Null data sets for each setting
    #[arg(long, default_value_t = 2000)]
    replicates: u64,
    /// Relabellings for each test
    #[arg(long, default_value_t = 199)]
    permutations: usize,
}

/// One way to draw and analyse null data.
struct Setting {
    name: String,
    draw: Box<dyn Fn(Seed) -> Result<Study> + Sync>,
    method: Method,
    rarefy: Rarefy,
}

impl Setting {
    fn new(
        name: String,
        method: Method,
        draw: impl Fn(Seed) -> Result<Study> + Sync + 'static,
    ) -> Self {
        Self { name, draw: Box::new(draw), method, rarefy: Rarefy::Auto }
    }

    fn rejects(&self, replicate: u64, permutations: usize) -> Result<bool> {
        let seed = Seed::DEFAULT.purpose(&self.name).child(replicate);
        let study = (self.draw)(seed.purpose("data"))?;
        let plan = Plan { permutations, seed, ..Plan::default() };
        let settings = Settings { plan, rarefy: self.rarefy, ..Settings::default() };
        Ok(ratiomics_omnibus::run(&study, &self.method, &settings)?.finding.p_value().get()
            <= LEVEL)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let margin = 2.576 * (LEVEL * (1.0 - LEVEL) / args.replicates as f64).sqrt();
    println!(
        "A test at level {LEVEL} lies within {:.4} to {:.4} 99 times in 100.",
        LEVEL - margin,
        LEVEL + margin
    );
    for setting in settings()?.iter().filter(|setting| setting.name.contains(&args.filter)) {
        let rejections = (0..args.replicates)
            .into_par_iter()
            .map(|replicate| setting.rejects(replicate, args.permutations).map(u64::from))
            .sum::<Result<u64>>()?;
        println!("{:<48}{:.4}", setting.name, rejections as f64 / args.replicates as f64);
    }
    Ok(())
}

fn settings() -> Result<Vec<Setting>> {
    let selenergy = Method::SelEnergy(Default::default());
    let mut settings = Vec::new();
    for (name, structure) in [
        ("free", Structure::Free),
        ("strata", Structure::Strata),
        ("subjects", Structure::Subjects),
        ("mixed-subjects", Structure::MixedSubjects),
    ] {
        let scenario = StructuredNull::new(structure, 40)?;
        let draw = move |seed| study_of(scenario.generate(seed).0);
        settings.push(Setting::new(format!("selenergy/{name}"), selenergy.clone(), draw));
    }
    let scenario = Synthetic::new(SyntheticKind::SparseShift, 50, [20, 60], Hypothesis::Null)?;
    let draw = move |seed| study_of(scenario.generate(seed).0);
    settings.push(Setting::new("selenergy/scenario-4".into(), selenergy.clone(), draw));

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/throat/table.tsv");
    let throat = ratiomics_io::load(&Sources::new(&path), &ReadOptions::default())?.table;
    for (guard, rarefy) in [("thinned", Rarefy::Auto), ("unguarded", Rarefy::Never)] {
        for factor in [2.0, 5.0] {
            let throat = throat.clone();
            let draw = move |seed| one_group_thinned(&throat, factor, seed);
            let name = format!("selenergy/{guard}-{factor}x");
            settings.push(Setting { rarefy, ..Setting::new(name, selenergy.clone(), draw) });
        }
    }
    Ok(settings)
}

fn study_of(data: Simulated) -> Result<Study> {
    Ok(Study::new(data.table, Outcome::new(data.outcome)?)?
        .with_strata(data.strata)?
        .with_subjects(data.subjects)?)
}

/// Splits the samples in two at random, and divides the depth of one half by `factor`.
fn one_group_thinned(table: &CountTable, factor: f64, seed: Seed) -> Result<Study> {
    let mut shallow = Vec::from_iter((0..table.samples().len()).map(|sample| sample % 2 == 0));
    shallow.shuffle(&mut seed.generator());
    let depths = table.depths().into_iter().zip(&shallow);
    let depths =
        depths.map(|(depth, &shallow)| if shallow { depth / factor } else { depth } as u64);
    let thinned = thin(table, &Vec::from_iter(depths), seed)?;
    let groups = Factor::new(shallow.iter().map(bool::to_string));
    Ok(Study::new(thinned, Outcome::new(Variable::Categorical(groups))?)?)
}

//! Real tables with known changes, made by taking reads away at random, so that all else stays real.

use anyhow::Result;
use rand::RngExt;
use rand::seq::{SliceRandom, index};
use rand_distr::{Binomial, Distribution};
use ratiomics_analysis::{Dataset, Metadata, Roles};
use ratiomics_core::{CountTable, Generator, Matrix, summary};

use crate::data;

const FEATURES: usize = 300;

/// What is tested.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    /// Two groups of these sizes.
    Groups(usize, usize),
    /// Two of 50, with a batch that agrees with the group in 75% and changes a fifth of the features.
    Batch,
    Three,
    Number,
    /// Two draws of each of 30 samples, the second with some reads of another.
    Paired,
    /// The earlier or the later half of each daily series.
    Series,
    /// Two groups of such pairs by their two draws. Each main effect changes a fifth of the features.
    Interaction,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub name: &'static str,
    /// The folders of the tables, which the data sets take in turn.
    pub templates: &'static [&'static str],
    pub term: Term,
    /// The proportion of the features that change.
    pub changed: f64,
    pub fold: f64,
    pub is_one_way: bool,
    /// How many times fewer reads the second group has.
    pub shallower: f64,
}

const BASE: Cell = Cell {
    name: "base",
    templates: &["gut_standin", "ms_standin", "ibd"],
    term: Term::Groups(50, 50),
    changed: 0.1,
    fold: 4.0,
    is_one_way: false,
    shallower: 1.0,
};

/// The peers run on the first seven.
pub const CELLS: [Cell; 16] = [
    BASE,
    Cell { name: "one-way", changed: 0.2, is_one_way: true, ..BASE },
    Cell { name: "shallow", shallower: 5.0, ..BASE },
    Cell { name: "shallow-null", shallower: 5.0, changed: 0.0, ..BASE },
    Cell { name: "unequal", term: Term::Groups(70, 20), fold: 6.0, ..BASE },
    Cell { name: "small", term: Term::Groups(15, 15), fold: 16.0, ..BASE },
    Cell { name: "batch", term: Term::Batch, ..BASE },
    Cell { name: "twofold", fold: 2.0, ..BASE },
    Cell { name: "sixteenfold", fold: 16.0, ..BASE },
    Cell { name: "paired", term: Term::Paired, fold: 2.0, ..BASE },
    Cell { name: "series", term: Term::Series, templates: &["feeding"], ..BASE },
    Cell { name: "number", term: Term::Number, fold: 8.0, ..BASE },
    Cell { name: "three-groups", term: Term::Three, ..BASE },
    Cell { name: "interaction", term: Term::Interaction, ..BASE },
    Cell { name: "ibd", templates: &["ibd"], ..BASE },
    Cell { name: "mesc", templates: &["mesc"], ..BASE },
];

/// One data set.
pub struct Planted {
    pub data: Dataset,
    pub roles: Roles,
    /// Each feature's true log₂ fold change.
    pub changes: Vec<f64>,
}

/// The most prevalent features of a study.
pub fn template(folder: &std::path::Path) -> Result<Dataset> {
    let data = data::load(folder, "table.tsv")?;
    let mut features = summary::argsort_descending(&Vec::from_iter(
        data.table.occurrences().into_iter().map(|seen| seen as f64),
    ));
    features.truncate(FEATURES);
    Ok(Dataset { metadata: data.metadata, ..data.table.select_features(&features)?.into() })
}

impl Cell {
    pub fn draw(&self, template: &Dataset, generator: &mut Generator) -> Result<Planted> {
        let (mut counts, subjects, x) = self.samples(template, generator)?;
        let other = Vec::from_iter(x.iter().zip(&subjects).map(|(x, subject)| match self.term {
            Term::Batch => f64::from(generator.random_bool(0.25 + 0.5 * x)),
            _ => f64::from(self.term == Term::Interaction && subject % 3 == 0),
        }));
        let tested = Vec::from_iter(x.iter().zip(&other).map(|(&x, other)| match self.term {
            Term::Three => f64::from(x == 1.0),
            Term::Interaction => x * other,
            _ => x,
        }));
        let features = counts.column_count();
        let changes = some_changes(features, self.changed, self.fold, self.is_one_way, generator);
        thin(&mut counts, &tested, &changes, generator)?;
        thin(&mut counts, &tested, &vec![-self.shallower.log2(); features], generator)?;
        for values in [(other.contains(&1.0), &other), (self.term == Term::Interaction, &x)]
            .into_iter()
            .filter_map(|(acts, values)| acts.then_some(values))
        {
            thin(
                &mut counts,
                values,
                &some_changes(features, 0.2, 4.0, false, generator),
                generator,
            )?;
        }

        let table = CountTable::new(
            (0..x.len()).map(|sample| format!("s{sample:03}")),
            template.table.features(),
            counts,
        )?;
        let mut metadata = Metadata::new(table.samples())
            .with_column("subject", &subjects)?
            .with_column("other", other)?;
        metadata = metadata.with_column(
            "x",
            x.iter()
                .map(|x| if self.term == Term::Three { format!("g{x}") } else { x.to_string() }),
        )?;
        let roles = Roles {
            covariates: Vec::from_iter((self.term == Term::Batch).then(|| "other".into())),
            subject: subjects.windows(2).any(|pair| pair[0] == pair[1]).then(|| "subject".into()),
            formula: (self.term == Term::Interaction).then(|| "other * x".parse()).transpose()?,
            ..Roles::new(if self.term == Term::Interaction { "" } else { "x" })
        };
        Ok(Planted { data: Dataset { metadata: Some(metadata), ..table.into() }, roles, changes })
    }

    /// The counts, the subject and the tested value of each sample.
    fn samples(
        &self,
        template: &Dataset,
        generator: &mut Generator,
    ) -> Result<(Matrix, Vec<usize>, Vec<f64>)> {
        let counts = template.table.values();
        let mut order = Vec::from_iter(0..counts.row_count());
        if self.term == Term::Series {
            let metadata = template.require_metadata()?;
            let (subjects, days) = (metadata.partition(&["subject"])?, metadata.text("day")?);
            order.sort_by_key(|&sample| {
                (subjects.codes()[sample], days[sample].parse::<u32>().ok())
            });
            let subjects = subjects.select(&order);
            let halves = |&days: &usize| {
                let is_late = generator.random::<bool>();
                (0..days).map(move |day| f64::from((2 * day >= days) == is_late))
            };
            let x = subjects.sizes().iter().flat_map(halves).collect();
            return Ok((
                counts.select_rows(&order),
                subjects.codes().iter().map(|&own| own as usize).collect(),
                x,
            ));
        }
        order.shuffle(generator);
        if let Term::Paired | Term::Interaction = self.term {
            let subjects = if self.term == Term::Paired { 30 } else { 45 };
            let others =
                Vec::from_iter((0..2 * subjects).map(|_| generator.random_range(0..order.len())));
            let reads = |sample: usize, j| {
                0.7 * counts[(order[sample / 2], j)] + 0.3 * counts[(others[sample], j)]
            };
            let mixed = Matrix::from_fn(2 * subjects, counts.column_count(), |sample, j| {
                (reads(sample, j) + generator.random::<f64>()).floor()
            });
            return Ok((
                mixed,
                (0..2 * subjects).map(|sample| sample / 2).collect(),
                (0..2 * subjects).map(|sample| (sample % 2) as f64).collect(),
            ));
        }
        let (first, second) =
            if let Term::Groups(first, second) = self.term { (first, second) } else { (50, 50) };
        order.truncate(first + second);
        let value = |sample: usize| match self.term {
            Term::Three => (sample % 3) as f64,
            Term::Number => sample as f64 / order.len() as f64,
            _ => f64::from(sample >= first),
        };
        Ok((
            counts.select_rows(&order),
            (0..order.len()).collect(),
            (0..order.len()).map(value).collect(),
        ))
    }
}

fn some_changes(
    features: usize,
    proportion: f64,
    fold: f64,
    is_one_way: bool,
    generator: &mut Generator,
) -> Vec<f64> {
    let mut changes = vec![0.0; features];
    for (rank, feature) in
        index::sample(generator, features, (proportion * features as f64) as usize)
            .into_iter()
            .enumerate()
    {
        changes[feature] = if is_one_way || rank % 2 == 0 { -fold.log2() } else { fold.log2() };
    }
    changes
}

/// Gives each feature its log₂ fold change from the value 0 to the value 1. A rise takes reads from the low end.
fn thin(
    counts: &mut Matrix,
    values: &[f64],
    changes: &[f64],
    generator: &mut Generator,
) -> Result<()> {
    for (sample, value) in values.iter().enumerate() {
        for (count, &change) in
            counts.row_mut(sample).iter_mut().zip(changes).filter(|(_, change)| **change != 0.0)
        {
            *count = Binomial::new(*count as u64, (value * change - change.max(0.0)).exp2())?
                .sample(generator) as f64;
        }
    }
    Ok(())
}

//! Studies of several terms, made from real tables. The other terms always have effects.

use anyhow::Result;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use ratiomics_core::{CountTable, Factor, Generator, Matrix, Variable, summary};
use ratiomics_io::dataset::{Dataset, Metadata, Roles};
use ratiomics_omnibus::Study;
use ratiomics_transform::{Prevalence, ZeroReplacement, closure, filter_by_prevalence};

use super::real_designs::{Source, deplete_first, shuffled, some_features};

/// Fewer than in other rows, since there are many of these.
const COMMON_FEATURES: usize = 80;
/// The strength of every other term's effect, as a dose. It leaves about a quarter of the reads.
const OTHER_EFFECTS: f64 = 0.5;
/// The proportion of a later visit's reads that is its own, where a table has no series.
const DRIFT: f64 = 0.3;

/// The term that is tested, and what goes with it.
#[derive(Clone, Copy, PartialEq)]
pub enum Design {
    /// Three groups, which go with a number.
    ThreeGroups,
    /// Groups of subjects. A drug that is taken at some visits goes with them.
    Between,
    /// The second of two periods, with which the drug goes.
    Within,
    /// A treatment that some subjects have at every visit, some at none and some at a few.
    Mixed,
    /// Groups of subjects by before and after.
    Interaction,
    /// The same, where some features have both main effects. In every other design, each effect has
    /// features of its own.
    Overlapping,
    /// Two factors of independent samples, in unequal cells.
    Crossed,
    /// A censored time, whose hazard goes with a number.
    Survival,
}

/// The variables of one study.
struct Draft {
    /// Each with its name, and whether it holds labels.
    columns: Vec<(&'static str, Vec<f64>, bool)>,
    /// The variables that have effects, and the one that has the tested effect.
    others: Vec<Vec<f64>>,
    tested: Vec<f64>,
    formula: &'static str,
}

impl Design {
    /// The study of `subjects` subjects, in which the tested term has this `effect`.
    pub fn draw(
        self,
        source: &Source,
        subjects: usize,
        effect: f64,
        generator: &mut Generator,
    ) -> Result<Study> {
        let visits = match self {
            Self::ThreeGroups | Self::Crossed | Self::Survival => 1,
            Self::Interaction | Self::Overlapping => 2,
            Self::Between | Self::Within | Self::Mixed => 4,
        };
        let mut table = sampled(source, subjects, visits, generator)?;
        let Draft { columns, others, tested, formula } = self.draft(subjects, visits, generator);
        let mut order = shuffled(table.features().len(), generator);
        for (values, dose) in
            others.iter().map(|values| (values, OTHER_EFFECTS)).chain([(&tested, effect)])
        {
            table = deplete_first(
                &table,
                &order,
                &Vec::from_iter(values.iter().map(|value| dose * value)),
                generator,
            )?;
            match self {
                Self::Overlapping => order.shuffle(generator),
                _ => order.rotate_left(table.features().len() / 3),
            }
        }
        let subject = (0..subjects * visits).map(|sample| sample / visits);
        let mut metadata = Metadata::new(table.samples()).with_column("subject", subject)?;
        for (name, values, has_labels) in columns {
            let labels = has_labels
                .then(|| Variable::Categorical(Factor::new(values.iter().map(f64::to_string))));
            metadata =
                metadata.with_variable(name, &labels.unwrap_or(Variable::Continuous(values)))?;
        }
        // Where there are four visits, one in ten is missed.
        let kept = Vec::from_iter(
            (0..subjects * visits).filter(|_| visits < 4 || generator.random_bool(0.9)),
        );
        let table = filter_by_prevalence(&table.select_samples(&kept)?, Prevalence::ANY)?.table;
        let dataset =
            Dataset { metadata: Some(metadata), tree: source.tree.clone(), ..table.into() };
        let dataset = dataset.complete_in(&[])?;

        let roles = Roles { subject: (visits > 1).then(|| "subject".into()), ..Roles::new("time") };
        if self == Self::Survival {
            let roles =
                Roles { event: Some("event".into()), covariates: vec!["age".into()], ..roles };
            return Ok(Study::from_dataset(&dataset, &roles)?);
        }
        let mut terms = Study::of_terms(&dataset, &formula.parse()?, &roles)?;
        Ok(terms.pop().expect("the last term is tested").study?)
    }

    fn draft(self, subjects: usize, visits: usize, generator: &mut Generator) -> Draft {
        let mut uniform = |count| Vec::<f64>::from_iter((0..count).map(|_| generator.random()));
        let (age, chance, noise) =
            (uniform(subjects), uniform(subjects), uniform(subjects * visits));
        let each = |value: &dyn Fn(usize, usize) -> f64| {
            Vec::from_iter((0..subjects * visits).map(|sample| value(sample / visits, sample)))
        };
        // Groups of 50%, 30% and 20% of the subjects, or of 70% and 30%, which go with their age.
        let ranks = summary::ranks(&Vec::from_iter(
            age.iter().zip(&chance).map(|(age, chance)| age + 2.0 * chance),
        ));
        let above = |subject: usize, cut: f64| f64::from(ranks[subject] > cut * subjects as f64);
        let (group, ages) =
            (each(&|subject, _| above(subject, 0.7)), each(&|subject, _| age[subject]));
        let late = each(&|_, sample| f64::from(2 * (sample % visits) >= visits));
        let going_with = |values: &[f64]| {
            each(&|_, sample| f64::from(noise[sample] < 0.3 + 0.3 * values[sample]))
        };
        let product = |one: &[f64], other: &[f64]| each(&|_, sample| one[sample] * other[sample]);

        let with_drug = |tested: Vec<f64>| {
            let drug = going_with(&tested);
            let columns = vec![
                ("age", ages.clone(), false),
                ("drug", drug.clone(), true),
                ("tested", tested.clone(), true),
            ];
            Draft {
                columns,
                others: vec![ages.clone(), drug],
                tested,
                formula: "age + drug + tested",
            }
        };
        let crossed = |other: Vec<f64>| Draft {
            columns: vec![("group", group.clone(), true), ("other", other.clone(), true)],
            tested: product(&group, &other),
            others: vec![group.clone(), other],
            formula: "group * other",
        };
        match self {
            Self::Between => with_drug(group.clone()),
            Self::Within => with_drug(late),
            Self::Mixed => with_drug(each(&|subject, sample| {
                if subject % 2 == 0 { group[sample] } else { late[sample] }
            })),
            Self::Interaction | Self::Overlapping => crossed(late),
            Self::Crossed => crossed(going_with(&group)),
            Self::ThreeGroups => {
                let groups = each(&|subject, _| above(subject, 0.5) + above(subject, 0.8));
                let tested = groups.iter().map(|&group| f64::from(group == 1.0)).collect();
                let columns = vec![("age", ages.clone(), false), ("tested", groups, true)];
                Draft { columns, others: vec![ages], tested, formula: "age + tested" }
            }
            Self::Survival => {
                let times = each(&|subject, _| -chance[subject].ln() / (1.5 * age[subject]).exp());
                let events = each(&|_, sample| f64::from(times[sample] < 1.5 * noise[sample]));
                let seen = each(&|_, sample| times[sample].min(1.5 * noise[sample]));
                let columns = vec![
                    ("age", ages.clone(), false),
                    ("time", seen, false),
                    ("event", events, true),
                ];
                Draft { columns, others: vec![ages], tested: chance, formula: "" }
            }
        }
    }
}

/// The visits of one subject after another: consecutive days of a real series, forwards or backwards.
/// Without series, a subject is one sample, to which each visit adds some reads of another.
fn sampled(
    source: &Source,
    subjects: usize,
    visits: usize,
    generator: &mut Generator,
) -> Result<CountTable> {
    let features = some_features(&source.table, COMMON_FEATURES, generator);
    let (counts, mut rows) = (source.table.values().select_columns(&features), Vec::new());
    let order = shuffled(counts.row_count(), generator);
    for &own in order.iter().cycle().take(subjects) {
        if let Some(series) = source.series.choose(generator).filter(|_| visits > 1) {
            let mut days =
                series[generator.random_range(0..=series.len() - visits)..][..visits].to_vec();
            if generator.random() {
                days.reverse();
            }
            rows.extend(days.into_iter().map(|day| counts.row(day).to_vec()));
            continue;
        }
        for _ in 0..visits {
            let (other, drift) = (
                counts.row(generator.random_range(0..order.len())),
                if visits > 1 { DRIFT } else { 0.0 },
            );
            let mixed = |(own, other): (&f64, &f64)| {
                ((1.0 - drift) * own + drift * other + generator.random::<f64>()).floor()
            };
            rows.push(counts.row(own).iter().zip(other).map(mixed).collect());
        }
    }
    let samples = (0..rows.len()).map(|sample| format!("{sample:04}"));
    Ok(CountTable::new(
        samples,
        features.iter().map(|&feature| &source.table.features()[feature]),
        Matrix::from_rows(&rows)?,
    )?)
}

/// Groups of 15 and 45, of which the first lies twice as far from their common centre, and is moved by the `effect`.
pub fn unequal_dispersions(
    source: &Source,
    effect: f64,
    generator: &mut Generator,
) -> Result<Study> {
    let table =
        source.table.select_features(&some_features(&source.table, COMMON_FEATURES, generator))?;
    let mut clr = ZeroReplacement::Multiplicative
        .apply(&filter_by_prevalence(&table, Prevalence::TENTH)?.table)?
        .clr();
    clr.centre_columns();
    let drawn = Vec::from_iter((0..60).map(|_| generator.random_range(0..clr.row_count())));
    let values = Matrix::from_fn(60, clr.column_count(), |sample, feature| {
        let own = clr[(drawn[sample], feature)];
        if sample < 15 { 2.0 * own + effect * (feature % 3) as f64 } else { own }.exp()
    });
    let table = CountTable::with_numbered_ids(values)?;
    let metadata =
        Metadata::new(table.samples()).with_column("group", (0..60).map(|sample| sample < 15))?;
    let table = table.with_values(closure(&table)?)?;
    Ok(Study::from_dataset(
        &Dataset { metadata: Some(metadata), ..table.into() },
        &Roles::new("group"),
    )?)
}

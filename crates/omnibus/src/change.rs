//! An interaction with time as a study of each subject's change.
//!
//! Regressing the main effects out of a sparse table does not hide them from a forest or a search. But
//! the change in a subject's log-ratios is itself a composition, which can be tested against its group.

use ratiomics_core::{CountTable, Matrix, Outcome, Partition, Variable, summary};
use ratiomics_model::{ModelMatrix, Term};
use ratiomics_transform::{ZeroReplacement, closure};

use crate::{AnalysisError, Study};

/// A feature sets the groups apart if at the start they explain this many times what chance would.
const APART: f64 = 4.0;
/// How the labels of a first visit begin.
const START: [&str; 3] = ["pre", "before", "base"];
/// For a forest, changes are scaled down this much before they become abundances. A clade's sum then
/// follows the mean change of its features, weighted by their abundance, and not the largest change.
const DAMPING: f64 = 0.01;

/// How the changes were taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Such as `from week 0 to 6`, or `with rising day`.
    pub span: String,
    /// The samples of subjects that were seen at only one time.
    pub unpaired_samples: Vec<String>,
    /// The features that differ between the groups from the start. Their changes would give the groups
    /// away without any interaction, since a feature that is absent cannot change.
    pub unlike_features: Vec<String>,
}

/// The study with one row for each subject, which bears the ID of its first sample.
pub(crate) fn of(study: &Study, is_for_forest: bool) -> Result<(Study, Change), AnalysisError> {
    let (subjects, group, Time { name: time, times, span, has_start }) =
        layout(study).ok_or(AnalysisError::NoChanges)?;
    let is_constant = |levels: Partition| levels.is_constant_within(subjects);
    let mut covariates = study.covariates().into_iter().flat_map(|covariates| covariates.iter());
    if !covariates.all(|(name, variable)| name == time || is_constant(variable.partition()))
        || !study.strata().cloned().is_none_or(is_constant)
    {
        return Err(AnalysisError::NoChanges);
    }
    let varies = |own: &Vec<usize>| own.iter().any(|&sample| times[sample] != times[own[0]]);
    let (paired, unpaired): (Vec<_>, Vec<_>) = subjects.members().into_iter().partition(varies);
    let (table, firsts) = (study.table(), Vec::from_iter(paired.iter().map(|own| own[0])));
    let outcome = Outcome::new(group.select(&firsts))?;

    let clr = ZeroReplacement::Multiplicative.apply(table)?.clr();
    let lines = Vec::from_iter(paired.iter().map(|own| Line::new(&clr, own, &times)));
    let whole = Partition::whole(lines.len());
    let groups =
        ModelMatrix::spanning(&whole, Term::new("group", outcome.variable()).columns().to_vec());
    let [first, last] = [0, 1].map(|end| {
        let at_end = |feature: usize| lines.iter().map(|line| line.ends[end][feature]).collect();
        Vec::from_iter(
            (0..table.features().len()).map(|feature| explained(&groups, at_end(feature))),
        )
    });
    let start = if has_start || summary::dot(&first, &first) <= summary::dot(&last, &last) {
        first
    } else {
        last
    };
    let (unlike, kept): (Vec<_>, Vec<_>) =
        (0..start.len()).partition(|&feature| start[feature] > APART);

    let abundances = closure(table)?.centre_columns();
    // Slopes become changes over a typical subject's time, so that the unit of time does not matter.
    let duration = summary::median(lines.iter().map(|line| line.duration));
    let values = Matrix::from_fn(lines.len(), kept.len(), |subject, column| {
        let change = duration * lines[subject].slopes[kept[column]];
        if is_for_forest {
            abundances[kept[column]] * (DAMPING * change).exp()
        } else {
            change.clamp(-200.0, 200.0).exp()
        }
    });
    let ids = |ids: &[String], places: &[usize]| {
        Vec::from_iter(places.iter().map(|&place| ids[place].clone()))
    };
    let changes =
        CountTable::new(ids(table.samples(), &firsts), ids(table.features(), &kept), values)?;
    let changes = Study::new(changes, outcome)?
        .with_strata(study.strata().map(|strata| strata.select(&firsts)))?;
    let change = Change {
        span,
        unpaired_samples: ids(table.samples(), &unpaired.concat()),
        unlike_features: ids(table.features(), &unlike),
    };
    Ok((changes.with_tree(study.tree().cloned())?, change))
}

/// The variable that varies within subjects.
struct Time<'a> {
    name: &'a str,
    times: Vec<f64>,
    span: String,
    /// Whether the least time is known to be the first. Otherwise that is where the groups differ less.
    has_start: bool,
}

/// The subjects, the variable that is constant within them, and the one that is not.
fn layout(study: &Study) -> Option<(&Partition, &Variable, Time<'_>)> {
    let subjects = study.subjects()?;
    let (constant, varying): (Vec<_>, Vec<_>) = study
        .interaction()?
        .iter()
        .partition(|(_, variable)| variable.partition().is_constant_within(subjects));
    let (&[(_, group)], &[(name, time)]) = (&constant[..], &varying[..]) else { return None };
    let factor = match time {
        Variable::Categorical(factor) => factor,
        Variable::Continuous(times) => {
            return Some((
                subjects,
                group,
                Time {
                    name,
                    times: times.clone(),
                    span: format!("with rising {name}"),
                    has_start: true,
                },
            ));
        }
    };
    let levels = factor.levels();
    let numbers = Option::<Vec<f64>>::from_iter(
        levels.iter().map(|level| level.parse().ok().filter(|x: &f64| x.is_finite())),
    );
    let is_start = |level: &String| START.iter().any(|word| level.to_lowercase().starts_with(word));
    let has_start = numbers.is_some() || levels.iter().filter(|level| is_start(level)).count() == 1;
    let place = |own: usize| (!is_start(&levels[own]), &levels[own]);
    let numbers = numbers.or_else(|| {
        (levels.len() == 2)
            .then(|| [0, 1].map(|own| f64::from(place(own) > place(1 - own))).to_vec())
    })?;
    let order = summary::argsort(&numbers);
    let span = format!("from {name} {} to {}", levels[order[0]], levels[order[levels.len() - 1]]);
    let times = factor.partition().codes().iter().map(|&level| numbers[level as usize]).collect();
    Some((subjects, group, Time { name, times, span, has_start }))
}

/// The least-squares line of each of one subject's log-ratios over time.
struct Line {
    slopes: Vec<f64>,
    /// Its values at the first and the last time.
    ends: [Vec<f64>; 2],
    duration: f64,
}

impl Line {
    fn new(clr: &Matrix, samples: &[usize], times: &[f64]) -> Self {
        let (mut times, mut own) =
            (Vec::from_iter(samples.iter().map(|&sample| times[sample])), clr.select_rows(samples));
        summary::centre(&mut times);
        let means = own.centre_columns();
        let slopes = Vec::from_iter(
            own.transposed()
                .rows()
                .map(|values| summary::dot(values, &times) / summary::dot(&times, &times)),
        );
        let range = [f64::min, f64::max].map(|pick| times.iter().copied().fold(0.0, pick));
        let ends = range.map(|time| {
            means.iter().zip(&slopes).map(|(mean, slope)| mean + slope * time).collect()
        });
        Self { slopes, ends, duration: range[1] - range[0] }
    }
}

/// How many times more of the `values` the `groups` explain than chance would.
fn explained(groups: &ModelMatrix, mut values: Vec<f64>) -> f64 {
    summary::standardise(&mut values);
    summary::mean(&Vec::from_iter(
        groups.columns().iter().map(|column| summary::dot(column, &values).powi(2)),
    ))
}

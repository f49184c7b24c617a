//! The two analyses of real data. Both take ρ on the ALR scale, with the last feature as reference.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use ratiomics_core::{CountTable, Matrix, pairs, summary};
use ratiomics_proportion::Scale;
use ratiomics_report::{Mark, Panel, Series};
use ratiomics_transform::{Prevalence, Prior, ZeroReplacement};

use super::estimators::{ESTIMATORS, LIGHT_PENALTY, fit};
use crate::data;
use crate::reproduce::lab::Lab;
use crate::reproduce::published::Sheet;
use crate::reproduce::report::{Report, Value, number};

const TOP: usize = 100;
/// The length of the paper's Tables 1 and 2.
const TABLE: usize = 25;
const PLOTTED_PAIRS: usize = 3000;
const HEADER: [&str; 6] = ["group", "estimator", "rank", "feature_1", "feature_2", "value"];

pub fn stem_cells(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(
        &["stage"],
        &["top_100_shared_with_empirical", "top_100_shared_with_published"],
    );
    let Some(folder) = lab.inputs.find("mesc") else {
        report.skip("the stem cells", "mesc/cell_cycle_table.tsv");
        return Ok(report);
    };
    report.on("mesc");
    let stages = data::by_group(&folder, "cell_cycle_table.tsv", "stage")?;
    let features = Vec::from_iter(0..stages[0].1.features().len());
    let features = &features[features.len().saturating_sub(lab.pick(30, usize::MAX, usize::MAX))..];
    let genes = Sheet::read(&folder.join("genes.tsv"), b'\t')?;
    let symbols = HashMap::from_iter(genes.cells("feature", &[]).zip(genes.cells("symbol", &[])));
    let [their_pairs, their_differences] = ["pairs", "differences"]
        .map(|name| lab.inputs.published(&format!("proportionality_mesc_top_{name}")));
    let (their_pairs, their_differences) = (their_pairs?, their_differences?);

    let mut found = Vec::new();
    for (stage, overlap) in [("G1", 56.0), ("G2M", 38.0), ("S", 40.0)] {
        let table = stages
            .iter()
            .find(|(own, _)| own == stage)
            .with_context(|| format!("no cell has the stage {stage}"))?;
        let all = Rho::all(
            lab,
            &format!("stem-cells/{stage}"),
            &table.1.select_features(features)?,
            &ESTIMATORS,
        )?;
        for rho in &all {
            rho.list(&mut report, "pairs", stage, &symbols);
            let their_name = if rho.estimator == "empirical" { "empirical" } else { "model" };
            let shared =
                rho.shared_with(&their_pairs, &[("stage", stage), ("estimator", their_name)]);
            report.add(
                &[stage],
                rho.estimator,
                "top_100_shared_with_published",
                Value::single(shared),
                None,
            );
        }
        compare_with_empirical(&mut report, stage, &all, Some(overlap));
        found.push((stage, all));
    }
    for ((first, ones), (second, others)) in
        pairs::all(found.len()).map(|(a, b)| (&found[a], &found[b]))
    {
        let name = format!("{first} less {second}");
        for difference in ones.iter().zip(others).map(|(one, other)| one.less(other)) {
            difference.list(&mut report, "differences", &name, &symbols);
            let shared = difference
                .shared_with(&their_differences, &[("stage_a", first), ("stage_b", second)]);
            report.add(
                &[&name],
                difference.estimator,
                "top_100_shared_with_published",
                Value::single(shared),
                None,
            );
            let has_cinp = |(_, pair): &(f64, [&str; 2])| {
                pair.iter().any(|id| symbols.get(id) == Some(&"Cinp"))
            };
            let count = difference.top(TABLE).filter(has_cinp).count() as f64;
            let theirs = (name == "G1 less G2M" && difference.estimator.starts_with("joint-mode"))
                .then_some(25.0);
            report.add(
                &[&name],
                difference.estimator,
                "top_25_with_cinp",
                Value::single(Some(count)),
                theirs,
            );
        }
    }
    Ok(report)
}

pub fn genera(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["comparison"], &["pairs"]);
    let Some(folder) = lab.inputs.own_or_stand_in("ms") else {
        report.skip("the genus study", "ms/table.tsv");
        return Ok(report);
    };
    report.on(&folder.label);
    let mut groups = data::by_group(&folder.data, "table.tsv", "group")?;
    ensure!(
        groups.len() == 2,
        "the genus study needs two values of `group`, but has {}",
        groups.len()
    );
    groups.sort_by_key(|(name, _)| ["control", "NGT"].contains(&name.as_str()));
    let whole = data::load(&folder.data, "table.tsv")?.table;
    let (needed, occurrences) =
        (Prevalence::new(0.9)?.of(whole.samples().len()), whole.occurrences());
    let common = (0..occurrences.len()).filter(|&feature| occurrences[feature] >= needed);
    let common = Vec::from_iter(common.take(lab.pick(30, usize::MAX, usize::MAX)));

    // With the stem cells' 299 genes, so light a penalty would take many minutes.
    let estimators = [&ESTIMATORS[..], &[LIGHT_PENALTY]].concat();
    let (mut plain, mut replaced, no_symbols) = (Vec::new(), Vec::new(), HashMap::new());
    for (name, table) in &groups {
        let table = table.select_features(&common)?;
        let all = Rho::all(lab, &format!("genera/{name}"), &table, &estimators)?;
        all.iter().for_each(|rho| rho.list(&mut report, "pairs", name, &no_symbols));
        compare_with_empirical(&mut report, name, &all, None);
        plain.push(all);
        replaced.push(Rho::all(
            lab,
            &format!("genera/{name}/replaced"),
            &without_zeros(&table)?,
            &estimators,
        )?);
    }
    for (((cases, controls), other_cases), other_controls) in
        plain[0].iter().zip(&plain[1]).zip(&replaced[0]).zip(&replaced[1])
    {
        let (difference, other) = (cases.less(controls), other_cases.less(other_controls));
        let name = format!("{} less {}", groups[0].0, groups[1].0);
        difference.list(&mut report, "differences", &name, &no_symbols);
        other.list(&mut report, "differences", &format!("{name}, zeros replaced"), &no_symbols);
        for (comparison, count, theirs) in [
            ("top 100 in both groups", cases.shared(TOP, controls, TOP), 30.0),
            (
                "top 25 differences larger in cases",
                difference.top(TABLE).filter(|(value, _)| *value > 0.0).count() as f64,
                23.0,
            ),
            ("top 25 kept when zeros are replaced", other.shared(TABLE, &difference, TABLE), 13.0),
            ("top 25 then within the first top 100", other.shared(TABLE, &difference, TOP), 25.0),
        ] {
            let theirs = (cases.estimator.starts_with("joint-mode")).then_some(theirs);
            report.add(&[comparison], cases.estimator, "pairs", Value::single(Some(count)), theirs);
        }
    }
    Ok(report)
}

/// Gives each zero its Bayesian-multiplicative pseudo-count, rounded up, as the model takes whole reads.
fn without_zeros(table: &CountTable) -> Result<CountTable> {
    let (counts, proportions) =
        (table.values(), ZeroReplacement::Bayesian(Prior::Geometric).apply(table)?.proportions());
    let scales =
        Vec::from_iter(counts.rows().zip(proportions.rows()).map(|(counts, proportions)| {
            counts
                .iter()
                .zip(proportions)
                .find(|(count, _)| **count > 0.0)
                .map_or(1.0, |(count, proportion)| count / proportion)
        }));
    let count = |i, j| {
        if counts[(i, j)] > 0.0 { counts[(i, j)] } else { (scales[i] * proportions[(i, j)]).ceil() }
    };
    Ok(table.with_values(Matrix::from_fn(counts.row_count(), counts.column_count(), count))?)
}

/// The paper's Figure 4, and the overlaps of its Figure S6.
fn compare_with_empirical(report: &mut Report, group: &str, all: &[Rho], published: Option<f64>) {
    let [empirical, others @ ..] = all else { return };
    let mut panel = Panel::new(group, "empirical ρ", "model-based ρ");
    for rho in others {
        let shared = Value::single(Some(rho.shared(TOP, empirical, TOP)));
        report.add(
            &[group],
            rho.estimator,
            "top_100_shared_with_empirical",
            shared,
            published.filter(|_| rho.estimator.starts_with("joint-mode")),
        );
        let zeros = rho.values.iter().filter(|&&value| value == 0.0).count() as f64
            / rho.values.len() as f64;
        report.add(&[group], rho.estimator, "share_of_zeros", Value::single(Some(zeros)), None);
        let points = empirical.values.iter().copied().zip(rho.values.iter().copied());
        panel.series.push(Series {
            mark: Mark::Faint,
            ..Series::new(rho.estimator, points.step_by(rho.values.len().div_ceil(PLOTTED_PAIRS)))
        });
    }
    report.panels.push(panel);
}

/// A value for each pair of features: ρ, or a difference in it.
struct Rho {
    estimator: &'static str,
    features: Vec<String>,
    values: Vec<f64>,
}

impl Rho {
    /// One for each estimator; in a shard, only its own.
    fn all(
        lab: &Lab,
        experiment: &str,
        table: &CountTable,
        estimators: &[&'static str],
    ) -> Result<Vec<Self>> {
        let reference = table.features().len() - 1;
        let values = lab.replicates(experiment, estimators.len(), |one| {
            let scale = Scale::Alr { reference };
            let rho = fit(estimators[one.index], table, scale)?.on(scale)?.rho();
            Ok((
                one.index,
                Vec::from_iter(pairs::all(reference).map(|pair| (1e6 * rho[pair]).round() / 1e6)),
            ))
        })?;
        let features = &table.features()[..reference];
        Ok(values
            .into_iter()
            .map(|(index, values)| Self {
                estimator: estimators[index],
                features: features.to_vec(),
                values,
            })
            .collect())
    }

    fn less(&self, other: &Self) -> Self {
        let values =
            self.values.iter().zip(&other.values).map(|(one, other)| one - other).collect();
        Self { values, features: self.features.clone(), ..*self }
    }

    /// The pairs that are furthest from 0, and not 0.
    fn top(&self, count: usize) -> impl Iterator<Item = (f64, [&str; 2])> {
        let pairs = Vec::from_iter(pairs::all(self.features.len()));
        let order = summary::argsort(&Vec::from_iter(self.values.iter().map(|value| -value.abs())));
        let describe = move |place: usize| {
            (
                self.values[place],
                <[usize; 2]>::from(pairs[place]).map(|j| self.features[j].as_str()),
            )
        };
        order.into_iter().take(count).map(describe).filter(|(value, _)| *value != 0.0)
    }

    fn shared(&self, count: usize, other: &Self, other_count: usize) -> f64 {
        let theirs = Vec::from_iter(other.top(other_count).map(|(_, pair)| pair));
        self.top(count).filter(|(_, pair)| theirs.contains(pair)).count() as f64
    }

    /// How many of its top pairs are in a published list, if there is one.
    fn shared_with(&self, sheet: &Sheet, filter: &[(&str, &str)]) -> Option<f64> {
        let theirs = Vec::from_iter(sheet.cells("id_1", filter).zip(sheet.cells("id_2", filter)));
        let is_theirs = |&(_, [one, other]): &(f64, [&str; 2])| {
            theirs.contains(&(one, other)) || theirs.contains(&(other, one))
        };
        (!theirs.is_empty()).then(|| self.top(TOP).filter(is_theirs).count() as f64)
    }

    fn list(
        &self,
        report: &mut Report,
        list: &'static str,
        group: &str,
        symbols: &HashMap<&str, &str>,
    ) {
        for (rank, (value, pair)) in (1..).zip(self.top(TOP)) {
            let [one, other] = pair.map(|id| symbols.get(id).copied().unwrap_or(id));
            let cells =
                [group, self.estimator, &format!("{rank}"), one, other, &number(Some(value))];
            report.list(list, &HEADER, cells.map(String::from));
        }
    }
}

//! How many log-ratios each selector keeps, how redundant they are, and how well they separate.

use std::time::Instant;

use anyhow::Result;
use ratiomics_core::{Matrix, Objective, Scenario, Seed, Selector, pairs, summary};
use ratiomics_distance::CombinedObjective;
use ratiomics_forest::{Classifier, Options, Ranking, Splits};

use ratiomics_select::{Boruta, Elimination, InformationGain, Lasso, ScoredRatio};
use ratiomics_selenergy::clustering_coefficient;
use ratiomics_simulate::{Hypothesis, Synthetic, SyntheticKind};

use super::super::decisions::settings;
use super::names::{DESIGNS, PUBLISHED};
use super::trial::Trial;
use crate::data::study_of;
use crate::reproduce::lab::{Lab, Record, column};
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;
use crate::reproduce::table::Value;

/// Each method, and its name in the published table.
const METHODS: [(&str, &str); 6] = [
    (PUBLISHED, "SelEnergyPerm"),
    ("selenergy", ""),
    ("lasso", "LASSO"),
    ("boruta", "Boruta"),
    ("rfe", "RFE"),
    ("information-gain", "InformationGain"),
];

/// Each measure, and its published column. The authors score a method that selects fewer than two
/// ratios as if it had selected all, and so do these measures, apart from `ratios`.
const MEASURES: [(&str, &str); 7] = [
    ("ratios", ""),
    ("fewer_than_two", "all_ratios_fraction"),
    ("ratios_as_published", "mean_ratios"),
    ("clustering", "mean_clustering_coefficient"),
    ("combined_f", "mean_combined_f"),
    ("scaled_combined_f", ""),
    ("seconds", "mean_seconds"),
];

pub fn selection(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["scenario", "design", "taxa"]);
    let published = lab.inputs.published("selenergyperm_feature_selection")?;
    for (kind, scenario) in SyntheticKind::ALL.into_iter().zip(["1", "2", "3", "4", "5"]) {
        for (design, sizes) in DESIGNS.into_iter().take(lab.pick(1, 2, 2)) {
            for taxa in lab.grid(&[12], &[50, 100, 150, 200, 250]) {
                let (data, taxa) =
                    (Synthetic::new(kind, taxa, sizes, Hypothesis::Alternative)?, taxa.to_string());
                let experiment = format!("selection/{scenario}/{design}/{taxa}");
                let records = lab.replicates(&experiment, lab.pick(1, 20, 200), |one| {
                    select(&data, lab.pick(19, 199, 199), one.seed)
                })?;
                // The authors' script exchanges the names of the designs, so the sizes identify them.
                let sizes = format!("{}/{}", sizes[0], sizes[1]);
                for (method, their_name) in METHODS {
                    let filter = [
                        ("scenario", scenario),
                        ("group_sizes_in_script", &sizes),
                        ("taxa", &taxa),
                        ("method", their_name),
                    ];
                    for (measure, their_column) in MEASURES {
                        let values = column(&records, &format!("{method}/{measure}"));
                        let value = if measure == "fewer_than_two" {
                            Value::rate(&values)
                        } else {
                            Value::mean(&values)
                        };
                        report.add(
                            &[scenario, design, &taxa],
                            method,
                            measure,
                            value,
                            published.number(their_column, &filter),
                        );
                    }
                }
            }
        }
    }
    let rows = ["clustering", "combined_f", "ratios_as_published"];
    let figure = |design| {
        Plot::new(Style::Curves, &rows, "taxa")
            .panels(&["measure", "scenario"], 5)
            .only("design", &[design])
    };
    report.plot("", "Figure 2: the selected log-ratios, in balanced groups", figure("balanced"));
    report.plot(
        "s2",
        "Figure S2: the selected log-ratios, in unbalanced groups",
        figure("unbalanced"),
    );
    let times = Plot::new(Style::Curves, &["seconds"], "taxa").panels(&["design", "scenario"], 5);
    report.plot("s1", "Figure S1: the time to select", times);
    Ok(report)
}

fn select(scenario: &Synthetic, permutations: usize, seed: Seed) -> Result<Record> {
    let (study, settings) =
        (study_of(scenario.generate(seed.purpose("data")).0)?, settings(permutations, seed));
    let start = Instant::now();
    let trial = Trial::new(&study, &settings)?;
    let (Trial { prepared, groups, design, .. }, rule) = (&trial, trial.rule(None)?);
    let classes = groups.partition();
    let seconds = start.elapsed().as_secs_f64();

    let all = Vec::from_iter(pairs::all(prepared.features().len()));
    let ratios =
        Matrix::from_rows(all.iter().map(|&(one, other)| prepared.dcv().log_ratio(one, other)))?;
    let (values, mut record) = (ratios.transposed(), Record::default());
    let mut describe = |method: &str, (chosen, seconds): (Vec<usize>, f64)| {
        let mut set = |measure: &str, value: f64| record.set(format!("{method}/{measure}"), value);
        set("seconds", seconds);
        set("ratios", chosen.len() as f64);
        set("fewer_than_two", (chosen.len() < 2).into());
        let chosen = if chosen.len() < 2 { (0..all.len()).collect() } else { chosen };
        set("ratios_as_published", chosen.len() as f64);
        set(
            "clustering",
            clustering_coefficient(chosen.iter().map(|&ratio| all[ratio])).unwrap_or(f64::NAN),
        );
        let mut columns = ratios.select_rows(&chosen);
        (0..chosen.len()).for_each(|ratio| summary::standardise(columns.row_mut(ratio)));
        set("combined_f", CombinedObjective::new(classes).start(&Vec::from_iter(columns.rows())));
        set("scaled_combined_f", rule.scaled_combined_f(columns.transposed(), classes)?);
        anyhow::Ok(())
    };

    let places = |signature: &[ScoredRatio]| {
        let place = |one: &ScoredRatio| {
            pairs::index(prepared.features().len(), one.numerator, one.denominator)
        };
        signature.iter().map(place).collect()
    };
    describe(PUBLISHED, (places(&rule.signature), seconds))?;
    // Our rule needs the whole test to choose its arm.
    describe(
        "selenergy",
        timed(|| {
            let arm = ratiomics_selenergy::test(
                prepared,
                groups,
                design,
                &Default::default(),
                &settings.plan,
            )?
            .reported
            .arm;
            let tree = prepared.spanning_tree(classes)?;
            let kept = prepared.search(&tree, classes, arm, &Default::default())?.kept;
            anyhow::Ok(places(&Vec::from_iter(kept.iter().map(|&rank| tree[rank]))))
        })?,
    )?;
    let random_trees = Classifier {
        options: Options { splits: Splits::Random, ..Default::default() },
        ranking: Ranking::Impurity,
    };
    let forest = Classifier { ranking: Ranking::ClassPermutation, ..Default::default() };
    describe("lasso", timed(|| Lasso::default().select(&values, classes, seed))?)?;
    describe("boruta", timed(|| Boruta::new(random_trees).select(&values, classes, seed))?)?;
    describe("rfe", timed(|| Elimination::new(forest).select(&values, classes, seed))?)?;
    describe("information-gain", timed(|| InformationGain.select(&values, classes, seed))?)?;
    Ok(record)
}

fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, f64), E> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}

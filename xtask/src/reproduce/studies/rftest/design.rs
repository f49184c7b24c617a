//! The paper's section 3.1.1: one choice within RFtest at a time, on S1 with a binary outcome.

use anyhow::Result;
use ratiomics_core::summary;
use ratiomics_omnibus::{Settings, Study};
use ratiomics_report::{Figure, Mark, Panel, Series};
use ratiomics_rftest::{ErrorRate, Options};
use ratiomics_simulate::{Resampling, Signal};

use super::choice::{Choice, beside_shortcut};
use super::setup::{dense_signals, difference, draw, effects, name, replicates};
use crate::reproduce::lab::{Lab, Record, column};
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;
use crate::reproduce::table::{LEVEL, Value};

/// The default keeps OTUs in 4% of the samples, and its mtry is about 3% of their number.
const CHOICES: [(&str, Choice); 11] = [
    ("training error", Choice::Error(ErrorRate::Training)),
    (".632 error", Choice::Error(ErrorRate::Point632)),
    (".632+ error", Choice::Error(ErrorRate::Point632Plus)),
    ("hard votes", Choice::HardVotes),
    ("prevalence 2%", Choice::Prevalence(0.02)),
    ("prevalence 10%", Choice::Prevalence(0.1)),
    ("prevalence 20%", Choice::Prevalence(0.2)),
    ("mtry 0.5%", Choice::Mtry(0.005)),
    ("mtry 10%", Choice::Mtry(0.1)),
    ("100 trees", Choice::Trees(100)),
    ("1000 trees", Choice::Trees(1000)),
];
const DEFAULT: &str = "default";
const SHORTCUT: &str = "Wilcoxon shortcut";

/// Each figure of power: its file, its title, and the choices that it holds beside the default.
const FIGURES: [(&str, &str, &[&str]); 5] = [
    (
        "",
        "Figure S1: the estimate of the error",
        &["training error", ".632 error", ".632+ error", "hard votes"],
    ),
    ("s3", "Figure S3: permutations against a Wilcoxon test", &[SHORTCUT]),
    ("s4", "Figure S4: the filter", &["prevalence 2%", "prevalence 10%", "prevalence 20%"]),
    ("s5", "Figure S5: the features tried at each split", &["mtry 0.5%", "mtry 10%"]),
    ("s6b", "Figure S6B: the number of trees", &["100 trees", "1000 trees"]),
];

pub fn design(lab: &Lab) -> Result<Report> {
    let (mut report, pool) = (Report::new(&["signal", "effect", "choice"]), lab.inputs.pool()?);
    report.on(&pool.label);
    let (signals, mut scatter) = (dense_signals(pool.data.lineages().a), Vec::new());
    for (signal, taxa) in signals {
        let mut p_values = Vec::new();
        for effect in effects(lab, true) {
            let scenario =
                Resampling { signal: Signal::Linear(taxa), effect, ..Default::default() };
            p_values.extend(compare_power(lab, &mut report, signal, scenario)?);
        }
        let series = vec![Series { mark: Mark::Faint, ..Series::new("", p_values) }];
        scatter.push(Panel {
            series,
            ..Panel::new(signal, "p-value from permutations", "p-value of the Wilcoxon test")
        });
    }
    let (signal, taxa) = signals[1];
    compare_costs(
        lab,
        &mut report,
        signal,
        Resampling { signal: Signal::Linear(taxa), effect: 1.5, ..Default::default() },
    )?;

    let with_default = |choices: &[&'static str]| [&[DEFAULT], choices].concat();
    for (name, title, choices) in FIGURES {
        let curves =
            Plot::new(Style::Curves, &["power"], "effect").series("choice").panels(&["signal"], 2);
        report.plot(name, title, curves.only("choice", &with_default(choices)));
    }
    report.figure(
        "s2",
        Figure { title: "Figure S2: the two p-values".into(), panels: scatter, columns: 2 },
    );
    let times = Plot::new(Style::Points, &["seconds"], "choice")
        .only("choice", &with_default(FIGURES[2].2));
    report.plot("s4-time", "Figure S4: the time of 16 forests", times);
    let variances = Plot::new(Style::Points, &["variance"], "choice")
        .only("choice", &["100 trees", DEFAULT, "1000 trees"]);
    report.plot("s6a", "Figure S6A: the variance of the error", variances);
    Ok(report)
}

/// Runs one experiment on the data sets of a scenario.
fn run(
    lab: &Lab,
    scenario: Resampling,
    (label, count): (&str, usize),
    measure: impl Fn(&Study, Settings) -> Result<Record> + Sync,
) -> Result<Vec<Record>> {
    lab.replicates(&format!("rf-design/{}/{label}", name(lab, &scenario)), count, |one| {
        let (study, settings) = draw(lab, scenario, one)?;
        measure(&study, settings)
    })
}

/// Adds the power of each choice, and returns the p-values of the default and of the shortcut.
fn compare_power(
    lab: &Lab,
    report: &mut Report,
    signal: &str,
    scenario: Resampling,
) -> Result<Vec<(f64, f64)>> {
    let (effect, count) = (scenario.effect.to_string(), replicates(lab));
    let mut add = |choice: &str, measure, value| {
        report.add(&[signal, &effect, choice], "forest", measure, value, None)
    };
    let default = run(lab, scenario, (DEFAULT, count), beside_shortcut)?;
    let [full, shortcut] = ["p", "wilcoxon"].map(|name| column(&default, name));
    let decisions =
        |p_values: &[f64]| Vec::from_iter(p_values.iter().map(|&p| f64::from(p <= LEVEL)));
    let (baseline, mut others) = (decisions(&full), vec![(SHORTCUT, decisions(&shortcut))]);
    for (label, choice) in CHOICES {
        let records =
            run(lab, scenario, (label, count), |study, settings| choice.test(study, settings))?;
        others.push((label, column(&records, "rejects")));
    }
    add(DEFAULT, "power", Value::rate(&baseline));
    for (label, own) in others {
        add(label, "power", Value::rate(&own));
        add(label, "gain_over_default", difference(&own, &baseline));
    }
    let correlation = (full.len() > 2)
        .then(|| summary::correlation(&summary::ranks(&full), &summary::ranks(&shortcut)));
    add(
        SHORTCUT,
        "spearman_of_p_values",
        Value { replicates: full.len(), ..Value::single(correlation) },
    );
    Ok(full.into_iter().zip(shortcut).collect())
}

/// Adds what the filters and the numbers of trees do to the time and to the variance of the error.
fn compare_costs(lab: &Lab, report: &mut Report, signal: &str, scenario: Resampling) -> Result<()> {
    let default = (DEFAULT, Choice::Trees(Options::default().forest.trees));
    let costly = CHOICES
        .into_iter()
        .filter(|(_, choice)| matches!(choice, Choice::Prevalence(_) | Choice::Trees(_)));
    for (label, choice) in [default].into_iter().chain(costly) {
        let experiment = (&*format!("{label}/costs"), lab.pick(1, 20, 100));
        let records =
            run(lab, scenario, experiment, |study, settings| choice.costs(study, settings))?;
        let (cell, median) = ([signal, &scenario.effect.to_string(), label], |name| {
            Value::median(&column(&records, name))
        });
        report.add(&cell, "forest", "seconds", median("seconds"), None);
        report.add(&cell, "between_permutations", "variance", median("null"), None);
        report.add(&cell, "between_runs", "variance", median("reruns"), None);
        report.add(
            &cell,
            "forest",
            "null_over_rerun_variance",
            median("ratio"),
            (label == DEFAULT).then_some(10.0),
        );
    }
    Ok(())
}

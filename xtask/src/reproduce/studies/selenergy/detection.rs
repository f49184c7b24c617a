//! Power, type I error and MCC of the paper's five tests, of our rule and of the omnibus test.

use anyhow::Result;
use ratiomics_core::Scenario;
use ratiomics_evaluate::Confusion;
use ratiomics_io::Dataset;
use ratiomics_selenergy::Arm;
use ratiomics_simulate::{Hypothesis, Shift, Shifted, Synthetic, SyntheticKind};

use super::super::decisions::{OMNIBUS, beside_omnibus, decisions, settings};
use super::explain;
use super::files::template_model;
use super::names::{DESIGNS, PUBLISHED, synthetic_name};
use super::trial::Trial;
use crate::data::study_of;
use crate::reproduce::lab::{Lab, Record, Replicate, column};
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::published::Sheet;
use crate::reproduce::report::Report;
use crate::reproduce::table::{ALL, Value};

/// Each method, and its name in the published tables.
const METHODS: [(&str, &str); 7] = [
    (PUBLISHED, "SelEnergyPerm"),
    ("selenergy", ""),
    ("permanova", "PERMANOVA"),
    ("anosim", "ANOSIM"),
    ("energy", "Energy"),
    ("permdisp", "PERMDISP2"),
    (OMNIBUS, ""),
];

/// A measure from the power and the type I error.
type Derived = fn(f64, f64) -> f64;

/// The other measures of Figures S3 and S4, where half of the data sets have a difference.
const FROM_RATES: [(&str, Derived); 4] = [
    ("specificity", |_, level| 1.0 - level),
    ("ppv", |power, level| power / (power + level)),
    ("npv", |power, level| (1.0 - level) / (2.0 - level - power)),
    ("youden", |power, level| power - level),
];

pub fn synthetic(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["scenario", "design", "taxa"]);
    let (published, mut cells) = (lab.inputs.published("selenergyperm_synthetic")?, Vec::new());
    // The paper has 100 data sets in a cell, which leaves a rate uncertain by up to 0.1.
    let (replicates, permutations) = (lab.pick(2, 200, 100), lab.pick(19, 150, 150));
    for (kind, scenario) in SyntheticKind::ALL.into_iter().zip(["1", "2", "3", "4"]) {
        for (design, sizes) in DESIGNS {
            for taxa in lab.grid(&[20], &[50, 150, 250]) {
                let run = |hypothesis| {
                    let data = Synthetic::new(kind, taxa, sizes, hypothesis)?;
                    let experiment = synthetic_name(scenario, design, taxa, hypothesis);
                    detect(lab, &experiment, &data, replicates, permutations)
                };
                let cell = Cell {
                    alternative: run(Hypothesis::Alternative)?,
                    null: run(Hypothesis::Null)?,
                    repeats_null: false,
                };
                let place = [scenario, design, &taxa.to_string()];
                cell.report(&mut report, &place, &published);
                cells.push(cell);
            }
        }
    }
    explain::choice_of_arm(lab, &mut report, replicates, permutations)?;
    explain::shared_permutations(lab, &mut report, permutations)?;
    pool(&mut report, &cells, &published);
    draw(&mut report, 3, "taxa", &["design", "scenario"]);
    Ok(report)
}

pub fn templates(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["template", "shift", "design", "level"]);
    let (published, mut cells) = (lab.inputs.published("selenergyperm_16s_wgs")?, Vec::new());
    let (replicates, permutations) = (lab.pick(1, 200, 100), lab.pick(19, 99, 150));
    // From the first level of a covariance shift to the fourth, the factor and the noise reach these.
    // The last number is ln θ in the authors' saved model.
    for (template, factors, noise, log_size) in
        [("16S", (1.2, 1.1), (0.1, 4.0), -0.7491), ("WGS", (1.25, 1.25), (0.1, 12.0), -0.6176)]
    {
        let model = template_model(&lab.inputs, template)?;
        report.on(&model.label);
        report.add(
            &[template, "all", "all", "all"],
            "zinb",
            "log_size",
            Value::single(Some(model.data.size().ln())),
            Some(log_size),
        );
        for kind in ["mean", "covariance"] {
            for (design, sizes) in DESIGNS.into_iter().take(lab.pick(1, 2, 2)) {
                let run = |level: u8, hypothesis| {
                    let along = |(first, last): (f64, f64)| {
                        first + (last - first) * f64::from(level - 1) / 3.0
                    };
                    let shift = match kind {
                        "mean" => {
                            Shift { proportion: along((0.5, 0.05)), factor: 1.25, covariance: None }
                        }
                        _ => Shift {
                            proportion: 0.1,
                            factor: along(factors),
                            covariance: Some(along(noise)),
                        },
                    };
                    let data = Shifted::new(&model.data, shift, sizes, hypothesis)?;
                    let experiment = format!(
                        "templates/{template}/{kind}/{design}/{level}/{hypothesis:?}/{permutations}"
                    );
                    detect(lab, &experiment, &data, replicates, permutations)
                };
                // No level changes group A, so all share their nulls.
                let null = run(1, Hypothesis::Null)?;
                for (place, level) in lab.grid(&[4], &[1, 2, 3, 4]).into_iter().enumerate() {
                    let cell = Cell {
                        alternative: run(level, Hypothesis::Alternative)?,
                        null: null.clone(),
                        repeats_null: place > 0,
                    };
                    cell.report(
                        &mut report,
                        &[template, kind, design, &level.to_string()],
                        &published,
                    );
                    cells.push(cell);
                }
            }
        }
    }
    report.on("the above");
    // The published means cover the whole grid.
    pool(&mut report, &cells, lab.pick(&Sheet::default(), &published, &published));
    draw(&mut report, 4, "level", &["design", "template", "shift"]);
    Ok(report)
}

fn draw(report: &mut Report, figure: u8, x: &'static str, panels: &[&'static str]) {
    let methods = METHODS.map(|(name, _)| name);
    let curves = |measure| {
        Plot::new(Style::Curves, &[measure], x).panels(panels, 4).only("method", &methods)
    };
    report.plot("", &format!("Figure {figure}: Matthews' correlation"), curves("mcc"));
    report.plot("power", &format!("The power behind Figure {figure}"), curves("power"));
    report.plot(
        "level",
        &format!("The type I error behind Figure {figure}"),
        curves("type1_error"),
    );
    let measures = ["mcc", "power", "specificity", "ppv", "npv", "youden", "type1_error"];
    let pooled = Plot::new(Style::Points, &measures, "measure").only(report.axes[0], &[ALL]);
    report.plot(&format!("s{figure}"), &format!("Figure S{figure}: all cells together"), pooled);
}

fn detect(
    lab: &Lab,
    experiment: &str,
    scenario: &impl Scenario<Data = Dataset>,
    replicates: usize,
    permutations: usize,
) -> Result<Vec<Record>> {
    let draw = |Replicate { seed, .. }| {
        Ok((study_of(scenario.generate(seed.purpose("data")).0)?, settings(permutations, seed)))
    };
    let names =
        Vec::from_iter(METHODS.iter().map(|&(name, _)| name).filter(|&name| name != OMNIBUS));
    beside_omnibus(lab, experiment, (replicates, true), draw, |study, settings| {
        let (mut record, trial) =
            (decisions(study, &names, settings)?, Trial::new(study, settings)?);
        let rule = trial.rule(None)?;
        record.set(PUBLISHED, trial.rejects(&rule)?);
        record.set("combined", rule.arm == Arm::Combined);
        record.set("ratios", rule.signature.len() as f64);
        Ok(record)
    })
}

/// The methods that have decided on these data sets.
fn methods_in(records: &[Record]) -> impl Iterator<Item = (&'static str, &'static str)> {
    METHODS.into_iter().filter(move |(method, _)| !column(records, method).is_empty())
}

/// The data sets of one cell in which the groups differ, and those in which they do not.
struct Cell {
    alternative: Vec<Record>,
    null: Vec<Record>,
    /// Whether an earlier cell has the same null data sets.
    repeats_null: bool,
}

impl Cell {
    fn mcc(&self, method: &str) -> f64 {
        let calls = |truth, records| {
            column(records, method).into_iter().map(move |call| (truth, call == 1.0))
        };
        Confusion::from_iter(calls(true, &self.alternative).chain(calls(false, &self.null))).mcc()
    }

    fn report(&self, report: &mut Report, place: &[&str], published: &Sheet) {
        for (method, their_name) in methods_in(&self.alternative) {
            let filter = report.axes.iter().copied().zip(place.iter().copied());
            let filter = Vec::from_iter(filter.chain([("method", their_name)]));
            let mut add = |measure, value| {
                report.add(place, method, measure, value, published.number(measure, &filter))
            };
            add("power", Value::rate(&column(&self.alternative, method)));
            add("type1_error", Value::rate(&column(&self.null, method)));
            let replicates = self.alternative.len() + self.null.len();
            add("mcc", Value { replicates, ..Value::single(Some(self.mcc(method))) });
            if method == PUBLISHED {
                add("median_ratios_true", Value::median(&column(&self.alternative, "ratios")));
                add("given_combined_arm", Value::rate(&column(&self.alternative, "combined")));
                for (measure, arm) in
                    [("power_energy_arm", Arm::Energy), ("power_combined_arm", Arm::Combined)]
                {
                    add(measure, rate_with_arm(&self.alternative, arm));
                }
            }
        }
    }
}

/// Adds the rates over all cells, the mean MCC, and where the published rule's errors come from.
fn pool(report: &mut Report, cells: &[Cell], published: &Sheet) {
    let all = vec![ALL; report.axes.len()];
    let nulls = || cells.iter().filter(|cell| !cell.repeats_null).flat_map(|cell| &cell.null);
    let mean = |of: &dyn Fn(&Cell) -> f64| Value::mean(&Vec::from_iter(cells.iter().map(of)));
    for (method, their_name) in methods_in(&cells[0].alternative) {
        let theirs = |measure| published.number(measure, &[("method", their_name)]);
        let power = Value::rate(&column(cells.iter().flat_map(|cell| &cell.alternative), method));
        let level = Value::rate(&column(nulls(), method));
        for (measure, value) in
            [("power", power), ("type1_error", level), ("mcc", mean(&|cell| cell.mcc(method)))]
        {
            report.add(&all, method, measure, value, theirs(measure));
        }
        for (measure, derive) in FROM_RATES {
            let of = |rates: Option<(f64, f64)>| {
                rates.map(|(power, level)| derive(power, level)).filter(|x| x.is_finite())
            };
            let value = Value {
                replicates: power.replicates,
                ..Value::single(of(power.estimate.zip(level.estimate)))
            };
            report.add(
                &all,
                method,
                measure,
                value,
                of(theirs("power").zip(theirs("type1_error"))),
            );
        }
    }
    report.add(
        &all,
        "selenergy",
        "mcc_gain_over_published",
        mean(&|cell| cell.mcc("selenergy") - cell.mcc(PUBLISHED)),
        None,
    );
    report.add(
        &all,
        PUBLISHED,
        "nulls_given_combined_arm",
        Value::rate(&column(nulls(), "combined")),
        None,
    );
    for (measure, arm) in
        [("type1_error_energy_arm", Arm::Energy), ("type1_error_combined_arm", Arm::Combined)]
    {
        report.add(&all, PUBLISHED, measure, rate_with_arm(nulls(), arm), None);
    }
}

/// How often the published rule rejects among the data sets on which it chose one arm.
fn rate_with_arm<'a>(records: impl IntoIterator<Item = &'a Record>, arm: Arm) -> Value {
    let chose_it = |record: &&Record| record.get("combined") == Some((arm == Arm::Combined).into());
    Value::rate(&column(records.into_iter().filter(chose_it), PUBLISHED))
}

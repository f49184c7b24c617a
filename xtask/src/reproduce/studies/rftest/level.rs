use anyhow::Result;
use ratiomics_omnibus::{AnalysisError, Method, Preparation};
use ratiomics_permute::{PermuteError, Terms};
use ratiomics_simulate::{Confounding, Resampling};

use super::setup::{OUTCOMES, draw};
use crate::reproduce::lab::{Lab, Record, Replicate, column};
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;
use crate::reproduce::table::LEVEL;
use crate::reproduce::table::Value;

/// The paper's Table 1, for a binary and a continuous outcome.
const PUBLISHED: [[f64; 3]; 2] = [[0.047, 0.052, 0.036], [0.053, 0.047, 0.029]];

pub fn level(lab: &Lab) -> Result<Report> {
    let (mut report, pool) = (Report::new(&["outcome", "covariate"]), lab.inputs.pool()?);
    report.on(&pool.label);
    // Most null data sets are decided after a few permutations, so the published size is affordable.
    let permutations = lab.pick(19, 999, 999);
    let covariates = [
        ("none", None),
        ("independent", Some(Confounding::Independent)),
        ("confounded", Some(Confounding::Lineage(pool.data.lineages().a))),
    ];
    for ((outcome, is_binary), published) in OUTCOMES.into_iter().zip(PUBLISHED) {
        for ((covariate, confounding), published) in covariates.into_iter().zip(published) {
            let scenario = Resampling { is_binary, confounding, ..Default::default() };
            let experiment = format!("rf-level/{outcome}/{covariate}/{permutations}");
            let records = lab.replicates(&experiment, lab.pick(2, 1000, 1000), |one| {
                both_nulls(lab, scenario, permutations, one)
            })?;
            for (method, published) in [("forest-published", Some(published)), ("forest", None)] {
                report.add(
                    &[outcome, covariate],
                    method,
                    "type1_error",
                    Value::rate(&column(&records, method)),
                    published,
                );
            }
        }
    }
    let rates = Plot::new(Style::Points, &["type1_error"], "covariate").panels(&["outcome"], 2);
    report.plot("", "Table 1: type I error", rates);
    Ok(report)
}

/// The decisions with the paper's covariate null and with ours. Without covariates they are one test.
fn both_nulls(
    lab: &Lab,
    scenario: Resampling,
    permutations: usize,
    replicate: Replicate,
) -> Result<Record> {
    let ((study, mut settings), method) =
        (draw(lab, scenario, replicate)?, Method::Forest(Default::default()));
    settings.plan.permutations = permutations;
    let mut record = Record::default();
    let mut preparation = match Preparation::new(&study, &method, &settings) {
        // A covariate that predicts the outcome perfectly leaves nothing to test.
        Err(AnalysisError::Permute(PermuteError::Separation)) => return Ok(record),
        other => other?,
    };
    let mut rejects = preparation.rejects(&method, &settings.plan, LEVEL)?;
    record.set("forest", rejects);
    if preparation.study.covariates().is_some() {
        preparation.hypothesis = preparation.study.hypothesis(Terms::Linear)?.unrefitted();
        rejects = preparation.rejects(&method, &settings.plan, LEVEL)?;
    }
    record.set("forest-published", rejects);
    Ok(record)
}

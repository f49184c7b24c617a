use anyhow::Result;
use ratiomics_core::{Matrix, Scenario, pairs};
use ratiomics_proportion::{Covariance, Scale, counting_bias};
use ratiomics_simulate::LogitNormal;
use ratiomics_transform::Composition;

use super::estimators::fit;
use crate::reproduce::lab::Lab;
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;

/// The mean of each additive log-ratio, and its variance too. The seventh feature is the reference.
const MEANS: [f64; 7] = [4.0, 3.0, 3.0, 2.0, 2.0, 1.0, 0.0];
const D: usize = MEANS.len();
const ALR: Scale = Scale::Alr { reference: D - 1 };

/// The median error of each metric for each pair. The paper's Figure 1 is the pair 3,1.
pub fn bias(lab: &Lab) -> Result<Report> {
    let covariance = Matrix::from_fn(D, D, |j, k| match j == k {
        _ if j.max(k) == D - 1 => 0.0,
        true => MEANS[j],
        false => 0.8,
    });
    let scenario = LogitNormal::new(&MEANS, &covariance, (9.0, 0.6), 2000)?;
    let estimates = lab.replicates("bias", lab.pick(5, 1000, 1000), |one| {
        let (table, logs) = scenario.generate(one.seed);
        let empirical = fit("empirical", &table, ALR)?;
        // As in the paper, the correction is told the true proportions.
        let bias = counting_bias(&Composition::from_clr(&logs)?, &table.depths())?;
        let corrected = Matrix::from_fn(D, D, |j, k| empirical.clr()[(j, k)] - bias.clr()[(j, k)]);
        Ok([empirical.clr(), &corrected, fit("model", &table, ALR)?.clr()]
            .map(|clr| clr.values().to_vec()))
    })?;

    let mut report = Report::new(&["metric", "pair"]);
    let truth = metrics(&covariance)?;
    for (place, method) in ["empirical", "corrected", "model"].into_iter().enumerate() {
        // One very rare feature can make the correction overshoot to a negative variance.
        let found = Vec::from_iter(
            estimates
                .iter()
                .filter_map(|one| metrics(&Matrix::new(D, D, one[place].clone()).ok()?).ok()),
        );
        for (metric, (name, truth)) in truth.iter().enumerate() {
            for (k, j) in pairs::all(truth.row_count()) {
                let errors =
                    Vec::from_iter(found.iter().map(|one| one[metric].1[(j, k)] - truth[(j, k)]));
                report.add_quartiles(
                    &[name, &format!("{},{}", j + 1, k + 1)],
                    method,
                    "error",
                    &errors,
                    [None; 3],
                );
            }
        }
    }
    let boxes = |x| Plot::new(Style::Boxes, &["error"], x);
    report.plot(
        "",
        "Figure 1: the bias for features 3 and 1",
        boxes("metric").only("pair", &["3,1"]),
    );
    report.plot("s1-s5", "Figures S1 to S5: every pair", boxes("pair").panels(&["metric"], 1));
    Ok(report)
}

fn metrics(of_logs: &Matrix) -> Result<[(&'static str, Matrix); 5]> {
    let covariance = Covariance::new(of_logs, Scale::Clr)?;
    let (alr, clr) = (covariance.on(ALR)?, covariance.on(Scale::Clr)?);
    Ok([
        ("v", clr.variation()),
        ("phi-alr", alr.phi()),
        ("phi-clr", clr.phi()),
        ("rho-alr", alr.rho()),
        ("rho-clr", clr.rho()),
    ])
}

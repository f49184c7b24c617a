//! The simulations with sparse ρ. The pattern is scored against the sparse matrix, and the error
//! against its centred version, which is the real covariance of the log-ratios.

use anyhow::{Context, Result};
use ratiomics_core::{CountTable, Matrix, Seed, pairs, summary};
use ratiomics_evaluate::{Confusion, average_precision};
use ratiomics_proportion::{Covariance, Estimator, Scale, empirical_covariance, estimate};
use ratiomics_simulate::Pattern;
use ratiomics_transform::most_abundant;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::estimators::{Cell, EBIC, ESTIMATORS, PUBLISHED};
use crate::data;
use crate::origin::{DEPTH_DIVISORS, Draw, Origin, filter, g1_cells};
use crate::reproduce::inputs::THROAT_MODEL;
use crate::reproduce::lab::{Lab, Record, column};
use crate::reproduce::labels::label;
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::published::Sheet;
use crate::reproduce::report::Report;
use crate::reproduce::table::LEVEL;

/// Throat swabs are too shallow and too uneven to be divided by 100, so their model gets this depth.
const STAND_IN_DEPTH: f64 = 1e6;
/// Calling every pair non-zero.
const BASELINE: &str = "every-pair";

const MEASURES: [&str; 3] = ["mse", "f_score", "average_precision"];

pub fn rho_alr(lab: &Lab) -> Result<Report> {
    simulate(lab, "alr")
}

pub fn rho_clr(lab: &Lab) -> Result<Report> {
    simulate(lab, "clr")
}

fn simulate(lab: &Lab, transform: &str) -> Result<Report> {
    let mut report = Report::new(&["divisor", "features", "sparsity", "n"]);
    let (published, cells) =
        (lab.inputs.published("proportionality_simulation_alr")?, lab.inputs.find("mesc"));
    report.on(if cells.is_some() {
        "stand-in: the most abundant genes of the G1 cells"
    } else {
        THROAT_MODEL
    });
    let table = cells
        .as_deref()
        .map_or_else(|| Ok(data::load(&data::throat(), "table.tsv")?.table), g1_cells)?;

    for features in lab.grid(&[15], &[50, 100, 200]) {
        let origin = if cells.is_some() {
            Origin::fit(&table, features)?
        } else {
            stand_in(&table, features)?
        };
        for sparsity in [0.15, 0.5, 0.85] {
            for samples in lab.grid(&[100], &[100, 200, 500]) {
                let cell = Cell { is_alr: transform == "alr", features, sparsity, samples };
                // The divisor is no axis of the paper's, so the standard profile varies it only in the smallest tables.
                let divisors = if features <= 50 { 3 } else { lab.pick(1, 1, 3) };
                for &divisor in &DEPTH_DIVISORS[..divisors] {
                    let place = [divisor, features as f64, sparsity, samples as f64]
                        .map(|value| value.to_string());
                    let experiment = format!("rho-{transform}/{}/both-penalties", place.join("/"));
                    let records = lab.replicates(&experiment, lab.pick(1, 20, 50), |one| {
                        score(&origin, cell, divisor, one.seed)
                    })?;
                    add(
                        &mut report,
                        &place.each_ref().map(String::as_str),
                        &records,
                        &published,
                        transform,
                    );
                }
            }
        }
    }

    let number = if transform == "alr" { 2 } else { 3 };
    for (name, measure) in
        [("", "mse"), ("f-score", "f_score"), ("average-precision", "average_precision")]
    {
        let boxes = Plot::new(Style::Boxes, &[measure], "n").panels(&["features", "sparsity"], 3);
        let title = format!(
            "Figure {number}: {} of ρ, {}",
            label("measure", measure),
            transform.to_uppercase()
        );
        report.plot(name, &title, boxes.only("divisor", &["1"]));
    }
    let depths = Plot::new(Style::Boxes, &["mse"], "n").panels(&["divisor", "sparsity"], 3);
    report.plot(
        "depth",
        "The same at lower depths",
        depths.only("features", &[lab.pick("15", "50", "50")]),
    );
    Ok(report)
}

fn add(
    report: &mut Report,
    place: &[&str],
    records: &[Record],
    published: &Sheet,
    transform: &str,
) {
    let their_names = ["empirical", "model", "", ""];
    for (method, their_name) in ESTIMATORS.into_iter().zip(their_names).chain([(BASELINE, "")]) {
        for measure in
            MEASURES.into_iter().filter(|&measure| method != BASELINE || measure != "mse")
        {
            let filter = [("transform", transform), ("metric", measure), ("estimator", their_name)];
            let cell = report.axes.iter().copied().zip(place.iter().copied()).skip(1);
            let filter = Vec::from_iter(cell.chain(filter));
            let theirs = ["median", "q25", "q75"].map(|column| published.number(column, &filter));
            report.add_quartiles(
                place,
                method,
                measure,
                &column(records, &format!("{method}/{measure}")),
                theirs,
            );
        }
    }
}

/// Fitted by our estimator, since the authors' takes minutes on a table with so many zeros.
///
/// The logarithms are scaled to a mean variance of 1, as abundant genes have. At the OTUs' own, most
/// features would have no reads in most samples, and the paper's filter would leave few.
fn stand_in(throat: &CountTable, features: usize) -> Result<Origin> {
    let fitted =
        estimate(&most_abundant(throat, features)?.table, &Estimator::default(), Scale::Clr)?;
    let mut model = fitted.model.context("no model")?;
    model.depth.mean = STAND_IN_DEPTH.ln();
    let clr = fitted.covariance.clr();
    let variance = summary::mean(&Vec::from_iter((0..features).map(|j| clr[(j, j)])));
    model.mean.iter_mut().for_each(|mean| *mean /= variance.sqrt());
    Ok(Origin {
        covariance: Covariance::new(&clr.clone().map(|value| value / variance), Scale::Clr)?,
        model,
    })
}

fn score(origin: &Origin, cell: Cell, divisor: f64, seed: Seed) -> Result<Record> {
    let pattern = if cell.is_alr {
        Pattern::SparseAlr(cell.sparsity)
    } else {
        Pattern::SparseClr(cell.sparsity)
    };
    let sparse = pattern.apply(origin.covariance.clr(), seed.purpose("truth"))?;
    let counts = origin.counts(&origin.model.mean, &sparse, cell.samples, divisor, seed)?;
    let [Draw { table, features, scale }] = filter([counts], cell.is_alr)?;
    let truth =
        over_pairs(&Covariance::new(&sparse, Scale::Clr)?.select(&features).on(scale)?.rho());
    let size = scale.features(features.len())?.len();
    let is_real =
        Vec::from_iter(pairs::all(size).map(|(j, k)| sparse[(features[j], features[k])] != 0.0));

    let mut record = Record::default();
    let mut add = |method: &str, rho: Vec<f64>, calls: Vec<bool>| {
        let sizes = |real| {
            Vec::from_iter(
                rho.iter().zip(&is_real).filter(|(_, is)| **is == real).map(|(rho, _)| rho.abs()),
            )
        };
        let errors =
            Vec::from_iter(rho.iter().zip(&truth).map(|(rho, truth)| (rho - truth).powi(2)));
        for (measure, value) in [
            ("mse", Some(summary::mean(&errors))),
            ("f_score", Confusion::from_iter(is_real.iter().copied().zip(calls)).f_score()),
            ("average_precision", average_precision(&sizes(true), &sizes(false))),
        ] {
            record.set(format!("{method}/{measure}"), value.unwrap_or(f64::NAN));
        }
    };
    let rho = |found: &Covariance| anyhow::Ok(over_pairs(&found.on(scale)?.rho()));

    let empirical = empirical_covariance(&table)?;
    add(
        "empirical",
        rho(&empirical)?,
        pearson_calls(&empirical.on(scale)?.covariance(), table.samples().len())?,
    );

    for (method, (covariance, model)) in
        [PUBLISHED, EBIC].into_iter().zip(cell.fit_both(&table, scale)?)
    {
        let penalised = over_pairs(&model.lasso.context("no graphical lasso")?.1.covariance);
        add(method, rho(&covariance)?, penalised.iter().map(|value| value.abs() > 1e-10).collect());
    }

    let model = estimate(&table, &Estimator::default(), scale)?;
    let excludes_zero =
        model.evidence.intervals(scale)?.into_iter().map(|(low, high)| low > 0.0 || high < 0.0);
    add("model", rho(&model.covariance)?, excludes_zero.collect());

    add(BASELINE, vec![1.0; truth.len()], vec![true; truth.len()]);
    Ok(record)
}

fn over_pairs(matrix: &Matrix) -> Vec<f64> {
    pairs::all(matrix.row_count()).map(|pair| matrix[pair]).collect()
}

/// For each pair, whether Pearson's test finds a correlation.
fn pearson_calls(covariance: &Matrix, samples: usize) -> Result<Vec<bool>> {
    let degrees_of_freedom = samples as f64 - 2.0;
    let t_squared = StudentsT::new(0.0, 1.0, degrees_of_freedom)?.inverse_cdf(LEVEL / 2.0).powi(2);
    let r_squared = |(j, k)| covariance[(j, k)].powi(2) / (covariance[(j, j)] * covariance[(k, k)]);
    Ok(pairs::all(covariance.row_count())
        .map(|pair| r_squared(pair) > t_squared / (t_squared + degrees_of_freedom))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_stand_in_keeps_most_features_at_the_lowest_depth() {
        let throat = data::load(&data::throat(), "table.tsv").unwrap().table;
        let origin = stand_in(&throat, 200).unwrap();
        let counts =
            origin.counts(&origin.model.mean, origin.covariance.clr(), 100, 100.0, Seed::DEFAULT);
        let [draw] = filter([counts.unwrap()], true).unwrap();
        assert!(draw.features.len() > 150 && draw.table.occurrences().last() > Some(&50));
    }
}

//! The sections of a test's report.

mod account;
mod chance;
mod clades;
mod signature;

use anyhow::Result;

use ratiomics_omnibus::{Analysis, Distance, Finding, Method, OmnibusResult, Study};
use ratiomics_report::Table;
use ratiomics_transform::filter_by_prevalence;

use super::Args;
use super::omnibus::{effect, is_clear};
use super::summary::LEVEL;
use crate::methods::{self};

use crate::output::Results;
use crate::table::{Cell, Tsv};
use crate::words::{percent, rounded};

/// Distances take quadratic time, and a picture of more points shows no more.
const MOST_ORDINATED: usize = 1000;

pub fn describe(results: &mut Results, args: &Args, method: &Method, analysis: &Analysis) {
    use ratiomics_omnibus::Signal::{Predictive, Sparse};
    let (study, is_significant) =
        (&analysis.preparation.study, analysis.finding.p_value().get() <= LEVEL);
    chance::describe(results, &analysis.finding);
    if let Finding::Omnibus(result) = &analysis.finding {
        components(results, result);
    }
    // A picture is not worth failing an analysis for.
    if let Err(error) = ordination(results, method, study) {
        results.section("The samples", format!("They could not be ordinated: {error}."), &[]).add();
    }
    let (selenergy, forest) = match &analysis.finding {
        Finding::Omnibus(result) => (
            result.selenergy.as_ref().map(|found| (found, is_clear(result, Sparse))),
            Some((&result.forest, is_clear(result, Predictive))),
        ),
        Finding::SelEnergy(result) => (Some((result, true)), None),
        Finding::Forest(result) => (None, Some((result, true))),
        _ => (None, None),
    };
    if let Some((result, is_clear)) = selenergy {
        signature::describe(
            results,
            result,
            &analysis.preparation,
            method,
            is_significant && is_clear,
        );
    }
    if let Some((result, is_clear)) = forest {
        clades::describe(results, &result.clades, study, is_significant && is_clear);
    }
    methods::describe(results, &account::what_was_done(args, method, analysis));
}

fn components(results: &mut Results, result: &OmnibusResult) {
    let rows = result.components.iter().map(|one| {
        [one.name.clone(), percent(one.weight), rounded(one.p_value.get()), effect(one, result)]
    });
    let text = "Each looks for another kind of association. Report the p-value at the top: these are not adjusted for one another.";
    results
        .section("The tests within the test", text, &["components.tsv"])
        .table(Table::new(["test", "weight", "p-value", "effect"], rows))
        .add();
    let components = result.components.clone();
    results.file("components.tsv", move |sink| {
        Tsv::write(sink, ["test", "weight", "statistic", "p_value"], |tsv| {
            components.iter().try_for_each(|one| {
                tsv.row(
                    [Cell::Text(&one.name)]
                        .into_iter()
                        .chain([one.weight, one.statistic, one.p_value.get()].map(Cell::Number)),
                )
            })
        })
    });
}

fn ordination(results: &mut Results, method: &Method, study: &Study) -> Result<()> {
    let samples = study.table().samples().len();
    let shown = Vec::from_iter((0..samples).step_by(samples.div_ceil(MOST_ORDINATED)));
    let (mut table, mut outcome) =
        (study.table().select_samples(&shown)?, study.outcome().variable().select(&shown));
    let distance =
        if let Method::Distance(_, distance) = method { *distance } else { Distance::Aitchison };
    if !matches!(method, Method::Distance(..) | Method::SelEnergy(_)) {
        let filtered = filter_by_prevalence(&table, distance.prevalence())?;
        (table, outcome) = (filtered.table, outcome.select(&filtered.samples));
    }
    let axes = distance.kernel(&table, study.tree())?.leading_axes(2)?;
    let text = format!(
        "Principal coordinates of the {} distances between {} of the {samples} samples, without regard to the outcome or any covariate. \
         Two axes show only part of the variation, so groups can differ and still overlap here.",
        distance.name(),
        table.samples().len()
    );
    crate::ordination::report(results, table.samples(), axes, text, Some(&outcome));
    Ok(())
}

//! The sections of a test's report.

mod clades;
mod signature;

use anyhow::Result;
use ratiomics_core::summary;

use ratiomics_omnibus::{
    Analysis, DepthAction, Distance, DistanceTest, Finding, Method, OmnibusResult, Study,
};
use ratiomics_permute::NullDistribution;
use ratiomics_report::{Figure, Mark, Panel, Series, Table};
use ratiomics_score::Test;
use ratiomics_transform::filter_by_prevalence;

use super::Args;
use super::omnibus::{effect, is_clear};
use super::summary::LEVEL;
use crate::methods::{self, RFTEST, SELENERGY};

use crate::output::Results;
use crate::table::{Cell, Tsv};
use crate::words::{count, percent, rounded};

/// Distances take quadratic time, and a picture of more points shows no more.
const MOST_ORDINATED: usize = 1000;

pub fn describe(results: &mut Results, args: &Args, method: &Method, analysis: &Analysis) {
    use ratiomics_omnibus::Signal::{Predictive, Sparse};
    let (study, is_significant) =
        (&analysis.preparation.study, analysis.finding.p_value().get() <= LEVEL);
    chance(results, &analysis.finding);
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
    methods::describe(results, &what_was_done(args, method, analysis));
}

/// The null distribution of the statistic that the p-value comes from.
fn chance(results: &mut Results, finding: &Finding) {
    let column = |null: &NullDistribution, scale: fn(f64) -> f64| {
        Vec::from_iter(null.values().column(0).map(scale))
    };
    let combined =
        |null| (column(null, f64::log10), "combined evidence, log10 of the sum of weight / p");
    let (values, name) = match finding {
        Finding::Omnibus(result) => combined(&result.combined),
        Finding::SelEnergy(result) if result.arms.len() > 1 => combined(&result.combined),
        Finding::SelEnergy(result) => {
            (column(&result.null, f64::from), "F of the selected log-ratios")
        }
        Finding::Forest(result) if result.forests.len() > 1 => combined(&result.combined),
        Finding::Forest(result) => {
            (column(&result.null, f64::abs), "the forest's error, where less is more extreme")
        }
        Finding::Distance(result) => (column(&result.null, f64::from), "the test's statistic"),
        Finding::Score(result) => {
            let all = Vec::from_iter(
                (0..result.names.len()).map(|column| result.null.row_p_values(column)),
            );
            let smallest =
                |row: usize| all.iter().map(|p_values| p_values[row]).fold(1.0, f64::min);
            (
                (0..all[0].len()).map(|row| -smallest(row).log10()).collect(),
                "-log10 of the smallest p-value",
            )
        }
    };
    let histogram = Series::histogram("relabelled", &values[1..]);
    let top = histogram.points.iter().map(|point| point.y).fold(1.0, f64::max);
    let observed = Series {
        mark: Mark::Line,
        ..Series::new("observed", [(values[0], 0.0), (values[0], top)])
    };
    let figure = Figure::of(Panel {
        series: vec![histogram, observed],
        ..Panel::new("", name, "relabellings")
    });
    let text = format!(
        "The outcome was relabelled {} in ways that would change nothing were there no association. \
         The p-value is the share of all labellings that are at least as extreme as the observed one.",
        count(values.len() - 1, "time")
    );
    results
        .section("Against chance", text, &["null.tsv"])
        .figure("null.svg", figure.to_svg())
        .add();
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

fn what_was_done(args: &Args, method: &Method, analysis: &Analysis) -> String {
    let (preparation, p) = (&analysis.preparation, analysis.finding.p_value());
    let (table, study) = (preparation.study.table(), &preparation.study);
    let test = match method {
        Method::Omnibus { .. } => format!(
            "an omnibus permutation test that combines, as far as each applies, a random forest test ({RFTEST}), PERMANOVA on several \
             distances (Anderson 2001), SelEnergyPerm ({SELENERGY}) and PERMDISP (Anderson 2006), by the weighted sum of their reciprocal p-values"
        ),
        Method::SelEnergy(_) => format!(
            "SelEnergyPerm ({SELENERGY}), with the whole selection of log-ratios repeated on every relabelling"
        ),
        Method::Forest(options) => {
            format!("RFtest ({RFTEST}), with forests of {} trees", options.forest.trees)
        }
        Method::Distance(test, distance) => {
            let source = match test {
                DistanceTest::Permanova => "PERMANOVA (Anderson 2001)",
                DistanceTest::Anosim => "ANOSIM (Clarke 1993)",
                DistanceTest::Energy => "the energy test (Rizzo and Székely 2016)",
                DistanceTest::Permdisp => "PERMDISP (Anderson 2006)",
            };
            format!("{source} on {} distances", distance.name())
        }
        Method::Score(Test::Mirkat) => "optimal MiRKAT (Zhao et al. 2015)".into(),
        Method::Score(Test::Mispu) => "aMiSPU (Wu et al. 2016)".into(),
        Method::Score(Test::Omiat) => "OMiAT (Koh et al. 2017)".into(),
    };
    let samples = table.samples().len();
    let mut text = format!(
        "The association of the community with {} was tested in {samples} samples by {test}.",
        args.outcome
    );
    if !matches!(method, Method::Distance(_, Distance::Given)) {
        let needed = count(preparation.least_occurrences(), "sample");
        text += &format!(
            " The {} features present in at least {needed} were kept.",
            table.features().len()
        );
    }
    match preparation.depth.action {
        DepthAction::None => {}
        DepthAction::Matched => {
            text += " Sequencing depth was tied to the outcome, so the counts were thinned to matching depths."
        }
        DepthAction::Rarefied(reads) => {
            text += &format!(" Every sample was rarefied to {reads} reads.")
        }
    }
    if study.covariates().is_some() {
        text += &format!(" The test was adjusted for {}.", args.covariates.join(", "));
    }
    let strata = if args.strata.is_empty() {
        String::new()
    } else {
        format!(" within strata of {}", args.strata.join(" and "))
    };
    let subjects = args
        .subject
        .as_ref()
        .map(|column| format!(", respecting the repeated measures of each {column}"))
        .unwrap_or_default();
    let depth = summary::median(table.depths());
    let depth = if table.holds_counts() {
        format!(" The median sample had {} reads.", rounded(depth))
    } else {
        String::new()
    };
    let which = if p.is_exact() { "all " } else { "" };
    format!(
        "{text}{depth} The p-value rests on {which}{} relabellings{strata}{subjects}, with seed {}.",
        p.permutations(),
        p.seed().get()
    )
}

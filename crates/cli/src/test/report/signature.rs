//! A signature in the report: its network, its values, and how well it predicts.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use ratiomics_evaluate::{CrossValidation, Interval, PlsDa};
use ratiomics_omnibus::{Method, Preparation};
use ratiomics_report::{Edge, Figure, Network, Panel, Series, Table, shorten};
use ratiomics_selenergy::{OnSignature, Ratio, SelEnergyResult};
use ratiomics_transform::ZeroReplacement;
use serde_json::json;

use crate::names::labels;
use crate::output::Results;
use crate::test::summary::adjustment;
use crate::words::{count, rounded};

/// The ratios whose values are plotted, and those in the network and the table.
const MOST_PLOTTED: usize = 12;
const MOST_LISTED: usize = 100;
/// The letters of a name that fit on one line above a panel.
const TITLE_LINE: usize = 44;
const FOLDS: usize = 5;
/// Each fold repeats the selection, which is quadratic in the features, so large studies get fewer repeats.
const REPEATED_CELLS: usize = 20_000_000;

pub fn describe(
    results: &mut Results,
    result: &SelEnergyResult,
    preparation: &Preparation,
    method: &Method,
    is_significant: bool,
) {
    let study = &preparation.study;
    let signature = &result.signature;
    let names = labels(results.taxonomy, signature.network().node_weights());
    // Groups take their colours in the order of their names, as in the ordination.
    let groups = BTreeMap::from_iter(
        signature.groups().iter().zip(study.outcome().variable().partition().members()),
    );
    let best = signature.ratios().map(|(.., ratio)| ratio.score).fold(f64::MIN_POSITIVE, f64::max);
    let edges =
        Vec::from_iter(signature.network().raw_edges().iter().take(MOST_LISTED).map(|edge| {
            let kind = groups
                .keys()
                .position(|name| **name == signature.groups()[edge.weight.highest_in])
                .unwrap_or(0);
            (
                Edge {
                    ends: (edge.source().index(), edge.target().index()),
                    kind,
                    weight: edge.weight.score / best,
                },
                &edge.weight,
            )
        }));

    let kinds = groups.keys().map(|name| format!("ratio highest in {name}")).collect();
    let network = Network {
        nodes: names.clone(),
        edges: edges.iter().map(|(edge, _)| *edge).collect(),
        kinds,
        is_directed: true,
    };
    let row = |(edge, ratio): &(Edge, &Ratio)| {
        [
            names[edge.ends.0].clone(),
            names[edge.ends.1].clone(),
            signature.groups()[ratio.highest_in].clone(),
            rounded(ratio.score),
        ]
    };
    let text = format!(
        "The search chose {} that together separate the groups best. Each arrow runs from a numerator to its denominator, and is thicker the higher its score.",
        count(signature.ratios().len(), "log-ratio")
    );
    let doubt = (!is_significant).then(|| "The search finds some ratios even in pure noise, and the test gives no evidence for these. Do not interpret them.".into());
    let prediction = predict(results, result, preparation, method);
    results
        .section("The signature", text, &["signature.tsv"])
        .paragraph(doubt)
        .paragraph(prediction)
        .figure("signature_network.svg", network.to_svg())
        .table(Table::new(
            ["numerator", "denominator", "highest in", "score"],
            edges.iter().map(row),
        ))
        .add();

    let panel = |(edge, ratio): &(Edge, &Ratio)| {
        // The golden ratio spreads the points evenly, and the same way each time.
        let strip = |(place, (name, members)): (usize, (&&String, &Vec<usize>))| {
            let x = |number: usize| {
                place as f64 + 1.0 + 0.5 * ((number as f64 * 0.618_034).fract() - 0.5)
            };
            Series::new(
                *name,
                members
                    .iter()
                    .enumerate()
                    .map(|(number, &sample)| (x(number), ratio.values[sample])),
            )
        };
        let title =
            [edge.ends.0, edge.ends.1].map(|end| shorten(&names[end], TITLE_LINE)).join(" / ");
        Panel {
            series: groups.iter().enumerate().map(strip).collect(),
            hides_x: true,
            ..Panel::new(title, "", "natural logarithm")
        }
    };
    let figure = Figure {
        title: String::new(),
        panels: edges.iter().take(MOST_PLOTTED).map(panel).collect(),
        columns: 2,
    };
    let text = format!(
        "The {} with the highest scores, one point for each sample{}. They were chosen for differing in these samples, so they will differ less in new ones.",
        count(figure.panels.len(), "ratio"),
        adjustment(study).map(|what| format!(", adjusted for {what}")).unwrap_or_default()
    );
    results
        .section("Each ratio by group", text, &["signature_values.tsv"])
        .figure("signature_values.svg", figure.to_svg())
        .add();
}

/// A sentence on the cross-validated AUC, which also goes to the JSON.
fn predict(
    results: &mut Results,
    result: &SelEnergyResult,
    preparation: &Preparation,
    method: &Method,
) -> String {
    let study = &preparation.study;
    let (Interval { estimate, low, high }, repeats) = match auc(result, preparation, method) {
        Ok(found) => found,
        Err(error) => return format!("There is no cross-validated AUC: {error}."),
    };
    results.set("signature_auc", json!({ "estimate": estimate, "interval": [low, high], "folds": FOLDS, "repeats": repeats }));
    let together = if study.subjects().is_some() {
        " Each subject's samples were held out together, and count as one in the interval."
    } else {
        ""
    };
    let adjusted = adjustment(study)
        .map(|what| format!(" The log-ratios were first adjusted for {what}."))
        .unwrap_or_default();
    format!(
        "On samples that it has not seen, such a signature has an AUC of {estimate:.2} (95% interval {low:.2} to {high:.2}), where 0.5 is chance. \
         That is from {} of {FOLDS}-fold cross-validation of PLS-DA, with the ratios selected afresh within each fold.{together}{adjusted}",
        count(repeats, "repeat")
    )
}

/// For more than two groups, the mean over each against the rest.
fn auc(
    result: &SelEnergyResult,
    preparation: &Preparation,
    method: &Method,
) -> Result<(Interval, usize)> {
    let (study, seed) = (&preparation.study, result.p_value.seed());
    let classes = study.outcome().variable().partition();
    ensure!(
        classes.sizes().iter().all(|&size| size >= FOLDS),
        "a group has fewer than {FOLDS} samples"
    );
    let (table, search) = match method {
        Method::SelEnergy(options) => (Some(study.table().clone()), options.search),
        _ => (preparation.log_ratio_table()?, Default::default()),
    };
    let clr = ZeroReplacement::Multiplicative
        .apply(&table.context("too few features are common")?)?
        .clr();
    let clr = preparation.hypothesis.adjust(clr)?;
    let repeats = (REPEATED_CELLS / (clr.values().len() * clr.column_count())).clamp(1, 10);
    let learner = OnSignature { arm: result.reported.arm, search, learner: PlsDa::default() };
    let validation = CrossValidation { folds: FOLDS, repeats, groups: study.subjects() };
    Ok((validation.auc(&learner, &clr, &classes, seed.purpose("cross-validation"))?, repeats))
}

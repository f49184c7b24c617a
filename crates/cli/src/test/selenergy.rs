//! What SelEnergyPerm adds to a test's results: its arms and its signature.

use std::collections::HashMap;

use ratiomics_core::Matrix;
use ratiomics_omnibus::Study;
use ratiomics_selenergy::{SelEnergyResult, Signature};
use serde_json::{Map, json};

use super::summary::{adjustment, write_null};
use crate::names::{labels, name_cells};
use crate::output::Results;
use crate::table::{Cell, Tsv, write_matrix};
use crate::words::{count, rounded};

/// The summary lists this many ratios.
const MOST_SHOWN: usize = 10;

pub fn describe<'a>(
    results: &mut Results<'a>,
    result: &'a SelEnergyResult,
    study: &'a Study,
    is_significant: bool,
) {
    let arms = result.arms.iter().map(|arm| {
        format!(
            "{} F = {} (p = {})",
            arm.arm.name(),
            rounded(arm.statistic),
            rounded(arm.p_value.get())
        )
    });
    let reported = result.reported.arm.name();
    results.item(
        "Arms",
        format!("{}; the signature is the {reported} arm's", Vec::from_iter(arms).join(", ")),
    );
    let components = result.arms.iter().map(|arm| {
        json!({ "method": arm.arm.name(), "statistic": arm.statistic, "p_value": arm.p_value.get() })
    });
    results.set("components", Vec::from_iter(components));
    results.set("arm", result.reported.arm.name());
    results.set("scaled_combined_f", result.scaled_combined_f);

    write_null(results, result.arms.iter().map(|arm| arm.arm.name()), result.null.values().clone());
    describe_signature(results, &result.signature, study, is_significant);
}

pub fn describe_signature<'a>(
    results: &mut Results<'a>,
    signature: &'a Signature,
    study: &'a Study,
    is_significant: bool,
) {
    let ids = signature.network().node_weights().map(String::as_str);
    let names =
        HashMap::from_iter(ids.zip(labels(results.taxonomy, signature.network().node_weights())));
    let hub = signature.hub().map(|hub| format!(", centred on {}", names[hub])).unwrap_or_default();
    let ratios = count(signature.ratios().len(), "log-ratio");
    let adjusted =
        adjustment(study).map(|what| format!(", adjusted for {what}")).unwrap_or_default();
    results.say(format!("\nSignature: {ratios}{hub}{adjusted}"));
    if !is_significant {
        results.say("The search finds some ratios even in pure noise, so do not interpret these.");
    }
    list_ratios(results, signature, &names);
    record_ratios(results, signature, study);
}

/// The groups in the order of their names.
fn group_order(signature: &Signature) -> Vec<usize> {
    let mut order = Vec::from_iter(0..signature.groups().len());
    order.sort_by_key(|&group| &signature.groups()[group]);
    order
}

fn list_ratios(results: &mut Results, signature: &Signature, names: &HashMap<&str, String>) {
    let (groups, order) = (signature.groups(), group_order(signature));
    let longest = groups.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let (mean_width, name_width) = (longest + "mean ".len() + 2, longest.max("highest in".len()));
    let means: String = order
        .iter()
        .map(|&group| format!("{:>mean_width$}", format!("mean {}", groups[group])))
        .collect();
    results.say(format!("\n  score{means}  {:<name_width$}  ln of", "highest in"));
    for (numerator, denominator, ratio) in signature.ratios().take(MOST_SHOWN) {
        let means: String = order
            .iter()
            .map(|&group| format!("{:>mean_width$.2}", ratio.group_means[group]))
            .collect();
        let [numerator, denominator] = [numerator, denominator].map(|id| &names[id]);
        let highest = &groups[ratio.highest_in];
        results.say(format!(
            "{:>7.1}{means}  {highest:<name_width$}  {numerator} / {denominator}",
            ratio.score
        ));
    }
    if signature.ratios().len() > MOST_SHOWN {
        results.say(format!(
            "  and {} more, which --json and --out list",
            signature.ratios().len() - MOST_SHOWN
        ));
    }
}

fn record_ratios<'a>(results: &mut Results<'a>, signature: &'a Signature, study: &'a Study) {
    let (groups, order) = (signature.groups(), group_order(signature));
    let taxonomy = results.taxonomy;
    let ratios = signature.ratios().map(|(numerator, denominator, ratio)| {
        let means =
            order.iter().map(|&group| (groups[group].clone(), ratio.group_means[group].into()));
        let mut record = json!({
            "numerator": numerator,
            "denominator": denominator,
            "score": ratio.score,
            "highest_in": groups[ratio.highest_in],
            "group_means": Map::from_iter(means),
        });
        if !taxonomy.is_empty() {
            record["numerator_name"] = taxonomy.name(numerator).into();
            record["denominator_name"] = taxonomy.name(denominator).into();
        }
        record
    });
    results.set("signature", Vec::from_iter(ratios));

    results.file("signature.tsv", move |sink| {
        let means = order.iter().map(|&group| format!("mean_{}", groups[group]));
        let header = ["numerator", "denominator", "highest_in", "score"]
            .map(String::from)
            .into_iter()
            .chain(means)
            .chain(
                ["numerator_name", "denominator_name"]
                    .map(String::from)
                    .into_iter()
                    .filter(|_| !taxonomy.is_empty()),
            );
        Tsv::write(sink, header, |tsv| {
            signature.ratios().try_for_each(|(numerator, denominator, ratio)| {
                let names = [numerator, denominator, &groups[ratio.highest_in]].map(Cell::Text);
                let numbers = [ratio.score]
                    .into_iter()
                    .chain(order.iter().map(|&group| ratio.group_means[group]));
                tsv.row(
                    names
                        .into_iter()
                        .chain(numbers.map(Cell::Number))
                        .chain(name_cells(taxonomy, [numerator, denominator])),
                )
            })
        })
    });
    results.file("signature_values.tsv", move |sink| {
        let names =
            Vec::from_iter(signature.ratios().map(|(above, below, _)| format!("{above}/{below}")));
        let values = Matrix::from_rows(signature.ratios().map(|(_, _, ratio)| &ratio.values));
        write_matrix(
            sink,
            "ratio",
            &names,
            study.table().samples(),
            &values.map_err(std::io::Error::other)?,
        )
    });
}

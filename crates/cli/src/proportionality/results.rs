//! The summary and the JSON of `ratiomics proportionality`.

use std::collections::HashSet;

use ratiomics_core::{CountTable, pairs};
use ratiomics_proportion::{Estimate, ModelFit, Pair};
use serde_json::{Value, json};

use super::Group;
use super::report::GroupReport;
use super::tables::add_tables;
use crate::output::{Results, folder_name};
use crate::table::{Cell, Tsv};
use crate::words::{count, rounded};

/// Pairs count as found up to this q-value.
pub const FALSE_DISCOVERY_RATE: f64 = 0.05;
pub const MOST_SHOWN: usize = 10;

/// A pair with its place in the group's matrices.
pub type Placed<'a> = ((usize, usize), &'a Pair);

impl Group {
    /// Every pair, highest ρ first.
    fn ranked(&self) -> Vec<Placed<'_>> {
        let mut ranked = Vec::from_iter(pairs::all(self.features.len()).zip(&self.pairs));
        ranked.sort_by(|one, other| self.rho[other.0].total_cmp(&self.rho[one.0]));
        ranked
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }
}

pub fn headline(results: &mut Results, table: &CountTable, groups: &[Group]) {
    let together = |group: &Group| {
        let found = group.pairs.iter().filter(|pair| is_found(pair) && pair.is_positive).count();
        group.name.as_ref().map_or(found.to_string(), |name| format!("{found} in {name}"))
    };
    results.headline(format!(
        "Proportionality of {} features in {} samples: of {}, {} move together",
        table.features().len(),
        table.samples().len(),
        count(groups.first().map_or(0, |group| group.pairs.len()), "pair"),
        Vec::from_iter(groups.iter().map(together)).join(", ")
    ));
}

pub fn is_found(pair: &Pair) -> bool {
    pair.q_value.is_some_and(|q| q <= FALSE_DISCOVERY_RATE)
}

pub fn describe_groups<'a>(
    results: &mut Results<'a>,
    ids: &'a [String],
    labels: &[String],
    groups: &'a [Group],
    estimates: &'a [Estimate],
) {
    let (mut records, mut folders) = (Vec::new(), HashSet::new());
    for (group, estimate) in groups.iter().zip(estimates) {
        let folder = group
            .name
            .as_ref()
            .map(|name| folder_name(name, &mut folders) + "/")
            .unwrap_or_default();
        let ranked = group.ranked();
        let found = |is_positive| {
            group
                .pairs
                .iter()
                .filter(|pair| is_found(pair) && pair.is_positive == is_positive)
                .count()
        };
        let heading = group
            .name
            .as_ref()
            .map(|name| format!("{name}, {}: ", count(estimate.evidence.sample_count(), "sample")));
        results.say(format!(
            "\n{}{} of {} move together and {} apart, at a false discovery rate of 5%",
            heading.unwrap_or_default(),
            found(true),
            count(group.pairs.len(), "pair"),
            found(false),
        ));
        results.say("\n     rho  unshrunk (95% interval)     q-value  features");
        for &(cell, pair) in ranked.iter().take(MOST_SHOWN) {
            let ((low, high), q) = (pair.interval, pair.q_value.map_or("none".into(), rounded));
            let (one, other) = (&labels[pair.features.0], &labels[pair.features.1]);
            results.say(format!(
                "{:>8.2}{:>8.2} ({low:>5.2} to {high:>5.2}){q:>12}  {one}, {other}",
                group.rho[cell], pair.unshrunk_rho
            ));
        }
        records.push(json!({
            "group": group.name,
            "folder": folder,
            "samples": estimate.evidence.sample_count(),
            "pairs": group.pairs.len(),
            "pairs_together": found(true),
            "pairs_apart": found(false),
            "model": estimate.model.as_ref().map(model_record),
        }));
        if results.has_report() {
            GroupReport { group, folder: &folder, names: labels, ranked: &ranked }
                .describe(results, estimate);
        }
        add_tables(results, &folder, ids, group, ranked);
        if let Some(path) =
            estimate.model.as_ref().map(|model| &model.path).filter(|path| path.len() > 1)
        {
            results.file(format!("{folder}penalty_path.tsv"), |sink| {
                Tsv::write(sink, ["penalty", "edges", "ebic"], |tsv| {
                    path.iter().try_for_each(|point| {
                        tsv.row(
                            [point.penalty.get(), point.edges as f64, point.ebic].map(Cell::Number),
                        )
                    })
                })
            });
        }
    }
    results.set("groups", records);
}

fn model_record(model: &ModelFit) -> Value {
    let path = model.path.iter().map(
        |point| json!({ "penalty": point.penalty.get(), "edges": point.edges, "ebic": point.ebic }),
    );
    json!({
        "iterations": model.iterations,
        "log_depth_mean": model.depth.mean,
        "log_depth_sd": model.depth.standard_deviation,
        "penalty": model.lasso.as_ref().map(|(penalty, _)| penalty.get()),
        "path": Vec::from_iter(path),
    })
}

//! The tables and the summary of `ratiomics proportionality`.

use std::collections::HashSet;

use ratiomics_core::{CountTable, pairs};
use ratiomics_io::Taxonomy;
use ratiomics_proportion::{Difference, Estimate, ModelFit, Pair};
use serde_json::{Value, json};

use super::Group;
use super::report::GroupReport;
use crate::names::name_cells;
use crate::output::{Results, folder_name};
use crate::table::{Cell, Tsv, write_matrix};
use crate::words::{count, rounded};

/// Pairs count as found up to this q-value.
const FALSE_DISCOVERY_RATE: f64 = 0.05;
const MOST_SHOWN: usize = 10;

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

fn add_tables<'a>(
    results: &mut Results<'a>,
    folder: &str,
    ids: &'a [String],
    group: &'a Group,
    ranked: Vec<Placed<'a>>,
) {
    let (taxonomy, empirical) =
        (results.taxonomy, group.empirical_rho.iter().map(|rho| ("rho_empirical", rho)));
    for (name, matrix) in
        [("rho", &group.rho), ("phi", &group.phi), ("variation", &group.variation)]
            .into_iter()
            .chain(empirical)
    {
        results.file(format!("{folder}{name}.tsv"), |sink| {
            write_matrix(sink, "feature", &group.features, &group.features, matrix)
        });
    }
    let found = Vec::from_iter(ranked.iter().copied().filter(|(_, pair)| is_found(pair)));
    results.file(format!("{folder}network.tsv"), move |sink| {
        Tsv::write(sink, ["source", "interaction", "target", "rho", "q_value"], |tsv| {
            found.iter().try_for_each(|&(cell, pair)| {
                let kind = if pair.is_positive { "together" } else { "apart" };
                let names = [&ids[pair.features.0], kind, &ids[pair.features.1]].map(Cell::Text);
                tsv.row(
                    names.into_iter().chain([Cell::Number(group.rho[cell]), pair.q_value.into()]),
                )
            })
        })
    });
    results.file(format!("{folder}pairs.tsv"), move |sink| {
        let header = [
            "feature_1",
            "feature_2",
            "rho",
            "variation",
            "rho_unshrunk",
            "rho_low",
            "rho_high",
            "p_value",
            "q_value",
        ];
        Tsv::write(sink, header.into_iter().chain(name_columns(taxonomy)), |tsv| {
            ranked.iter().try_for_each(|&(cell, pair)| {
                let names =
                    [pair.features.0, pair.features.1].map(|feature| Cell::Text(&ids[feature]));
                let numbers = [
                    group.rho[cell],
                    group.variation[cell],
                    pair.unshrunk_rho,
                    pair.interval.0,
                    pair.interval.1,
                ];
                tsv.row(
                    names
                        .into_iter()
                        .chain(numbers.map(Cell::Number))
                        .chain([pair.p_value.into(), pair.q_value.into()])
                        .chain(name_cells(
                            taxonomy,
                            [&ids[pair.features.0], &ids[pair.features.1]],
                        )),
                )
            })
        })
    });
}

fn name_columns(taxonomy: &Taxonomy) -> impl Iterator<Item = &'static str> {
    ["name_1", "name_2"].into_iter().filter(|_| !taxonomy.is_empty())
}

pub fn describe_differences<'a>(
    results: &mut Results<'a>,
    ids: &'a [String],
    labels: &[String],
    groups: &'a [Group],
    differences: &'a [Difference],
) {
    let found = differences.iter().filter(|one| one.q_value <= FALSE_DISCOVERY_RATE).count();
    results.set("differences", json!({ "tested": differences.len(), "found": found }));
    results.say("");
    results.item(
        "Differences",
        format!(
            "{found} of {} differ between groups, at a false discovery rate of 5%",
            count(differences.len(), "comparison")
        ),
    );
    results.say("\n  difference   q-value  features: rho in each group");
    let names = |one: &Difference| {
        [
            groups[one.groups.0].name(),
            groups[one.groups.1].name(),
            &ids[one.features.0],
            &ids[one.features.1],
        ]
    };
    for one in differences.iter().take(MOST_SHOWN) {
        let ([a, b, ..], (rho_a, rho_b)) = (names(one), one.rho);
        let (first, second) = (&labels[one.features.0], &labels[one.features.1]);
        results.say(format!(
            "{:>12.2}{:>10}  {first}, {second}: {a} {rho_a:.2}, {b} {rho_b:.2}",
            one.size(),
            rounded(one.q_value)
        ));
    }
    let taxonomy = results.taxonomy;
    results.file("differences.tsv", move |sink| {
        let header = [
            "group_a",
            "group_b",
            "feature_1",
            "feature_2",
            "rho_a",
            "rho_b",
            "difference",
            "p_value",
            "q_value",
        ];
        Tsv::write(sink, header.into_iter().chain(name_columns(taxonomy)), |tsv| {
            differences.iter().try_for_each(|one| {
                let numbers = [one.rho.0, one.rho.1, one.size(), one.p_value, one.q_value];
                let named = name_cells(taxonomy, [&ids[one.features.0], &ids[one.features.1]]);
                tsv.row(
                    names(one)
                        .map(Cell::Text)
                        .into_iter()
                        .chain(numbers.map(Cell::Number))
                        .chain(named),
                )
            })
        })
    });
}

//! The differences between groups, in the summary and as a table.

use ratiomics_proportion::Difference;
use serde_json::json;

use super::Group;
use super::results::{FALSE_DISCOVERY_RATE, MOST_SHOWN};
use super::tables::name_columns;
use crate::names::name_cells;
use crate::output::Results;
use crate::table::{Cell, Tsv};
use crate::words::{count, rounded};

pub fn describe<'a>(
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

//! The TSV files of one group.

use ratiomics_io::Taxonomy;

use super::Group;
use super::results::{Placed, is_found};
use crate::names::name_cells;
use crate::output::Results;
use crate::table::{Cell, Tsv, write_matrix};

pub fn add_tables<'a>(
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

pub fn name_columns(taxonomy: &Taxonomy) -> impl Iterator<Item = &'static str> {
    ["name_1", "name_2"].into_iter().filter(|_| !taxonomy.is_empty())
}

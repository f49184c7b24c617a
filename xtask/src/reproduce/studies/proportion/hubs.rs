//! Why one gene is in all of the paper's top differences between G1 and G2M.
//!
//! `joint-mode` takes its own guess of each zero for data. Under a light penalty, the guesses for one
//! gene can drift far down, which inflates its variance and lowers its ρ with every other gene.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use ratiomics_core::CountTable;
use serde::{Deserialize, Serialize};

use super::estimators::PUBLISHED;
use super::rho::{Rho, TABLE};
use crate::reproduce::lab::Lab;
use crate::reproduce::report::Report;

const HEADER: [&str; 5] =
    ["table", "commonest_gene", "in_top_25", "zeros_in_g2m", "largest_difference"];

/// The gene that is commonest among the top differences.
#[derive(Serialize, Deserialize)]
struct Hub {
    id: String,
    pairs: usize,
    largest_difference: f64,
}

impl Hub {
    fn of([g1, g2m]: [CountTable; 2]) -> Result<Self> {
        let (difference, mut counts) =
            (Rho::fit(PUBLISHED, &g1)?.less(&Rho::fit(PUBLISHED, &g2m)?), BTreeMap::new());
        difference
            .top(TABLE)
            .flat_map(|(_, pair)| pair)
            .for_each(|id| *counts.entry(id).or_insert(0) += 1);
        let (id, pairs) =
            counts.into_iter().max_by_key(|&(_, pairs)| pairs).context("no pair differs")?;
        let largest_difference = difference.top(1).map(|(value, _)| value.abs()).sum();
        Ok(Self { id: id.into(), pairs, largest_difference })
    }
}

/// Lists the hub with zeros as one read, with the tables as they are, and after leaving out one hub
/// after another.
pub fn list(
    lab: &Lab,
    report: &mut Report,
    stages: [&CountTable; 2],
    symbols: &HashMap<&str, &str>,
) -> Result<()> {
    let genes = stages[0].features();
    let hubs = lab.once("stem-cells/hubs", |_| {
        let [g1, g2m] = stages
            .map(|table| table.with_values(table.values().clone().map(|reads| reads.max(1.0))));
        let mut hubs = vec![("zeros as one read".to_owned(), Hub::of([g1?, g2m?])?)];
        let mut kept = Vec::from_iter(0..genes.len());
        for left_out in 0..lab.pick(1, 6, 6) {
            let [g1, g2m] = stages.map(|table| table.select_features(&kept));
            let hub = Hub::of([g1?, g2m?])?;
            kept.retain(|&gene| genes[gene] != hub.id);
            hubs.push((format!("{left_out} hubs left out"), hub));
        }
        Ok(hubs)
    })?;
    for (table, Hub { id, pairs, largest_difference }) in hubs.unwrap_or_default() {
        let place =
            genes.iter().position(|gene| *gene == id).context("the checkpoint has other genes")?;
        let zeros = stages[1].values().column(place).filter(|&reads| reads == 0.0).count();
        let name = symbols.get(id.as_str()).map_or(id.clone(), ToString::to_string);
        report.list(
            "hubs",
            &HEADER,
            [table, name, pairs.to_string(), zeros.to_string(), format!("{largest_difference:.3}")],
        );
    }
    Ok(())
}

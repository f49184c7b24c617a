use std::path::Path;

use anyhow::{Context, Result};
use ratiomics_core::{Covariates, Outcome};
use ratiomics_io::Dataset;
use ratiomics_omnibus::{Study, run};

use super::super::decisions::{OMNIBUS, settings};
use super::setup::METHODS;
use crate::data;
use crate::reproduce::lab::Lab;
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;
use crate::reproduce::table::Value;

/// A column of the metadata, a covariate, and the p-values in the paper's text for the [`METHODS`].
type Question = (&'static str, Option<&'static str>, [f64; 4]);

const THROAT: [Question; 2] = [
    ("SmokingStatus", None, [0.001, 0.006, 0.009, 0.008]),
    ("SmokingStatus", Some("Sex"), [0.002, 0.009, 0.005, 0.010]),
];
const SOIL: [Question; 3] = [
    ("x", None, [0.001, 0.011, 0.006, 0.001]),
    ("y", None, [0.001, 0.001, 0.001, 0.001]),
    ("z", None, [0.310, 0.618, 0.135, 0.265]),
];

pub fn real(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["study", "outcome"]);
    report.on("throat");
    ask(lab, &mut report, "throat", &data::throat(), &THROAT)?;
    match lab.inputs.own_or_stand_in("soil") {
        Some(soil) => {
            report.on(&soil.label);
            ask(lab, &mut report, "soil", &soil.data, &SOIL)?;
        }
        None => report.skip("the soil study", "soil/table.tsv"),
    }
    report.plot(
        "",
        "Section 3.2: real data",
        Plot::new(Style::Points, &["p_value"], "outcome").panels(&["study"], 2),
    );
    Ok(report)
}

fn ask(
    lab: &Lab,
    report: &mut Report,
    name: &str,
    folder: &Path,
    questions: &[Question],
) -> Result<()> {
    let Dataset { table, metadata, tree, .. } = data::load(folder, "table.tsv")?;
    let metadata = metadata.with_context(|| format!("{} has no metadata.tsv", folder.display()))?;
    for &(outcome, covariate, published) in questions {
        if !metadata.columns().iter().any(|column| column == outcome) {
            report.skip(&format!("{name} along {outcome}"), &format!("a column {outcome}"));
            continue;
        }
        let covariates = covariate
            .map(|name| anyhow::Ok(Covariates::new([(name, metadata.variable(name, None)?)])?));
        let study = Study::new(table.clone(), Outcome::new(metadata.variable(outcome, None)?)?)?
            .with_covariates(covariates.transpose()?)?
            .with_tree(tree.clone())?;
        let question =
            covariate.map_or(outcome.into(), |covariate| format!("{outcome} given {covariate}"));
        for (label, method) in data::methods() {
            let place = METHODS.iter().position(|&own| own == label);
            if place.is_none() && !(label == OMNIBUS && lab.extent.has_omnibus) {
                continue;
            }
            if label == "mispu" && tree.is_none() {
                report.skip(&format!("aMiSPU on {name} along {outcome}"), "tree.nwk");
                continue;
            }
            // A single test is cheap, and a p-value of 0.001 needs the published 999.
            let permutations = lab.pick(19, 999, 999);
            let found = lab.once(&format!("rf-real/{name}/{question}/{label}"), |seed| {
                let p_value =
                    run(&study, &method, &settings(permutations, seed))?.finding.p_value();
                Ok((p_value.get(), p_value.interval()))
            })?;
            let (estimate, interval) = found.unzip();
            let value = Value { estimate, interval, replicates: permutations };
            report.add(
                &[name, &question],
                label,
                "p_value",
                value,
                place.map(|place| published[place]),
            );
        }
    }
    Ok(())
}

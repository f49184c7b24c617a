use ratiomics_analysis::simulation::Truth;
use ratiomics_analysis::{SimulateRequest, SimulateResult};

use crate::render::in_folders;
use crate::words::count;
use crate::{Render, Report, methods};

impl Render for SimulateResult {
    type Request = SimulateRequest;

    fn describe(&self, report: &mut Report) {
        report.headline(format!(
            "Simulated the scenario {}, with seed {}",
            self.scenario,
            self.seed.get()
        ));
        report.item(
            "table.tsv",
            format!("{} in {}", count(self.features, "feature"), count(self.samples, "sample")),
        );
        let Some((data, truth)) = &self.drawn else { return };
        if let Some(metadata) = &data.metadata {
            report.item("metadata.tsv", metadata.columns()[1..].join(" and "));
        }
        if let Some(tree) = &data.tree {
            report.item("tree.nwk", "the features' tree");
            report.files.push(("tree.nwk".into(), format!("{tree}\n")));
        }
        let truth = match truth {
            Truth::Features(ids) => format!("the {} with a signal", count(ids.len(), "feature")),
            Truth::Rho(..) => "the true ρ".into(),
        };
        report.item("truth.tsv", truth);
        methods::describe(report, "The data are simulated.");
    }

    fn possible_files(_: &SimulateRequest, _: &[String]) -> Vec<String> {
        in_folders([""], "table.tsv metadata.tsv truth.tsv")
    }
}

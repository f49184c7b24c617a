//! Proportionality in words and figures.

mod account;
mod figures;
mod summary;

use ratiomics_analysis::{ProportionalityRequest, ProportionalityResult};

use self::figures::Sections;
use crate::names::labels;
use crate::render::in_folders;
use crate::{Render, Report, methods};

impl Render for ProportionalityResult {
    type Request = ProportionalityRequest;

    fn describe(&self, report: &mut Report) {
        let names = labels(&self.kept.taxonomy, &self.kept.ids);
        summary::describe(report, self, &names);
        if report.has_page() {
            for network in &self.groups {
                Sections { network, names: &names }.describe(report);
            }
            figures::differences(report, self, &names);
            methods::describe(report, &account::what_was_done(self));
        }
    }

    fn possible_files(_: &ProportionalityRequest, folders: &[String]) -> Vec<String> {
        let of_each = "rho.tsv phi.tsv variation.tsv rho_empirical.tsv pairs.tsv network.tsv penalty_path.tsv \
            network.svg rho.svg rho_top.svg model_against_empirical.svg penalty_path.svg";
        match folders {
            [] => in_folders([""], of_each),
            _ => [
                in_folders(folders.iter().map(String::as_str), of_each),
                vec!["differences.tsv".into()],
            ]
            .concat(),
        }
    }
}

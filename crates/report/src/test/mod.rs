//! A test's result in words and figures.

mod account;
mod clades;
mod comparisons;
mod components;
mod null;
mod overview;
mod signature;
mod terms;
mod whole;

use ratiomics_analysis::test::MethodName;
use ratiomics_analysis::{TestRequest, TestResult};

use crate::render::in_folders;
use crate::{Render, Report};

impl Render for TestResult {
    type Request = TestRequest;

    fn describe(&self, report: &mut Report) {
        if !self.terms.is_empty() {
            return terms::describe(report, self);
        }
        whole::describe(report, self);
        comparisons::describe(report, &self.comparisons);
    }

    fn possible_files(request: &TestRequest, folders: &[String]) -> Vec<String> {
        let signature =
            "signature.tsv signature_values.tsv signature_network.svg signature_values.svg";
        let clades = "clades.tsv clades.svg";
        let own = match request.method {
            MethodName::Omnibus => format!("components.tsv {signature} {clades}"),
            MethodName::SelEnergy => signature.into(),
            MethodName::Forest => clades.into(),
            _ => String::new(),
        };
        let of_each = format!("{own} null.tsv null.svg pcoa.tsv ordination.svg");
        let of_subgroups = format!("{of_each} dropped.tsv report.html summary.txt");
        let mut files = in_folders([""], &of_each);
        files.extend(in_folders(folders.iter().map(String::as_str), &of_subgroups));
        let overview =
            if request.roles.formula.is_some() { "terms.tsv" } else { "comparisons.tsv" };
        files.extend((!folders.is_empty()).then(|| overview.into()));
        files
    }
}

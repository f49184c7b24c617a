//! Each sample's diversity, and its tests.

use ratiomics_analysis::diversity::IndexTest;
use ratiomics_analysis::{DiversityRequest, DiversityResult, TestResult};

use crate::render::in_folders;
use crate::words::{count, percent, range, rounded};
use crate::{Figure, Render, Report, Table, depth, dropped, groups, methods};

const HEADER: [&str; 5] = ["index", "R squared", "p-value", "adjusted", "effect"];

impl Render for DiversityResult {
    type Request = DiversityRequest;

    fn describe(&self, report: &mut Report) {
        let terms = Vec::from_iter(self.indices.chunk_by(|one, other| one.term == other.term));
        let answer = |tests: &&[IndexTest]| {
            let p = tests.iter().map(|test| test.adjusted_p_value).fold(1.0, f64::min);
            format!(
                "{} with {} (p = {})",
                if p <= TestResult::LEVEL { "associated" } else { "no evidence of an association" },
                tests[0].term,
                rounded(p)
            )
        };
        let answers = Vec::from_iter(terms.iter().map(answer)).join("; ");
        report.headline(format!(
            "Diversity of {}{}{answers}",
            count(self.samples, "sample"),
            if terms.is_empty() { "" } else { ": " }
        ));
        let basis = self.depth.map_or("as the samples were given".into(), |depth| {
            format!("as expected at {depth} reads")
        });
        report.item("Indices", &basis);
        self.values.iter().for_each(|(index, values)| {
            report.say(format!("    {:<17}{}", index.name(), range(values)))
        });
        dropped::describe(report, &self.dropped);
        report.warnings.extend(self.not_tested.iter().map(ToString::to_string));

        let names = Vec::from_iter(self.values.iter().map(|(index, _)| index.name())).join(", ");
        let mut text = format!(
            "The indices {names} of {} were computed {basis}.",
            count(self.samples, "sample")
        );
        for tests in &terms {
            describe_term(report, tests);
            let IndexTest { term, scheme, tested, .. } = &tests[0];
            text += &format!(
                " Each was tested against {term} by its F in up to {} permutations ({scheme}).",
                self.permutations
            );
            text.extend(tested.iter().map(|(.., check)| depth::what_was_done(check.action)));
        }
        if !terms.is_empty() {
            text += &format!(
                " The p-values were adjusted over the indices by Holm's (1979) method, and the seed was {}.",
                self.seed.get()
            );
        }
        if report.has_page() && !terms.is_empty() {
            let panel = |test: &IndexTest| {
                test.tested.as_ref().map(|(outcome, values, _)| {
                    groups::panel(&test.term, [&test.term, test.index.name()], outcome, values)
                })
            };
            let figure = Figure {
                panels: self.indices.iter().filter_map(panel).collect(),
                columns: self.values.len(),
                ..Figure::default()
            };
            report
                .section("The samples", "Without regard to any covariate.", &["diversity.tsv"])
                .figure("diversity.svg", figure.to_svg())
                .add();
        }
        methods::describe(report, &text);
    }

    fn possible_files(request: &DiversityRequest, _: &[String]) -> Vec<String> {
        in_folders(
            [""],
            if request.roles.is_some() {
                "diversity.tsv diversity_tests.tsv diversity.svg"
            } else {
                "diversity.tsv"
            },
        )
    }
}

fn describe_term(report: &mut Report, tests: &[IndexTest]) {
    let IndexTest { term, scheme, tested, .. } = &tests[0];
    report.say("");
    report.item("Term", term);
    report.item("Design", scheme);
    tested.iter().for_each(|(.., check)| depth::describe(report, check));
    let row = |test: &IndexTest| {
        let means =
            test.group_means.iter().map(|(group, &mean)| format!("{group} {}", rounded(mean)));
        let effect = Vec::from_iter(
            means.chain(test.correlation.map(|r| format!("correlation {}", rounded(r)))),
        )
        .join(", ");
        [
            test.index.to_string(),
            percent(test.r_squared),
            rounded(test.p_value),
            rounded(test.adjusted_p_value),
            effect,
        ]
    };
    let rows = Vec::from_iter(tests.iter().map(row));
    report.say("");
    for [index, r_squared, p, adjusted, effect] in
        [&HEADER.map(String::from)].into_iter().chain(&rows)
    {
        report.say(format!("  {index:<16}{r_squared:>10}{p:>9}{adjusted:>10}  {effect}"));
    }
    let text = "The adjusted p-values allow for the number of indices. For groups, the effect is each one's mean.";
    report
        .section(format!("Diversity by {term}"), text, &["diversity_tests.tsv"])
        .table(Table::new(HEADER, rows))
        .add();
}

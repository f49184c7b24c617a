//! The table of a formula's terms.

use ratiomics_analysis::TestResult;
use ratiomics_analysis::test::{MethodName, TermTest};

use super::{components, overview, whole};
use crate::words::{count, percent, rounded};
use crate::{Report, Table, methods};

const HEADER: [&str; 7] = ["term", "df", "R squared", "pseudo-F", "p-value", "adjusted", "scheme"];

pub fn describe(report: &mut Report, result: &TestResult) {
    let (title, formula) = (result.method.title(), &result.outcome.column);
    report.headline(format!("{title} of each term of {formula}"));
    report.item("Samples", result.samples.to_string());
    report.item(
        "p-values",
        format!(
            "from up to {} with seed {}",
            count(result.permutations, "permutation"),
            result.seed.get()
        ),
    );
    overview::describe_reading(report, result);
    let explanation = format!(
        "Each term is tested given all terms that do not contain it. R squared and pseudo-F are those of {} distances.\n\
         The adjusted p-values allow for the number of terms, by Holm's method.",
        result.distance.unwrap_or_default()
    );
    report.say(format!("\n{explanation}\n"));
    let rows = Vec::from_iter(result.terms.iter().map(row));
    let width = rows.iter().map(|row| row[0].chars().count()).fold(HEADER[0].len(), usize::max);
    for [term, df, r_squared, f, p, adjusted, scheme] in
        [&HEADER.map(String::from)].into_iter().chain(&rows)
    {
        report.say(format!(
            "  {term:<width$}{df:>4}{r_squared:>11}{f:>10}{p:>9}{adjusted:>10}  {scheme}"
        ));
    }
    let mut section = Vec::new();
    for TermTest { term, result: own, folder, .. } in &result.terms {
        let (Some(own), Some(folder)) = (own, folder) else { continue };
        let remarks = remarks(own);
        if !remarks.is_empty() {
            report.say(format!("\n{term}"));
            remarks.iter().for_each(|(label, text)| report.say(format!("  {label:<13}{text}")));
        }
        if own.is_significant() {
            whole::summarise_features(report, own);
        }
        section.push(format!("{folder}report.html"));
        report.nest(term, folder, |report| whole::describe(report, own));
    }
    let files = Vec::from_iter(["terms.tsv"].into_iter().chain(section.iter().map(String::as_str)));
    report.section("Terms", explanation, &files).table(Table::new(HEADER, rows)).add();
    let text = format!(
        "Each term of {formula} was tested ({title}) given all terms that do not contain it, with seed {}. \
         The report in each term's folder has the details.",
        result.seed.get()
    );
    methods::describe(report, &text);
}

fn row(one: &TermTest) -> [String; 7] {
    let number = |value: Option<f64>| value.map(rounded).unwrap_or_default();
    let result = one.result.as_ref();
    [
        one.term.clone(),
        one.df.map(|df| df.to_string()).unwrap_or_default(),
        result.and_then(|result| result.r_squared).map(percent).unwrap_or_default(),
        number(one.pseudo_f),
        number(result.map(|result| result.p_value)),
        number(one.adjusted_p_value),
        one.scheme.clone().unwrap_or_else(|| {
            format!("not tested: {}", one.not_tested.as_deref().unwrap_or_default())
        }),
    ]
}

/// What a reader of the table should know of one term's test.
fn remarks(result: &TestResult) -> Vec<(&'static str, String)> {
    let names = Vec::from_iter(result.components.iter().map(|one| one.method.as_str()));
    let depth = result.details.analysis.as_ref().map(|analysis| &analysis.preparation.depth);
    let remarks = [
        (result.method == MethodName::Omnibus).then(|| ("Components", names.join(", "))),
        result
            .location
            .filter(|_| result.is_significant())
            .map(|location| ("Difference", components::difference(location))),
        depth
            .filter(|depth| depth.is_confounded())
            .map(|depth| ("Depth", crate::depth::text(depth))),
    ];
    remarks.into_iter().flatten().collect()
}

//! What each method adds about its statistics.

use ratiomics_analysis::TestResult;
use ratiomics_analysis::test::{Component, Location, MethodName, Signal};

use crate::words::{percent, rounded};
use crate::{Report, Table};

const NOT_ADJUSTED: &str =
    "\nComponent tests. Report the p-value above: these are not adjusted for one another.\n";

pub fn summarise(report: &mut Report, result: &TestResult) {
    let Some(statistic) = result.statistic else { return };
    match result.method {
        MethodName::Omnibus => summarise_omnibus(report, result),
        MethodName::SelEnergy => {
            let arm = |one: &Component| {
                format!(
                    "{} pseudo-F = {} (p = {})",
                    one.method,
                    rounded(one.statistic),
                    rounded(one.p_value)
                )
            };
            let (arms, reported) =
                (Vec::from_iter(result.components.iter().map(arm)), result.arm.unwrap_or_default());
            report.item(
                "Arms",
                format!("{}; the signature is the {reported} arm's", arms.join(", ")),
            );
        }
        MethodName::Forest => {
            for one in &result.components {
                report.item(
                    "Forest",
                    format!("{}, from {} (p = {})", error(one), one.method, rounded(one.p_value)),
                );
            }
        }
        MethodName::Mirkat | MethodName::Mispu | MethodName::Omiat => {
            report.say(NOT_ADJUSTED);
            for one in &result.components {
                report.say(format!("  {:<20}{:>8}", one.method, rounded(one.p_value)));
            }
        }
        MethodName::Permanova | MethodName::Anosim | MethodName::Energy | MethodName::Permdisp => {
            summarise_distance_test(report, result, statistic);
        }
    }
}

fn summarise_omnibus(report: &mut Report, result: &TestResult) {
    if let Some(signal) = result.signal {
        let meaning = match signal {
            Signal::Sparse => "a few log-ratios differ",
            Signal::Predictive => "some features or clades predict the outcome",
            Signal::Dense => "the community as a whole shifts",
            Signal::Dispersion => "some groups vary more than others",
        };
        report.item("Signal", format!("mainly that {meaning}"));
    }
    summarise_dispersions(report, result);
    report.say(NOT_ADJUSTED);
    report.say(format!("  {:<20}{:>8}  effect", "test", "p-value"));
    for one in &result.components {
        report.say(format!("  {:<20}{:>8}  {}", one.method, rounded(one.p_value), effect(one)));
    }
}

fn summarise_distance_test(report: &mut Report, result: &TestResult, statistic: f64) {
    report.item("Distance", result.distance.unwrap_or_default().name());
    let name = match result.method {
        MethodName::Anosim => "R",
        MethodName::Energy => "E",
        _ => "pseudo-F",
    };
    let table = result.details.analysis.as_ref().and_then(|analysis| analysis.finding.table());
    let freedom = table.map(|table| table.degrees_of_freedom);
    let freedom = freedom
        .map(|(own, residual)| format!(", on {own} and {residual} degrees of freedom"))
        .unwrap_or_default();
    report.item("Statistic", format!("{name} = {}{freedom}", rounded(statistic)));
    if let Some(r_squared) = result.r_squared {
        report.item("R squared", explained(r_squared));
    }
    summarise_dispersions(report, result);
}

/// Whether the groups differ in their centres, their dispersions or both.
pub fn difference(Location { distance, p_value, dispersion_p_value }: Location) -> String {
    let is_low = |p: f64| p <= TestResult::LEVEL;
    let centres = format!("centres (p = {})", rounded(p_value));
    let Some(p) = dispersion_p_value else {
        let doubt = if is_low(p_value) { "" } else { "no sign that " };
        return format!("on {distance} distances, {doubt}the {centres} differ");
    };
    let dispersions = format!("dispersions (p = {})", rounded(p));
    let found = match (is_low(p_value), is_low(p)) {
        (true, true) => format!("both the {centres} and the {dispersions} differ"),
        (true, false) => format!("the {centres} differ, with no sign that the {dispersions} do"),
        (false, true) => format!("the {dispersions} differ, with no sign that the {centres} do"),
        (false, false) => format!("no sign that the {centres} or the {dispersions} differ"),
    };
    format!("on {distance} distances, {found}")
}

fn summarise_dispersions(report: &mut Report, result: &TestResult) {
    if let Some(location) = result.location {
        report.item("Difference", difference(location));
    }
    if !result.dispersions.is_empty() {
        let groups = result
            .dispersions
            .iter()
            .map(|(name, &distance)| format!("{name} {}", rounded(distance)));
        let groups = Vec::from_iter(groups).join(", ");
        report.item("Dispersion", format!("mean distance to the centre: {groups}"));
    }
}

/// The omnibus test's table of components.
pub fn describe(report: &mut Report, result: &TestResult) {
    let row = |one: &Component| {
        Some([one.method.clone(), percent(one.weight?), rounded(one.p_value), effect(one)])
    };
    let table = Table::new(
        ["test", "weight", "p-value", "effect"],
        result.components.iter().filter_map(row),
    );
    if !table.rows.is_empty() {
        let text = "Each looks for another kind of association. Report the p-value at the top: these are not adjusted for one another.";
        report.section("Component tests", text, &["components.tsv"]).table(table).add();
    }
}

fn effect(component: &Component) -> String {
    match component.signal {
        Some(Signal::Predictive) => error(component),
        Some(Signal::Dense) => explained(component.statistic),
        _ if component.method == "largest-score" => {
            format!("the largest score of a feature is {}", rounded(component.statistic.sqrt()))
        }
        _ => format!("pseudo-F = {}", rounded(component.statistic)),
    }
}

fn explained(r_squared: f64) -> String {
    format!("the outcome explains {} of the variation", percent(r_squared))
}

fn error(forest: &Component) -> String {
    let by_chance =
        forest.null_error.map(|error| format!(", against {} by chance", rounded(error)));
    format!("error {}{}", rounded(forest.statistic), by_chance.unwrap_or_default())
}

//! What the distance tests and the score tests add to a test's results.

use ratiomics_omnibus::{DistanceResult, Study};
use ratiomics_score::ScoreResult;
use serde_json::json;

use super::summary::{describe_spreads, write_null};
use crate::output::Results;
use crate::words::{percent, rounded};

pub fn describe_distance(results: &mut Results, result: &DistanceResult, study: &Study) {
    results.item("Distance", result.distance.name());
    results.set("distance", result.distance.name());
    results.item("Statistic", rounded(result.null.observed(0)));
    if let Some(r_squared) = result.r_squared {
        results.item(
            "R squared",
            format!("the outcome explains {} of the variation", percent(r_squared)),
        );
        results.set("r_squared", r_squared);
    }
    if let Some(spreads) = &result.spreads {
        describe_spreads(results, study, spreads, "");
    }
    write_null(results, ["statistic"].into_iter(), result.null.values().clone());
}

pub fn describe_scores(results: &mut Results, result: &ScoreResult) {
    results
        .say("\nComponents. Report the p-value above: these are not adjusted for one another.\n");
    let mut components = Vec::new();
    for (column, name) in result.names.iter().enumerate() {
        let p = result.null.p_value(column).get();
        results.say(format!("  {name:<20}{:>8}", rounded(p)));
        components.push(
            json!({ "method": name, "statistic": result.null.observed(column), "p_value": p }),
        );
    }
    results.set("components", components);
    write_null(results, result.names.iter().map(String::as_str), result.null.values().clone());
}

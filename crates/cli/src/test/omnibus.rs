//! What the omnibus test adds to a test's results: which kind of signal it found, and in what.

use ratiomics_omnibus::{Component, OmnibusResult, Signal, Study};
use serde_json::json;

use super::summary::{LEVEL, describe_spreads, write_null};
use super::{forest, selenergy};
use crate::output::Results;
use crate::words::{percent, rounded};

fn wording(signal: Signal) -> (&'static str, &'static str) {
    match signal {
        Signal::Sparse => ("sparse", "a few log-ratios differ"),
        Signal::Predictive => ("predictive", "some features or clades predict the outcome"),
        Signal::Broad => ("broad", "the community as a whole shifts"),
        Signal::Spread => ("spread", "some groups vary more than others"),
    }
}

pub fn describe<'a>(
    results: &mut Results<'a>,
    result: &'a OmnibusResult,
    study: &'a Study,
    is_significant: bool,
) {
    if is_significant {
        let (key, words) = wording(result.strongest());
        results.item("Signal", format!("mainly that {words}"));
        results.set("signal", key);
    }
    let is_clear = |signal| is_clear(result, signal);
    if let Some(spreads) = &result.spreads {
        let verdict = if is_clear(Signal::Spread) {
            "differs between the groups"
        } else {
            "no sign of a difference"
        };
        describe_spreads(results, study, spreads, &format!("{verdict}; "));
    }

    results
        .say("\nComponents. Report the p-value above: these are not adjusted for one another.\n");
    results.say(format!("  {:<20}{:>8}  effect", "test", "p-value"));
    for component in &result.components {
        results.say(format!(
            "  {:<20}{:>8}  {}",
            component.name,
            rounded(component.p_value.get()),
            effect(component, result)
        ));
    }
    let components = result.components.iter().map(|one| {
        json!({
            "method": one.name,
            "statistic": one.statistic,
            "p_value": one.p_value.get(),
            "signal": wording(one.signal).0,
            "weight": one.weight,
        })
    });
    results.set("components", Vec::from_iter(components));
    let first_distance = result.components.iter().find(|one| one.signal == Signal::Broad);
    results.set("r_squared", first_distance.map(|one| one.statistic));
    write_null(
        results,
        result.components.iter().map(|one| one.name.as_str()),
        result.null.values().clone().map(f64::abs),
    );

    if let Some(found) = &result.selenergy {
        selenergy::describe_signature(
            results,
            &found.signature,
            study,
            is_significant && is_clear(Signal::Sparse),
        );
    }
    forest::describe_clades(
        results,
        &result.forest.clades,
        study,
        is_significant && is_clear(Signal::Predictive),
    );
}

/// Whether a component of this kind is significant by itself.
pub fn is_clear(result: &OmnibusResult, signal: Signal) -> bool {
    result.components.iter().any(|one| one.signal == signal && one.p_value.get() <= LEVEL)
}

pub fn effect(component: &Component, result: &OmnibusResult) -> String {
    let value = rounded(component.statistic);
    match component.signal {
        Signal::Predictive => format!(
            "error {value}, against {} by chance",
            rounded(result.forest.reported.null_error)
        ),
        Signal::Broad => {
            format!("the outcome explains {} of the variation", percent(component.statistic))
        }
        Signal::Sparse | Signal::Spread => format!("F = {value}"),
    }
}

//! What RFtest adds to a test's results: its errors, and the clades behind them.

use ratiomics_core::{Variable, summary};
use ratiomics_omnibus::Study;
use ratiomics_rftest::{Clade, RfTestResult};
use serde_json::{Map, json};

use super::summary::write_null;
use crate::names::{clade_label, name_cells};
use crate::output::Results;
use crate::table::{Cell, Tsv};
use crate::words::{percent, rounded};

pub fn describe<'a>(
    results: &mut Results<'a>,
    result: &'a RfTestResult,
    study: &'a Study,
    is_significant: bool,
) {
    for forest in &result.forests {
        let errors = format!(
            "error {}, against {} by chance",
            rounded(forest.error),
            rounded(forest.null_error)
        );
        results.item(
            "Forest",
            format!(
                "{errors}, from {} (p = {})",
                forest.predictors.name(),
                rounded(forest.p_value.get())
            ),
        );
    }
    let components = result.forests.iter().map(|forest| {
        json!({ "method": forest.predictors.name(), "statistic": forest.error, "p_value": forest.p_value.get() })
    });
    results.set("components", Vec::from_iter(components));
    results.set("null_error", result.reported.null_error);
    let names = result.forests.iter().map(|forest| forest.predictors.name());
    write_null(results, names, result.null.values().clone().map(f64::abs));
    describe_clades(results, &result.clades, study, is_significant);
}

pub fn describe_clades<'a>(
    results: &mut Results<'a>,
    clades: &'a [Clade],
    study: &'a Study,
    is_significant: bool,
) {
    let outcome = study.outcome().variable();
    let kind =
        if study.tree().is_some() { "clades" } else { "features (--tree would add their clades)" };
    results.say(format!("\nMost important {kind}"));
    if !is_significant {
        results.say("A forest has favourites even in pure noise, so do not interpret these.");
    }
    let directions = Vec::from_iter(clades.iter().map(|clade| direction(clade, outcome)));
    let width =
        directions.iter().map(|text| text.chars().count()).fold("direction".len(), usize::max);
    results.say(format!("\n  importance  mean share  {:<width$}  features", "direction"));
    for (clade, direction) in clades.iter().zip(&directions) {
        let tips = clade_label(results.taxonomy, &clade.tips);
        let share = percent(summary::mean(&clade.shares));
        results.say(format!(
            "{:>12}{share:>12}  {direction:<width$}  {tips}",
            rounded(clade.importance)
        ));
    }

    let records = clades.iter().zip(&directions).map(|(clade, direction)| {
        let mut record = json!({
            "tips": clade.tips,
            "importance": clade.importance,
            "mean_share": summary::mean(&clade.shares),
            "direction": direction,
        });
        if let Some(taxon) = results.taxonomy.shared_name(&clade.tips) {
            record["taxon"] = taxon.into();
        }
        if let (Variable::Categorical(factor), Some(group)) = (outcome, clade.highest_in) {
            let means =
                factor.partition().means(clade.shares.iter().copied()).into_iter().map(Into::into);
            record["highest_in"] = factor.levels()[group].as_str().into();
            record["group_means"] =
                Map::from_iter(factor.levels().iter().cloned().zip(means)).into();
        } else {
            record["correlation"] = clade.trend.into();
        }
        record
    });
    let (records, taxonomy) = (Vec::from_iter(records), results.taxonomy);
    results.set("clades", records);
    results.file("clades.tsv", move |sink| {
        Tsv::write(
            sink,
            ["clade", "importance", "mean_share", "direction", "feature"]
                .into_iter()
                .chain((!taxonomy.is_empty()).then_some("name")),
            |tsv| {
                for ((rank, clade), direction) in (1..).zip(clades).zip(&directions) {
                    let numbers = [f64::from(rank), clade.importance, summary::mean(&clade.shares)];
                    for tip in &clade.tips {
                        tsv.row(
                            numbers
                                .map(Cell::Number)
                                .into_iter()
                                .chain([Cell::Text(direction), Cell::Text(tip)])
                                .chain(name_cells(taxonomy, [tip])),
                        )?;
                    }
                }
                Ok(())
            },
        )
    });
}

pub fn direction(clade: &Clade, outcome: &Variable) -> String {
    match (outcome, clade.highest_in) {
        (Variable::Categorical(factor), Some(group)) => {
            format!("highest in {}", factor.levels()[group])
        }
        _ if clade.trend > Some(0.0) => "rises with the outcome".into(),
        _ => "falls with the outcome".into(),
    }
}

//! The two analyses of real data. Both take ρ on the ALR scale, with the last feature as reference.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use ratiomics_core::{CountTable, Matrix, pairs};
use ratiomics_report::{Figure, Mark, Panel, Series};
use ratiomics_transform::{Prevalence, Prior, ZeroReplacement};

use super::estimators::{ESTIMATORS, LIGHT, PUBLISHED};
use super::hubs;
use super::rho::{Rho, TABLE, TOP};
use crate::data;
use crate::reproduce::lab::Lab;
use crate::reproduce::labels::label;
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::published::Sheet;
use crate::reproduce::report::Report;
use crate::reproduce::table::Value;

const PLOTTED_PAIRS: usize = 600;

pub fn stem_cells(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["stage"]);
    let Some(folder) = lab.inputs.find("mesc") else {
        report.skip("the stem cells", "mesc/cell_cycle_table.tsv");
        report.figure("", Figure::default());
        return Ok(report);
    };
    report.on("mesc");
    let stages = data::by_group(&folder, "cell_cycle_table.tsv", "stage")?;
    let features = Vec::from_iter(0..stages[0].1.features().len());
    let features = &features[features.len().saturating_sub(lab.pick(30, usize::MAX, usize::MAX))..];
    let genes = Sheet::read(&folder.join("genes.tsv"), b'\t')?;
    let symbols = HashMap::from_iter(genes.cells("feature", &[]).zip(genes.cells("symbol", &[])));
    let [their_pairs, their_differences] = ["pairs", "differences"]
        .map(|name| lab.inputs.published(&format!("proportionality_mesc_top_{name}")));
    let (their_pairs, their_differences) = (their_pairs?, their_differences?);

    let (mut found, mut tables, mut panels) = (Vec::new(), Vec::new(), Vec::new());
    for (stage, overlap) in [("G1", 56.0), ("G2M", 38.0), ("S", 40.0)] {
        let table = stages
            .iter()
            .find(|(own, _)| own == stage)
            .with_context(|| format!("no cell has the stage {stage}"))?;
        let all = Rho::all(
            lab,
            &format!("stem-cells/{stage}"),
            &table.1.select_features(features)?,
            &ESTIMATORS,
        )?;
        for rho in &all {
            rho.list(&mut report, "pairs", stage, &symbols);
            let their_name = if rho.estimator == "empirical" { "empirical" } else { "model" };
            let shared =
                rho.shared_with(&their_pairs, &[("stage", stage), ("estimator", their_name)]);
            report.add(
                &[stage],
                rho.estimator,
                "top_100_shared_with_published",
                Value::single(shared),
                None,
            );
        }
        panels.push(compare_with_empirical(&mut report, stage, &all, Some(overlap)));
        found.push((stage, all));
        tables.push(table.1.select_features(features)?);
    }
    for ((first, ones), (second, others)) in
        pairs::all(found.len()).map(|(a, b)| (&found[a], &found[b]))
    {
        let name = format!("{first} less {second}");
        for difference in ones.iter().zip(others).map(|(one, other)| one.less(other)) {
            difference.list(&mut report, "differences", &name, &symbols);
            let shared = difference
                .shared_with(&their_differences, &[("stage_a", first), ("stage_b", second)]);
            report.add(
                &[&name],
                difference.estimator,
                "top_100_shared_with_published",
                Value::single(shared),
                None,
            );
            let has_cinp = |(_, pair): &(f64, [&str; 2])| {
                pair.iter().any(|id| symbols.get(id) == Some(&"Cinp"))
            };
            let count = difference.top(TABLE).filter(has_cinp).count() as f64;
            let theirs =
                (name == "G1 less G2M" && difference.estimator == PUBLISHED).then_some(25.0);
            report.add(
                &[&name],
                difference.estimator,
                "top_25_with_cinp",
                Value::single(Some(count)),
                theirs,
            );
        }
    }

    hubs::list(lab, &mut report, [&tables[0], &tables[1]], &symbols)?;

    // A row for each estimator, and a column for each stage.
    let rows = (0..ESTIMATORS.len())
        .flat_map(|row| panels.iter().filter_map(move |stage| stage.get(row).cloned()));
    report.figure(
        "",
        Figure {
            title: "Figure 4: ρ in the stem cells".into(),
            panels: rows.collect(),
            columns: 3,
        },
    );
    let overlaps = ["top_100_shared_with_empirical", "top_100_shared_with_published"];
    report.plot(
        "s6",
        "Figure S6: the top 100 pairs",
        Plot::new(Style::Points, &overlaps, "stage").panels(&["measure"], 2),
    );
    Ok(report)
}

pub fn genera(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["comparison"]);
    let Some(folder) = lab.inputs.own_or_stand_in("ms") else {
        report.skip("the genus study", "ms/table.tsv");
        report.figure("", Figure::default());
        return Ok(report);
    };
    report.on(&folder.label);
    let mut groups = data::by_group(&folder.data, "table.tsv", "group")?;
    ensure!(
        groups.len() == 2,
        "the genus study needs two values of `group`, but has {}",
        groups.len()
    );
    groups.sort_by_key(|(name, _)| ["control", "NGT"].contains(&name.as_str()));
    let whole = data::load(&folder.data, "table.tsv")?.table;
    let (needed, occurrences) =
        (Prevalence::new(0.9)?.of(whole.samples().len()), whole.occurrences());
    let common = (0..occurrences.len()).filter(|&feature| occurrences[feature] >= needed);
    let common = Vec::from_iter(common.take(lab.pick(30, usize::MAX, usize::MAX)));

    let estimators = [&ESTIMATORS[..], &[LIGHT]].concat();
    let (mut plain, mut replaced, no_symbols) = (Vec::new(), Vec::new(), HashMap::new());
    for (name, table) in &groups {
        let table = table.select_features(&common)?;
        let all = Rho::all(lab, &format!("genera/{name}"), &table, &estimators)?;
        all.iter().for_each(|rho| rho.list(&mut report, "pairs", name, &no_symbols));
        compare_with_empirical(&mut report, name, &all, None);
        plain.push(all);
        replaced.push(Rho::all(
            lab,
            &format!("genera/{name}/replaced"),
            &without_zeros(&table)?,
            &estimators,
        )?);
    }
    for (((cases, controls), other_cases), other_controls) in
        plain[0].iter().zip(&plain[1]).zip(&replaced[0]).zip(&replaced[1])
    {
        let (difference, other) = (cases.less(controls), other_cases.less(other_controls));
        let name = format!("{} less {}", groups[0].0, groups[1].0);
        difference.list(&mut report, "differences", &name, &no_symbols);
        other.list(&mut report, "differences", &format!("{name}, zeros replaced"), &no_symbols);
        for (comparison, count, theirs) in [
            ("top 100 in both groups", cases.shared(TOP, controls, TOP), 30.0),
            (
                "top 25 differences larger in cases",
                difference.top(TABLE).filter(|(value, _)| *value > 0.0).count() as f64,
                23.0,
            ),
            ("top 25 kept when zeros are replaced", other.shared(TABLE, &difference, TABLE), 13.0),
            ("top 25 then within the first top 100", other.shared(TABLE, &difference, TOP), 25.0),
        ] {
            let theirs = [PUBLISHED, LIGHT].contains(&cases.estimator).then_some(theirs);
            report.add(&[comparison], cases.estimator, "pairs", Value::single(Some(count)), theirs);
        }
    }
    report.plot(
        "",
        "Table 2 and Figure S7: pairs of genera",
        Plot::new(Style::Points, &["pairs"], "comparison"),
    );
    Ok(report)
}

/// Gives each zero its Bayesian-multiplicative pseudo-count, rounded up, as the model takes whole reads.
fn without_zeros(table: &CountTable) -> Result<CountTable> {
    let (counts, proportions) =
        (table.values(), ZeroReplacement::Bayesian(Prior::Geometric).apply(table)?.proportions());
    let scales =
        Vec::from_iter(counts.rows().zip(proportions.rows()).map(|(counts, proportions)| {
            counts
                .iter()
                .zip(proportions)
                .find(|(count, _)| **count > 0.0)
                .map_or(1.0, |(count, proportion)| count / proportion)
        }));
    let count = |i, j| {
        if counts[(i, j)] > 0.0 { counts[(i, j)] } else { (scales[i] * proportions[(i, j)]).ceil() }
    };
    Ok(table.with_values(Matrix::from_fn(counts.row_count(), counts.column_count(), count))?)
}

/// The paper's Figure 4, and the overlaps of its Figure S6.
fn compare_with_empirical(
    report: &mut Report,
    group: &str,
    all: &[Rho],
    published: Option<f64>,
) -> Vec<Panel> {
    let mut panels = Vec::new();
    let [empirical, others @ ..] = all else { return panels };
    for rho in others {
        let shared = Value::single(Some(rho.shared(TOP, empirical, TOP)));
        report.add(
            &[group],
            rho.estimator,
            "top_100_shared_with_empirical",
            shared,
            published.filter(|_| rho.estimator == PUBLISHED),
        );
        let zeros = rho.values.iter().filter(|&&value| value == 0.0).count() as f64
            / rho.values.len() as f64;
        report.add(&[group], rho.estimator, "share_of_zeros", Value::single(Some(zeros)), None);
        let points = empirical.values.iter().copied().zip(rho.values.iter().copied());
        let (name, step) =
            (label("method", rho.estimator), rho.values.len().div_ceil(PLOTTED_PAIRS));
        let series = vec![
            Series { mark: Mark::Faint, ..Series::new(&name, points.step_by(step)) },
            Series { mark: Mark::Line, ..Series::new("equal", [(-0.25, -0.25), (1.0, 1.0)]) },
        ];
        panels.push(Panel {
            series,
            ..Panel::new(format!("{group}: {name}"), "empirical ρ", "estimated ρ")
        });
    }
    panels
}

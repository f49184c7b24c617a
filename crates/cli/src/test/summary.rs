//! What every test reports: its p-value, and how the study was prepared and relabelled.

use std::collections::BTreeMap;

use ratiomics_core::{Matrix, Variable};
use ratiomics_omnibus::{
    Analysis, DepthAction, DepthCheck, Distance, DistanceTest, Method, Preparation, Study,
};
use ratiomics_permute::{NullHypothesis, PValue, SubjectCounts};
use serde_json::json;

use super::Args;
use crate::dropped::Dropped;
use crate::output::Results;
use crate::table::write_matrix;
use crate::words::{count, describe_outcome, flag_value, percent, rounded, too_rare};

/// The level at which the summary speaks of evidence.
pub const LEVEL: f64 = 0.05;

pub fn describe(
    results: &mut Results,
    args: &Args,
    method: &Method,
    analysis: &Analysis,
    mut dropped: Dropped,
) {
    let Analysis { finding, preparation } = analysis;
    let (p, table) = (finding.p_value(), preparation.study.table());
    let (samples, features) = (table.samples().len(), table.features().len());
    results.set("method", flag_value(args.method.name));
    results.set("samples", samples);
    results.set("features", features);
    results.set("permutations", p.permutations());
    results.set("seed", p.seed().get());
    results.set("statistic", finding.statistic());

    headline(results, args, method, p.get());
    describe_p_value(results, p);
    describe_outcome(results, &args.outcome, preparation.study.outcome().variable());
    describe_covariates(results, preparation);
    describe_design(results, args, preparation);
    if matches!(method, Method::Distance(_, Distance::Given)) {
        results.set("features", None::<usize>);
        results.item("Depth", "could not be checked, because distances do not show it");
        return dropped.report(results);
    }
    describe_depth(results, &preparation.depth);

    let needed = count(preparation.least_occurrences(), "sample");
    let all_features = features + preparation.rare_features.len();
    results.item("Features", format!("{features} of {all_features}, present in at least {needed}"));
    results.set("min_prevalence", preparation.min_prevalence.get());
    dropped.add_features(&preparation.rare_features, &too_rare(preparation.least_occurrences()));
    dropped.add_samples(&preparation.shallow_samples, "has too few reads to rarefy");
    dropped.add_samples(&preparation.emptied_samples, "holds only rare features");
    dropped.report(results);
}

pub fn headline(results: &mut Results, args: &Args, method: &Method, p: f64) {
    let subject = if matches!(method, Method::Distance(DistanceTest::Permdisp, _)) {
        "community's spread"
    } else {
        "community"
    };
    let doubt = if p <= LEVEL { "" } else { "no evidence that " };
    results.headline(format!(
        "{}: {doubt}the {subject} is associated with {} (p = {})",
        method.title(),
        args.outcome,
        rounded(p)
    ));
}

/// Gives each group's mean distance to its centre.
pub fn describe_spreads(results: &mut Results, study: &Study, spreads: &[f64], verdict: &str) {
    let Variable::Categorical(factor) = study.outcome().variable() else { return };
    let spreads = BTreeMap::from_iter(factor.levels().iter().zip(spreads));
    let listed = Vec::from_iter(
        spreads.iter().map(|(name, &&spread)| format!("{name} {}", rounded(spread))),
    );
    results.item("Spread", format!("{verdict}mean distance to the centre: {}", listed.join(", ")));
    results.set("spreads", json!(spreads));
}

fn describe_p_value(results: &mut Results, p: PValue) {
    let ((low, high), smallest) = (p.interval(), p.smallest_possible());
    results.set("p_value", p.get());
    results.set("p_value_interval", [low, high]);
    results.set("smallest_possible_p_value", smallest);
    results.set("exact", p.is_exact());
    let basis = if p.is_exact() {
        format!(
            "exact over all {} labellings; the smallest possible is {}",
            p.permutations() + 1,
            rounded(smallest)
        )
    } else {
        let permutations = count(p.permutations(), "permutation");
        format!(
            "from {permutations} with seed {} (95% interval {} to {})",
            p.seed().get(),
            rounded(low),
            rounded(high)
        )
    };
    results.item("p-value", format!("{}, {basis}", rounded(p.get())));
    if smallest > LEVEL {
        let remedy = if p.is_exact() {
            "the design has too few independent units"
        } else {
            "raise --permutations"
        };
        results.warn(format!("no p-value below {} was possible: {remedy}", rounded(smallest)));
    }
}

/// Adds `null.tsv`: the named statistics under each labelling.
pub fn write_null<'a>(results: &mut Results, names: impl Iterator<Item = &'a str>, values: Matrix) {
    let names = Vec::from_iter(names.map(String::from));
    results.file("null.tsv", move |sink| {
        let rows = Vec::from_iter((0..values.row_count()).map(|row| row.to_string()));
        write_matrix(sink, "relabelling", &rows, &names, &values)
    });
}

/// What was taken out of the log-ratios, if anything was.
pub fn adjustment(study: &Study) -> Option<String> {
    let outcome = study.outcome().variable().partition();
    let kinds = [
        study.covariates().map(|_| "the covariates"),
        study.strata().map(|_| "the strata"),
        study
            .subjects()
            .filter(|subjects| !outcome.is_constant_within(subjects))
            .map(|_| "the subjects"),
    ];
    Some(Vec::from_iter(kinds.into_iter().flatten()).join(" and ")).filter(|text| !text.is_empty())
}

fn describe_covariates(results: &mut Results, preparation: &Preparation) {
    let Some(covariates) = preparation.study.covariates() else { return };
    let degree = preparation.hypothesis.model().map_or(1, |model| model.degree());
    let terms = Vec::from_iter(covariates.iter().map(|(name, variable)| match variable {
        Variable::Categorical(factor) => (name, count(factor.levels().len(), "level")),
        Variable::Continuous(_) => (name, ["linear", "quadratic", "cubic"][degree - 1].into()),
    }));
    let listed = Vec::from_iter(terms.iter().map(|(name, term)| format!("{name} ({term})")));
    results.item("Covariates", listed.join(", "));
    results.set(
        "covariates",
        Vec::from_iter(terms.iter().map(|(name, term)| json!({ "name": name, "term": term }))),
    );
}

fn describe_design(results: &mut Results, args: &Args, preparation: &Preparation) {
    let subjects = match &preparation.hypothesis {
        NullHypothesis::Exchangeable(design, _) => design.subjects(),
        NullHypothesis::Blocked(design) => design.subjects(),
        _ => preparation
            .study
            .subjects()
            .map(|subjects| SubjectCounts { constant: subjects.part_count(), varying: 0 }),
    };
    let strata = preparation.study.strata().map(|strata| strata.part_count());
    let mut text = match subjects {
        Some(SubjectCounts { constant, varying }) => format!(
            "{} permuted as wholes, {varying} compared within themselves",
            count(constant, "subject")
        ),
        None => format!(
            "{} taken as independent",
            count(preparation.study.table().samples().len(), "sample")
        ),
    };
    if let Some(strata) = strata {
        text += &format!(", within {strata} strata of {}", args.strata.join(" and "));
    }
    results.item("Design", text);
    let design = json!({
        "strata": args.strata,
        "stratum_count": strata,
        "subject": args.subject,
        "constant_subjects": subjects.map(|subjects| subjects.constant),
        "varying_subjects": subjects.map(|subjects| subjects.varying),
    });
    results.set("design", design);
}

fn describe_depth(results: &mut Results, depth: &DepthCheck) {
    let found = match depth.p_value {
        None => "not checked, because the table holds no counts and no zeros".into(),
        Some(p) if depth.is_confounded() => {
            format!("associated with the outcome (p = {})", rounded(p))
        }
        Some(p) => format!("no sign that it is associated with the outcome (p = {})", rounded(p)),
    };
    let kept = percent(depth.reads_kept);
    let (action, done) = match depth.action {
        DepthAction::None => ("none", String::new()),
        DepthAction::Matched => {
            ("matched", format!("; thinned to matching depths, keeping {kept} of the reads"))
        }
        DepthAction::Censored(limit) => {
            let limit = percent(limit);
            (
                "censored",
                format!("; relative abundances below {limit} set to zero, keeping {kept} of all"),
            )
        }
        DepthAction::Rarefied(reads) => {
            ("rarefied", format!("; thinned to {reads} reads each, keeping {kept} of all"))
        }
    };
    results.item("Depth", found + &done);
    results.set(
        "depth",
        json!({ "p_value": depth.p_value, "action": action, "reads_kept": depth.reads_kept }),
    );
    if depth.is_confounded() && depth.action == DepthAction::None {
        results.warn("sequencing depth is tied to the outcome, and may be all that the test sees");
    }
}

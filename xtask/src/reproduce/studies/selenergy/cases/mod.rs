//! The four case studies: their tests, their signatures, and how well those predict.

mod load;
mod pictures;
mod predict;

use anyhow::Result;
use ratiomics_omnibus::{Distance, DistanceTest, Method, MethodResult, Settings, Study, run};
use ratiomics_permute::{Adjustment, NullHypothesis, PValue};
use ratiomics_selenergy::{Arm, Prepared};
use ratiomics_transform::Prevalence;
use serde::{Deserialize, Serialize};

use self::load::{CASES, Case, Data};
use self::pictures::Shown;
use super::super::decisions::settings;
use super::names::PUBLISHED;
use crate::reproduce::lab::Lab;
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;
use crate::reproduce::table::Value;
use crate::reproduce::table::distinct;

/// The published rule held to the energy arm, for the tables on which the authors' run chose that.
const ENERGY_ARM: &str = "selenergy-published, energy-arm-only";
/// Our rule with whole subjects exchanged. All others exchange samples within the authors' blocks.
const BY_SUBJECT: &str = "selenergy-by-subject";

#[derive(Serialize, Deserialize)]
struct Tested {
    p_value: f64,
    interval: (f64, f64),
    statistic: f64,
    ratios: Option<usize>,
    is_combined_arm: Option<bool>,
    /// The published rule's statistic under each permutation.
    null: Vec<f64>,
}

pub fn case_studies(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["study", "part"]);
    let published = lab.inputs.published("selenergyperm_case_studies")?;
    // A single test is cheap, so the standard profile has the published number too.
    let (permutations, mut p_values) = (lab.pick(19, 1000, 1000), Vec::new());
    let mut shown = Vec::new();
    for case in &CASES {
        let Some(data) = case.load(&lab.inputs)? else {
            report.skip(&format!("{}, {}", case.study, case.part), &case.file());
            continue;
        };
        report.on(&format!("{}.csv", case.table));
        let their = |column| published.number(column, &[("case_study", case.published)]);
        let mut permutation_test = None;
        for method in [PUBLISHED, ENERGY_ARM, "selenergy", BY_SUBJECT, "permanova", "anosim"] {
            let chose_energy = || {
                published
                    .cells("statistic", &[("case_study", case.published)])
                    .any(|arm| arm == "energy_F")
            };
            if method == BY_SUBJECT && data.by_subject.is_none()
                || method == ENERGY_ARM && !chose_energy()
            {
                continue;
            }
            let experiment = format!("case-studies/{}/test/{method}", case.table);
            let Some(found) = lab.once(&experiment, |seed| {
                test(case, &data, method, settings(permutations, seed))
            })?
            else {
                continue;
            };
            let mut add = |measure, value, column| {
                report.add(
                    &[case.study, case.part],
                    method,
                    measure,
                    value,
                    their(column).filter(|_| method.starts_with(PUBLISHED)),
                )
            };
            add(
                "p_value",
                Value {
                    estimate: Some(found.p_value),
                    interval: Some(found.interval),
                    replicates: permutations,
                },
                "p_value",
            );
            add("statistic", Value::single(Some(found.statistic)), "observed");
            if let Some((ratios, is_combined)) = found.ratios.zip(found.is_combined_arm) {
                add("ratios", Value::single(Some(ratios as f64)), "ratios");
                add("is_combined_arm", Value::single(Some(is_combined.into())), "");
            }
            if method != ENERGY_ARM {
                p_values.push((
                    (case.study, method),
                    case,
                    found.p_value,
                    their("p_bh").filter(|_| method == PUBLISHED),
                ));
            }
            if method == PUBLISHED {
                permutation_test = Some((found.statistic, found.null));
            }
        }
        let description = predict::describe(lab, case, &data, &mut report)?;
        shown.push(Shown { case, data, permutation_test, description });
    }

    for comparison in distinct(p_values.iter().map(|one| one.0)) {
        let members = Vec::from_iter(p_values.iter().filter(|one| one.0 == comparison));
        let adjusted = Adjustment::BenjaminiHochberg
            .apply(&Vec::from_iter(members.iter().map(|one| one.2)))?;
        for (&&((study, method), case, _, published), q) in
            members.iter().zip(adjusted).filter(|_| members.len() > 1)
        {
            report.on(&format!("{}.csv", case.table));
            report.add(
                &[study, case.part],
                method,
                "adjusted_p",
                Value::single(Some(q)),
                published,
            );
        }
    }
    let methods = [PUBLISHED, "selenergy", BY_SUBJECT, "permanova", "anosim"];
    let p_values = Plot::new(Style::Points, &["p_value"], "part").panels(&["study"], 2);
    report.plot("", "Figures 5 to 8: the p-values", p_values.only("method", &methods));
    for study in shown.chunk_by(|one, other| one.case.study == other.case.study) {
        pictures::draw(&mut report, study)?;
    }
    Ok(report)
}

fn test(case: &Case, data: &Data, name: &str, settings: Settings) -> Result<Tested> {
    let tested = |p_value: PValue, statistic, signature: Option<(usize, Arm)>| Tested {
        p_value: p_value.get(),
        interval: p_value.interval(),
        statistic,
        ratios: signature.map(|(ratios, _)| ratios),
        is_combined_arm: signature.map(|(_, arm)| arm == Arm::Combined),
        null: Vec::new(),
    };
    if [PUBLISHED, ENERGY_ARM].contains(&name) {
        let prepared = Prepared::new(data.in_blocks.table())?;
        let rule = data.published_rule(
            if name == ENERGY_ARM { Some(Arm::Energy) } else { case.forced_arm },
            &prepared,
        )?;
        let null = NullHypothesis::of_groups(&data.groups, data.design()?)?
            .test_groups(|_| anyhow::Ok(&rule))?
            .run(&settings.plan)?;
        let found =
            tested(null.p_value(0), null.observed(0), Some((rule.signature.len(), rule.arm)));
        return Ok(Tested { null: null.null_values(0), ..found });
    }
    let method = match name {
        "permanova" => Method::Distance(DistanceTest::Permanova, Distance::Aitchison),
        "anosim" => Method::Distance(DistanceTest::Anosim, Distance::Aitchison),
        _ => Method::SelEnergy(Default::default()),
    };
    let study: &Study =
        data.by_subject.as_ref().filter(|_| name == BY_SUBJECT).unwrap_or(&data.in_blocks);
    // The table has had the authors' filter.
    let result =
        run(study, &method, &Settings { min_prevalence: Some(Prevalence::ANY), ..settings })?
            .finding;
    let signature = match &result {
        MethodResult::SelEnergy(result) => {
            Some((result.signature.ratios().len(), result.reported.arm))
        }
        _ => None,
    };
    Ok(tested(result.p_value(), result.statistic(), signature))
}

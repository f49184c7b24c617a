use anyhow::Result;
use ratiomics_core::Scenario;
use ratiomics_simulate::{
    Hypothesis, Lineages, Resampling, Signal, Synthetic, SyntheticKind, Taxa,
};

use super::decisions::{Drawn, OMNIBUS, beside_omnibus, decisions, settings};
use super::rftest::draw;
use super::selenergy::DESIGNS;
use crate::data::{self, study_of};
use crate::reproduce::lab::{Lab, Replicate, column};
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;
use crate::reproduce::table::Value;

type Draw<'a> = &'a (dyn Fn(Replicate) -> Result<Drawn> + Sync);

/// Two groups throughout, since SelEnergyPerm and three of its competitors take nothing else.
pub fn all_methods(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["paper", "scenario"]);
    let all = Vec::from_iter(data::methods().into_iter().map(|(name, _)| name));
    let permutations = lab.pick(19, 99, 999);
    let add = |report: &mut Report, place: [&str; 2], draw: Draw| {
        let experiment = format!("all-methods/{}/{permutations}", place.join("/"));
        let records = beside_omnibus(
            lab,
            &experiment,
            (lab.pick(1, 200, 1000), true),
            draw,
            |study, settings| {
                let applies =
                    |&name: &&str| name != OMNIBUS && (name != "mispu" || study.tree().is_some());
                decisions(study, &Vec::from_iter(all.iter().copied().filter(applies)), settings)
            },
        )?;
        for (method, own) in all
            .iter()
            .map(|method| (method, column(&records, method)))
            .filter(|(_, own)| !own.is_empty())
        {
            report.add(&place, method, "power", Value::rate(&own), None);
        }
        anyhow::Ok(())
    };

    for (design, sizes) in DESIGNS.into_iter().take(lab.pick(1, 2, 2)) {
        for (kind, number) in SyntheticKind::ALL.into_iter().zip(1..=4) {
            let scenario = Synthetic::new(kind, 50, sizes, Hypothesis::Alternative)?;
            add(&mut report, ["SelEnergyPerm", &format!("{number}, {design}")], &|one| {
                let study = study_of(scenario.generate(one.seed.purpose("data")).0)?;
                Ok((study, settings(permutations, one.seed)))
            })?;
        }
    }

    let pool = lab.inputs.pool()?;
    let Lineages { a, w, .. } = pool.data.lineages();
    report.on(&pool.label);
    let at_middle = |signal| Resampling { signal, effect: 1.5, ..Default::default() };
    let interaction = Signal::Interaction(Taxa::Lineage(w), Taxa::Lineage(a));
    let scenarios = [
        ("S1, clustered", at_middle(Signal::Linear(Taxa::Lineage(a)))),
        ("S1, random", at_middle(Signal::Linear(Taxa::Random(0.15)))),
        ("S3, clustered", at_middle(Signal::Logarithmic(Taxa::Lineage(a)))),
        ("S4, clustered", Resampling { samples: 100, effect: 5.0, ..at_middle(interaction) }),
        (
            "S5, clustered",
            Resampling { outliers: 3, ..at_middle(Signal::Linear(Taxa::Lineage(a))) },
        ),
    ];
    for (name, scenario) in scenarios.into_iter().take(lab.pick(1, 2, 5)) {
        add(&mut report, ["RFtest", name], &|one| draw(lab, scenario, one))?;
    }
    report.plot(
        "",
        "Every test on both papers' scenarios",
        Plot::new(Style::Points, &["power"], "scenario").panels(&["paper"], 1),
    );
    Ok(report)
}

use anyhow::Result;
use ratiomics_core::Scenario;
use ratiomics_omnibus::{Settings, Study};
use ratiomics_simulate::{
    Hypothesis, Lineages, Resampling, Signal, Synthetic, SyntheticKind, Taxa,
};

use super::decisions::{decisions, settings};
use super::rftest::draw;
use super::selenergy::DESIGNS;
use crate::data::{self, study_of};
use crate::reproduce::lab::{Lab, Replicate, column};
use crate::reproduce::report::{Report, Value};

type Draw<'a> = &'a (dyn Fn(Replicate) -> Result<(Study, Settings<'static>)> + Sync);

/// Two groups throughout, since SelEnergyPerm and three of its competitors take nothing else.
pub fn all_methods(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["paper", "scenario"], &["power"]);
    let all = Vec::from_iter(data::methods().into_iter().map(|(name, _)| name));
    let add = |report: &mut Report, place: [&str; 2], draw: Draw| {
        let records = lab.replicates(
            &format!("all-methods/{}", place.join("/")),
            lab.pick(1, 100, 1000),
            |one| {
                let (study, settings) = draw(one)?;
                let applicable =
                    all.iter().copied().filter(|&name| name != "mispu" || study.tree().is_some());
                decisions(&study, &Vec::from_iter(applicable), &settings)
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

    for (design, sizes) in DESIGNS.into_iter().take(lab.pick(1, 1, 2)) {
        for (kind, number) in SyntheticKind::ALL.into_iter().zip(1..=4) {
            let scenario = Synthetic::new(kind, 50, sizes, Hypothesis::Alternative)?;
            add(&mut report, ["SelEnergyPerm", &format!("{number}, {design}")], &|one| {
                let study = study_of(scenario.generate(one.seed.purpose("data")).0)?;
                Ok((study, settings(lab.pick(19, 199, 999), one.seed)))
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
    for (name, scenario) in scenarios.into_iter().take(lab.pick(1, 1, 5)) {
        add(&mut report, ["RFtest", name], &|one| draw(lab, scenario, one))?;
    }
    Ok(report)
}

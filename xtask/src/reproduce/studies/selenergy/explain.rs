//! Experiments on the cells of the synthetic study in which our power is not the published one.

use anyhow::Result;
use ratiomics_core::{Partition, Scenario, summary};
use ratiomics_select::{Components, ScoredRatio, maximum_spanning_tree};
use ratiomics_selenergy::{Arm, Prepared};
use ratiomics_simulate::{Hypothesis, Synthetic, SyntheticKind};

use super::super::verdicts::{settings, verdicts};
use super::DESIGNS;
use super::detection::synthetic_name;
use super::trial::Trial;
use crate::data::study_of;
use crate::reproduce::lab::{Lab, Record, column};
use crate::reproduce::report::{Report, Value};

/// The published rule, with its arm chosen on a tree from [`tree_without_brown_forsythe`].
pub const WITHOUT_BROWN_FORSYTHE: &str = "selenergy-published-without-bf";
const SHARED_SETS: usize = 20;

/// The authors' code has another measure of location where their paper has Brown–Forsythe's F, the
/// one component of the score that seeks out dispersion. Here the plain F counts twice.
pub fn tree_without_brown_forsythe(
    prepared: &Prepared,
    groups: &Partition,
) -> Result<Vec<ScoredRatio>> {
    let components = prepared.dcv().components(groups)?;
    let parts: [fn(&Components) -> f32; 5] = [
        |c| c.welch_t,
        |c| c.f_ratio,
        |c| c.f_ratio,
        |c| c.kolmogorov_smirnov,
        |c| c.information_gain,
    ];
    let mut scores = vec![0.0; components.len()];
    for part in parts {
        let mut values = Vec::from_iter(components.iter().map(|one| f64::from(part(one))));
        summary::standardise(&mut values);
        scores.iter_mut().zip(values).for_each(|(score, value)| *score += value as f32);
    }
    Ok(maximum_spanning_tree(prepared.features().len(), &scores)?)
}

/// Does the choice of the arm cost the published rule its power in scenario 3? On the study's own data sets.
pub fn choice_of_arm(
    lab: &Lab,
    report: &mut Report,
    replicates: usize,
    permutations: usize,
) -> Result<()> {
    let (design, sizes) = DESIGNS[1];
    for taxa in lab.grid(&[20], &[150], &[50, 150, 250]) {
        let name = synthetic_name("3", design, taxa, Hypothesis::Alternative);
        let scenario =
            Synthetic::new(SyntheticKind::BroadShift, taxa, sizes, Hypothesis::Alternative)?;
        let records = lab.replicates(&format!("{name}/without-bf"), replicates, |one| {
            let seed = lab.seed_of(&name, one.index);
            let (settings, mut record) = (settings(permutations, seed), Record::default());
            let trial =
                Trial::new(&study_of(scenario.generate(seed.purpose("data")).0)?, &settings)?;
            let arm = trial.rule(None)?.arm_for(&tree_without_brown_forsythe(
                &trial.prepared,
                trial.groups.partition(),
            )?)?;
            record.set("combined", arm == Arm::Combined);
            record.set("rejects", trial.rejects(&trial.rule(Some(arm))?)?);
            Ok(record)
        })?;
        for (measure, name) in [("power", "rejects"), ("given_combined_arm", "combined")] {
            report.add(
                &["3", design, &taxa.to_string()],
                WITHOUT_BROWN_FORSYTHE,
                measure,
                Value::rate(&column(&records, name)),
                None,
            );
        }
    }
    Ok(())
}

/// The authors give every data set the same permutations. How far does ANOSIM's power in scenario 2
/// depend on which?
pub fn shared_permutations(lab: &Lab, report: &mut Report, permutations: usize) -> Result<()> {
    for ((design, sizes), taxa) in DESIGNS.into_iter().zip(lab.pick([20; 2], [250, 50], [250, 50]))
    {
        let name = synthetic_name("2", design, taxa, Hypothesis::Alternative);
        let scenario =
            Synthetic::new(SyntheticKind::SparseCounts, taxa, sizes, Hypothesis::Alternative)?;
        let verdicts = lab.replicates(
            &format!("{name}/shared-permutations"),
            lab.pick(2, 400, 1000),
            |one| {
                let study = study_of(scenario.generate(one.seed.purpose("data")).0)?;
                let with_set = |set| {
                    verdicts(
                        &study,
                        &["anosim"],
                        &settings(permutations, lab.seed_of("shared", set)),
                    )
                };
                (0..SHARED_SETS).map(with_set).collect::<Result<Vec<_>>>()
            },
        )?;
        let mut by_set = Vec::from_iter(
            (0..SHARED_SETS).map(|set| column(verdicts.iter().map(|all| &all[set]), "anosim")),
        );
        by_set.sort_by(|one, other| summary::mean(one).total_cmp(&summary::mean(other)));
        for (measure, place) in [
            ("power_with_worst_set", 0),
            ("power_with_median_set", by_set.len() / 2),
            ("power_with_best_set", by_set.len() - 1),
        ] {
            report.add(
                &["2", design, &taxa.to_string()],
                "anosim",
                measure,
                Value::rate(&by_set[place]),
                None,
            );
        }
    }
    Ok(())
}

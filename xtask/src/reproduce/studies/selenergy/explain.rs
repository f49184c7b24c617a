//! Experiments on the cells of the synthetic study in which our power is not the published one.

use anyhow::Result;
use ratiomics_core::{Matrix, Partition, Scenario, summary};
use ratiomics_select::{Components, ScoredRatio, maximum_spanning_tree};
use ratiomics_selenergy::{Arm, Prepared};
use ratiomics_simulate::{Hypothesis, Synthetic, SyntheticKind};

use super::super::decisions::{decisions, settings};
use super::names::{DESIGNS, PUBLISHED, synthetic_name};
use super::rule::dispersion;
use super::trial::Trial;
use crate::data::study_of;
use crate::reproduce::lab::{Lab, Record, column};
use crate::reproduce::report::Report;
use crate::reproduce::table::Value;

const SHARED_SETS: usize = 20;

/// The authors' code has another measure of location where their paper has Brown–Forsythe's F, the
/// one component of the score that seeks out dispersion. Here the plain F counts twice.
fn tree_without_brown_forsythe(
    prepared: &Prepared,
    groups: &Partition,
) -> Result<Vec<ScoredRatio>> {
    let components = prepared.dcv().components(groups)?;
    let statistics: [fn(&Components) -> f32; 5] = [
        |c| c.welch_t,
        |c| c.f_ratio,
        |c| c.f_ratio,
        |c| c.kolmogorov_smirnov,
        |c| c.information_gain,
    ];
    let mut scores = vec![0.0; components.len()];
    for component in statistics {
        let mut values = Vec::from_iter(components.iter().map(|one| f64::from(component(one))));
        summary::standardise(&mut values);
        scores.iter_mut().zip(values).for_each(|(score, value)| *score += value as f32);
    }
    Ok(maximum_spanning_tree(prepared.features().len(), &scores)?)
}

/// Other readings of the test that picks the published rule's arm, and none at all.
const READINGS: [&str; 4] =
    ["energy-arm-only", "without-brown-forsythe", "unstandardised", "bias-adjusted"];

/// The arm that each of the [`READINGS`] picks.
fn arms(trial: &Trial) -> Result<[Arm; 4]> {
    let (rule, groups) = (trial.rule(None)?, trial.groups.partition());
    let tree = trial.prepared.spanning_tree(groups)?;
    let raw =
        tree.iter().map(|ratio| trial.prepared.dcv().log_ratio(ratio.numerator, ratio.denominator));
    Ok([
        Arm::Energy,
        rule.arm_for(&dispersion(
            rule.points(&tree_without_brown_forsythe(&trial.prepared, groups)?)?,
            groups,
        )?),
        rule.arm_for(&dispersion(Matrix::from_rows(raw)?.transposed(), groups)?),
        rule.arm_for(&dispersion(rule.points(&tree)?, groups)?.bias_adjusted(groups)?),
    ])
}

/// Does the choice of the arm cost the published rule its power in scenario 3? On the study's own data sets.
pub fn choice_of_arm(
    lab: &Lab,
    report: &mut Report,
    replicates: usize,
    permutations: usize,
) -> Result<()> {
    let (design, sizes) = DESIGNS[1];
    for taxa in lab.pick(&[20][..], &[150], &[50, 150, 250]).iter().copied() {
        let name = synthetic_name("3", design, taxa, Hypothesis::Alternative);
        let scenario =
            Synthetic::new(SyntheticKind::BroadShift, taxa, sizes, Hypothesis::Alternative)?;
        let records = lab.replicates(&format!("{name}/choice-of-arm"), replicates, |one| {
            let seed = lab.seed_of(&name, one.index);
            let (settings, mut record) = (settings(permutations, seed), Record::default());
            let trial =
                Trial::new(&study_of(scenario.generate(seed.purpose("data")).0)?, &settings)?;
            let [energy, combined] =
                [Arm::Energy, Arm::Combined].map(|arm| trial.rejects(&trial.rule(Some(arm))?));
            let (energy, combined) = (energy?, combined?);
            for (reading, arm) in READINGS.into_iter().zip(arms(&trial)?) {
                record.set(format!("{reading}/given_combined_arm"), arm == Arm::Combined);
                record.set(
                    format!("{reading}/power_with_reading"),
                    if arm == Arm::Combined { combined } else { energy },
                );
            }
            Ok(record)
        })?;
        for reading in READINGS {
            for measure in ["given_combined_arm", "power_with_reading"] {
                let value = Value::rate(&column(&records, &format!("{reading}/{measure}")));
                report.add(
                    &["3", design, &taxa.to_string()],
                    &format!("{PUBLISHED}, {reading}"),
                    measure,
                    value,
                    None,
                );
            }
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
        let decisions = lab.replicates(
            &format!("{name}/shared-permutations"),
            lab.pick(2, 400, 1000),
            |one| {
                let study = study_of(scenario.generate(one.seed.purpose("data")).0)?;
                let with_set = |set| {
                    decisions(
                        &study,
                        &["anosim"],
                        &settings(permutations, lab.seed_of("shared", set)),
                    )
                };
                (0..SHARED_SETS).map(with_set).collect::<Result<Vec<_>>>()
            },
        )?;
        let mut by_set = Vec::from_iter(
            (0..SHARED_SETS).map(|set| column(decisions.iter().map(|all| &all[set]), "anosim")),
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

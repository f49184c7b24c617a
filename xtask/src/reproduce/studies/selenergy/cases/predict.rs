//! A case study's signature: its ratios, its picture, and its cross-validated AUC.

use anyhow::Result;
use ratiomics_core::{Learner, Matrix, Seed};
use ratiomics_evaluate::{CrossValidation, Pca, PlsDa, wilcoxon};
use ratiomics_forest::Classifier;
use ratiomics_omnibus::Study;
use ratiomics_report::{Panel, Series};
use ratiomics_selenergy::{OnSignature, Prepared, Signature};
use ratiomics_transform::{ZeroReplacement, closure};

use super::load::{Case, Data, SEARCH};
use crate::reproduce::lab::Lab;
use crate::reproduce::report::{Report, Value, number};

const HEADER: [&str; 8] =
    ["study", "part", "numerator", "denominator", "dcv", "highest_in", "importance", "wilcoxon_p"];

pub fn report(lab: &Lab, case: &Case, data: &Data, report: &mut Report) -> Result<()> {
    match case.study {
        "PIH" => with_learner(Classifier::default(), lab.pick(1, 10, 50), lab, case, data, report),
        _ => with_learner(PlsDa::default(), lab.pick(1, 5, 20), lab, case, data, report),
    }
}

fn with_learner<L>(
    learner: L,
    repeats: usize,
    lab: &Lab,
    case: &Case,
    data: &Data,
    report: &mut Report,
) -> Result<()>
where
    L: Learner<Error: std::error::Error + Sync + 'static> + Copy,
{
    let (table, classes) = (data.in_blocks.table(), data.groups.partition());
    let prepared = Prepared::new(table)?;
    let rule = data.published_rule(case.forced_arm, &prepared)?;
    let signature = Signature::new(&prepared, &rule.signature, &data.groups)?;
    let values =
        Matrix::from_rows(signature.ratios().map(|(.., ratio)| &ratio.values))?.transposed();
    let composition = ZeroReplacement::Multiplicative.apply(table)?;

    let published = lab.inputs.published("selenergyperm_case_study_auc")?;
    let subjects = data.by_subject.as_ref().and_then(Study::subjects);
    let hub = table
        .features()
        .iter()
        .position(|name| case.study == "PIH" && name.ends_with("|Paenibacillus"));
    // The paper's folds first, and then those that keep a subject's samples together.
    let mut variants = vec![("signature", None), ("all_logratios", None)];
    variants.extend(hub.map(|_| ("Paenibacillus", None)));
    variants.extend(subjects.map(|_| ("all_logratios", subjects)));
    variants.push(("signature_within_folds", subjects));
    for (features, groups) in variants {
        let validation = CrossValidation { folds: 10, repeats, groups };
        let name = format!("{features}{}", if groups.is_some() { "_by_subject" } else { "" });
        let found = lab.once(&format!("case-studies/{}/auc/{name}", case.table), |seed| {
            let auc = match features {
                "signature" => validation.auc(&learner, &values, classes, seed)?,
                "all_logratios" => {
                    validation.auc(&learner, &composition.pairwise_log_ratios(), classes, seed)?
                }
                "Paenibacillus" => validation.auc(
                    &learner,
                    &closure(table)?.select_columns(hub.as_slice()),
                    classes,
                    seed,
                )?,
                _ => validation.auc(
                    &OnSignature { arm: rule.arm, search: SEARCH, learner },
                    &composition.clr(),
                    classes,
                    seed,
                )?,
            };
            Ok((auc.estimate, (auc.low, auc.high)))
        })?;
        let (estimate, interval) = found.unzip();
        let theirs =
            published.number("auc", &[("case_study", case.published), ("features", &name)]);
        report.add(
            &[case.study, case.part],
            &name,
            "auc",
            Value { estimate, interval, replicates: repeats },
            theirs,
        );
    }

    let members = classes.members();
    let importance = learner.importance(&learner.fit(&values, classes, lab.seed)?)?;
    for ((numerator, denominator, ratio), importance) in signature.ratios().zip(importance) {
        let [first, second] =
            [0, 1].map(|group| Vec::from_iter(members[group].iter().map(|&i| ratio.values[i])));
        let [score, importance, p_value] = [
            Some(ratio.score),
            Some(importance),
            wilcoxon(&first, &second).map(|test| test.p_two_sided),
        ]
        .map(number);
        let cells = [
            case.study,
            case.part,
            numerator,
            denominator,
            &score,
            &signature.groups()[ratio.highest_in],
            &importance,
            &p_value,
        ];
        report.list("signatures", &HEADER, cells.map(String::from));
    }

    let (axis, scores) = match case.study {
        "PIH" => {
            let pca = Pca::new(&values, 2)?;
            let proportion = Value::single(pca.explained.first().copied());
            report.add(
                &[case.study, case.part],
                "signature",
                "pc1_share",
                proportion,
                Some(0.7848),
            );
            ("principal component", pca.scores)
        }
        "calprotectin" => {
            ("PLS component", PlsDa::default().fit(&values, classes, Seed::DEFAULT)?.scores)
        }
        _ => return Ok(()),
    };
    let group = |members: &Vec<usize>| {
        let points =
            members.iter().map(|&i| (scores[(i, 0)], scores[(i, scores.column_count() - 1)]));
        Series::new(data.groups.factor().label(members[0]), points)
    };
    let empty = Panel::new(
        format!("The {} signature", case.study),
        format!("{axis} 1"),
        format!("{axis} 2"),
    );
    report.panels.push(Panel { series: members.iter().map(group).collect(), ..empty });
    Ok(())
}

//! A case study's signature: its ratios, their importance, and its cross-validated AUC.

use anyhow::Result;
use ratiomics_core::{Learner, Matrix};
use ratiomics_evaluate::{CrossValidation, Pca, PlsDa, roc_curve, wilcoxon};
use ratiomics_forest::Classifier;
use ratiomics_omnibus::Study;
use ratiomics_report::{Mark, Series};
use ratiomics_selenergy::{OnSignature, Prepared, Signature};
use ratiomics_transform::{ZeroReplacement, closure};

use super::load::{Case, Data, SEARCH};
use crate::reproduce::lab::Lab;
use crate::reproduce::labels::label;
use crate::reproduce::report::Report;
use crate::reproduce::table::{Value, number};

const HEADER: [&str; 8] =
    ["study", "part", "numerator", "denominator", "dcv", "highest_in", "importance", "wilcoxon_p"];

/// The most points that are kept of a ROC curve.
const ROC_POINTS: usize = 200;

/// What the figures show of a signature.
pub struct Description {
    pub signature: Signature,
    /// A column for each ratio.
    pub values: Matrix,
    /// That of each ratio, in the study's classifier.
    pub importance: Vec<f64>,
    /// The ROC curve of each set of features, over all repeats.
    pub curves: Vec<Series>,
}

pub fn describe(lab: &Lab, case: &Case, data: &Data, report: &mut Report) -> Result<Description> {
    match case.study {
        "PIH" => with_learner(Classifier::default(), lab.pick(1, 50, 50), lab, case, data, report),
        _ => with_learner(PlsDa::default(), lab.pick(1, 20, 20), lab, case, data, report),
    }
}

fn with_learner<L>(
    learner: L,
    repeats: usize,
    lab: &Lab,
    case: &Case,
    data: &Data,
    report: &mut Report,
) -> Result<Description>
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
    let (members, mut curves) = (classes.members(), Vec::new());
    let folds = if case.study == "delivery" { 5 } else { 10 };
    for (features, groups) in variants {
        let validation = CrossValidation { folds, repeats, groups };
        let name = format!("{features}{}", if groups.is_some() { "_by_subject" } else { "" });
        let found = lab.once(&format!("case-studies/{}/roc/{name}", case.table), |seed| {
            let predictions = match features {
                "signature" => validation.predictions(&learner, &values, classes, seed)?,
                "all_logratios" => validation.predictions(
                    &learner,
                    &composition.pairwise_log_ratios(),
                    classes,
                    seed,
                )?,
                "Paenibacillus" => validation.predictions(
                    &learner,
                    &closure(table)?.select_columns(hub.as_slice()),
                    classes,
                    seed,
                )?,
                _ => validation.predictions(
                    &OnSignature { arm: rule.arm, search: SEARCH, learner },
                    &composition.clr(),
                    classes,
                    seed,
                )?,
            };
            let auc = validation.auc_of(&predictions, classes)?;
            let [positives, negatives] = [0, 1].map(|class| {
                let of_class =
                    |one: &Matrix| Vec::from_iter(members[class].iter().map(|&i| one[(i, 0)]));
                Vec::from_iter(predictions.iter().flat_map(of_class))
            });
            let curve = roc_curve(&positives, &negatives).unwrap_or_default();
            let fewer =
                curve.iter().step_by(curve.len().div_ceil(ROC_POINTS).max(1)).chain(curve.last());
            Ok(((auc.estimate, (auc.low, auc.high)), Vec::from_iter(fewer.copied())))
        })?;
        let (auc, curve) = found.unzip();
        let (estimate, interval) = auc.unzip();
        curves.push(Series {
            mark: Mark::Line,
            ..Series::new(label("method", &name), curve.unwrap_or_default())
        });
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

    let importance = learner.importance(&learner.fit(&values, classes, lab.seed)?)?;
    for ((numerator, denominator, ratio), &importance) in signature.ratios().zip(&importance) {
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

    if case.study == "PIH" {
        let explained = Value::single(Pca::new(&values, 2)?.explained.first().copied());
        report.add(&[case.study, case.part], "signature", "pc1_share", explained, Some(0.7848));
    }
    Ok(Description { signature, values, importance, curves })
}

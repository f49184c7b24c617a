//! How well a classifier predicts samples that it has not seen.

use ratiomics_analysis::dataset::excerpt;
use ratiomics_analysis::predict::{Area, ClassifierName, Cohort};
use ratiomics_analysis::{PredictRequest, PredictResult};

use crate::methods::SELENERGY;
use crate::render::in_folders;
use crate::words::{count, outcome, percent, rounded};
use crate::{Figure, Mark, Panel, Render, Report, Series, Table, dropped, methods};

/// More curves than this could not be told apart.
const MOST_CURVES: usize = 12;

impl Render for PredictResult {
    type Request = PredictRequest;

    fn describe(&self, report: &mut Report) {
        let unseen = self
            .hold_out
            .as_ref()
            .map_or("the new cohort".into(), |column| format!("each {column}, held out in turn"));
        let answer =
            self.auc.map_or("no AUC, since no cohort is known to hold two groups".into(), |auc| {
                format!("AUC {}", area(auc))
            });
        report.headline(format!("Prediction of {} in {unseen}: {answer}", self.outcome.column));
        let classifier = match self.method {
            ClassifierName::SelEnergy => {
                format!("PLS-DA on the log-ratios that SelEnergyPerm ({SELENERGY}) selects")
            }
            ClassifierName::Forest => {
                "a random forest (Breiman 2001) on the relative abundances".into()
            }
        };
        report.item("Classifier", &classifier);
        report.item("Fitted on", outcome(&self.outcome));
        report.item("Features", self.features.to_string());
        dropped::describe(report, &self.dropped);

        let row = |cohort: &Cohort| {
            [
                cohort.samples.to_string(),
                cohort.auc.map(area).unwrap_or_default(),
                cohort.cohort.clone(),
            ]
        };
        let (header, rows) = (
            ["samples", "AUC (95% interval)", "cohort"],
            Vec::from_iter(self.cohorts.iter().map(row)),
        );
        report.say("");
        for [samples, auc, cohort] in [&header.map(String::from)].into_iter().chain(&rows) {
            report.say(format!("{samples:>9}  {auc:<24}{cohort}"));
        }
        for missing in self
            .cohorts
            .iter()
            .map(|cohort| &cohort.missing_features)
            .filter(|missing| !missing.is_empty())
        {
            let lacking = count(missing.len(), "feature");
            report.warnings.push(format!(
                "the new cohort lacks {lacking} of the classifier, taken to have no reads: {}",
                excerpt(missing, 5)
            ));
        }
        let mut section = report
            .section(
                "Predictions",
                "An AUC of 0.5 is chance, and 1 is perfect.",
                &["predictions.tsv"],
            )
            .table(Table::new(header, rows));
        if self.auc.is_some() {
            let curve = |(cohort, group, corners): (&str, &str, _)| Series {
                mark: Mark::Line,
                ..Series::new(format!("{cohort}: {group}"), corners)
            };
            let series = self.curves().take(MOST_CURVES).map(curve).collect();
            section = section.figure(
                "roc.svg",
                Figure::of(Panel {
                    series,
                    ..Panel::new("", "false positive rate", "true positive rate")
                })
                .to_svg(),
            );
        }
        section.add();
        let text = format!(
            "The groups of {} were predicted in {unseen}, by {classifier}. It used features present in at least {} of the samples that it was \
             fitted on, and those samples alone also set the value that stands for a zero. The seed was {}.",
            self.outcome.column,
            percent(self.min_prevalence),
            self.seed.get()
        );
        methods::describe(report, &text);
    }

    fn possible_files(_: &PredictRequest, _: &[String]) -> Vec<String> {
        in_folders([""], "predictions.tsv roc.tsv roc.svg")
    }
}

fn area(Area { estimate, interval: (low, high) }: Area) -> String {
    format!("{} ({} to {})", rounded(estimate), rounded(low), rounded(high))
}

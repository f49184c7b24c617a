//! Predicting samples that a fit has not seen, and judging that.

use std::collections::BTreeSet;

use ratiomics_core::{CountTable, Factor, Partition};
use ratiomics_dataset::excerpt;
use ratiomics_evaluate::{Interval, auc, clustered_auc};

use super::classifier::Fitted;
use super::result::{Area, Cohort, Prediction};
use crate::Error;

pub struct Unseen<'a> {
    pub name: String,
    pub table: &'a CountTable,
    /// Each sample's group, where that is known.
    pub labels: Vec<Option<String>>,
    pub subjects: Partition,
}

impl Unseen<'_> {
    /// Takes the `groups` that were fitted. It fails if over half of the fit's features are missing.
    pub fn predicted(self, fitted: &Fitted, groups: &Factor) -> Result<Cohort, Error> {
        let (used, given) = (fitted.used(), BTreeSet::from_iter(self.table.features()));
        let missing_features =
            Vec::from_iter(used.iter().filter(|id| !given.contains(id)).cloned());
        if 2 * missing_features.len() > used.len() {
            return Err(Error::MissingFeatures {
                missing: missing_features.len(),
                used: used.len(),
                examples: excerpt(&missing_features, 3),
            });
        }
        let names = Vec::from_iter(BTreeSet::from_iter(groups.levels()));
        let place = |label: &String| {
            let folded =
                || names.iter().position(|name| name.to_lowercase() == label.to_lowercase());
            let place = names.iter().position(|name| *name == label).or_else(folded);
            place.ok_or_else(|| Error::UnknownGroup {
                label: label.clone(),
                known: excerpt(&names, 12),
            })
        };
        let probabilities = fitted.predict(self.table)?;
        let prediction = |((sample, label), row): ((&String, &Option<String>), &[f64])| {
            Ok(Prediction {
                sample: sample.clone(),
                observed: label.as_ref().map(place).transpose()?,
                probabilities: row.to_vec(),
            })
        };
        let predictions =
            self.table.samples().iter().zip(&self.labels).zip(probabilities.rows()).map(prediction);
        let predictions = predictions.collect::<Result<Vec<_>, Error>>()?;
        let cohort = Cohort {
            cohort: self.name,
            samples: predictions.len(),
            auc: None,
            signature: fitted.ratios(),
            missing_features,
            predictions,
        };
        Ok(Cohort { auc: area(&cohort, names.len(), &self.subjects), ..cohort })
    }
}

/// The mean over the groups of each one's area against the rest, and of the ends of its interval.
fn area(cohort: &Cohort, groups: usize, subjects: &Partition) -> Option<Area> {
    let of_group = |group: usize| {
        let [inside, outside] = cohort.scores(group);
        if subjects.level_count() == subjects.sample_count() {
            return auc(&inside, &outside);
        }
        let of = |is_in| {
            (0..cohort.samples).filter(move |&sample| {
                cohort.predictions[sample].observed.is_some_and(|own| (own == group) == is_in)
            })
        };
        clustered_auc(
            &inside,
            &outside,
            &subjects.select(&Vec::from_iter(of(true).chain(of(false)))),
        )
    };
    Interval::average(&Vec::from_iter((0..groups).filter_map(of_group))).map(Area::from)
}

//! A classifier with its filter and its zero replacement, all fitted on one table.

use std::collections::{BTreeSet, HashMap};

use ratiomics_core::{CountTable, Factor, Matrix, Predictor, Seed, choice, summary};
use ratiomics_evaluate::PlsDa;
use ratiomics_forest::Classifier;
use ratiomics_selenergy::{Arm, OnSignature};
use ratiomics_transform::{BELOW_LIMIT, Prevalence, closure};

use crate::Error;
use crate::reads::detection_limit;

/// Selection is quadratic in the features, so it takes only this many of the most prevalent.
const MOST_SELECTED_FROM: usize = 500;

choice! {
    /// What predicts the groups.
    pub enum ClassifierName {
        /// PLS-DA on the log-ratios that SelEnergyPerm selects.
        SelEnergy = "selenergy",
        /// A random forest on the relative abundances.
        Forest = "forest",
    }
}

enum Model {
    Signature(Predictor<OnSignature<PlsDa>>),
    Forest(Predictor<Classifier>),
}

pub(super) struct Fitted {
    model: Model,
    /// In the order of their IDs.
    features: Vec<String>,
    /// Smaller relative abundances count as this one, so that a deeper cohort looks like the first.
    floor: f64,
}

impl Fitted {
    pub fn new(
        name: ClassifierName,
        table: &CountTable,
        classes: &Factor,
        prevalence: Prevalence,
        seed: Seed,
    ) -> Result<Self, Error> {
        let (samples, mut features) = table.order_by_id();
        let (table, classes, occurrences) =
            (table.select_samples(&samples)?, classes.select(&samples), table.occurrences());
        features.retain(|&feature| occurrences[feature] >= prevalence.of(samples.len()).max(1));
        features.sort_by_key(|&feature| std::cmp::Reverse(occurrences[feature]));
        features.truncate(if name == ClassifierName::SelEnergy {
            MOST_SELECTED_FROM
        } else {
            usize::MAX
        });
        let features = Vec::from_iter(BTreeSet::from_iter(
            features.iter().map(|&feature| table.features()[feature].clone()),
        ));
        if features.len() < 2 {
            return Err(Error::OneFeature);
        }
        let floor = BELOW_LIMIT * detection_limit(&table)?;
        let values = logs(&table, &features, floor, name)?;
        let model = match name {
            ClassifierName::SelEnergy => {
                let learner = OnSignature {
                    arm: Arm::Energy,
                    search: Default::default(),
                    learner: PlsDa::default(),
                };
                Model::Signature(
                    Predictor::fit(learner, &features, &values, &classes, seed).map_err(failed)?,
                )
            }
            ClassifierName::Forest => Model::Forest(
                Predictor::fit(Classifier::default(), &features, &values, &classes, seed)
                    .map_err(failed)?,
            ),
        };
        Ok(Self { model, features, floor })
    }

    /// The numerator and the denominator of each of a signature's ratios.
    pub fn ratios(&self) -> Vec<(String, String)> {
        let Model::Signature(predictor) = &self.model else { return Vec::new() };
        predictor
            .model()
            .ratios
            .iter()
            .map(|&(above, below)| (self.features[above].clone(), self.features[below].clone()))
            .collect()
    }

    /// The features that its predictions depend on.
    pub fn used(&self) -> BTreeSet<String> {
        match self.model {
            Model::Signature(_) => {
                self.ratios().into_iter().flat_map(<[String; 2]>::from).collect()
            }
            Model::Forest(_) => self.features.iter().cloned().collect(),
        }
    }

    /// Each sample's probability of each class, in the order of their names. No sample affects another's.
    pub fn predict(&self, table: &CountTable) -> Result<Matrix, Error> {
        let values = |name| logs(table, &self.features, self.floor, name);
        match &self.model {
            Model::Signature(predictor) => predictor
                .predict(&self.features, &values(ClassifierName::SelEnergy)?)
                .map_err(failed),
            Model::Forest(predictor) => {
                predictor.predict(&self.features, &values(ClassifierName::Forest)?).map_err(failed)
            }
        }
    }
}

fn failed(error: impl ToString) -> Error {
    Error::Classifier(error.to_string())
}

/// The log relative abundances of the `features`, centred for a signature. One that the table lacks has no reads.
fn logs(
    table: &CountTable,
    features: &[String],
    floor: f64,
    name: ClassifierName,
) -> Result<Matrix, Error> {
    let column_of: HashMap<_, _> = table.features().iter().zip(0..).collect();
    let columns = Vec::from_iter(features.iter().map(|id| column_of.get(id).copied()));
    Ok(closure(table)?.map_rows(features.len(), |proportions, logs| {
        for (log, column) in logs.iter_mut().zip(&columns) {
            // In single precision, the order in which a sample's total was added up no longer shows.
            *log = f64::from(
                column.map_or(0.0, |column: usize| proportions[column]).max(floor) as f32
            )
            .ln();
        }
        if name == ClassifierName::SelEnergy {
            summary::centre(logs);
        }
    }))
}

use ratiomics_forest::Errors;

use crate::ForestOptions;

ratiomics_core::choice! {
    /// What the forest is told of each feature or clade.
    pub enum Predictors {
        /// Its relative abundance.
        Abundance = "abundance",
        /// Whether it is there at all.
        Presence = "presence",
        /// One forest of each kind, combined with equal weights.
        Both = "both",
    }
}

ratiomics_core::choice! {
    /// The estimate of the forest's error that serves as the statistic. See [`Errors`].
    pub enum ErrorRate {
        /// Out of bag.
        OutOfBag = "out-of-bag",
        /// On the training samples.
        Training = "training",
        /// Efron's .632.
        Point632 = "632",
        /// Efron and Tibshirani's .632+.
        Point632Plus = "632+",
    }
}

impl ErrorRate {
    pub(crate) fn of(self, errors: &Errors) -> f64 {
        let error = match self {
            Self::OutOfBag => errors.out_of_bag,
            Self::Training => Some(errors.training),
            Self::Point632 => errors.point_632(),
            Self::Point632Plus => errors.point_632_plus(),
        };
        // A few trees may leave no sample out, and have then shown no skill.
        error.unwrap_or(errors.no_information)
    }
}

/// The choices within RFtest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// What the forest is told.
    pub predictors: Predictors,
    /// Which error is the statistic.
    pub error: ErrorRate,
    /// Scores groups by majority vote and not by probability, which has less power.
    pub hard_votes: bool,
    /// How the forest is grown.
    pub forest: ForestOptions,
}

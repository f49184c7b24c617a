use ratiomics_forest::Errors;

use crate::ForestOptions;

/// What the forest is told of each feature or clade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Predictors {
    /// Its share of the sample.
    #[default]
    Abundance,
    /// Whether it is there at all.
    Presence,
    /// One forest of each kind, combined with equal weights.
    Both,
}

impl Predictors {
    /// `"abundance"`, `"presence"` or `"both"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Abundance => "abundance",
            Self::Presence => "presence",
            Self::Both => "both",
        }
    }
}

/// The estimate of the forest's error that serves as the statistic. See [`Errors`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ErrorRate {
    /// Out of bag.
    #[default]
    OutOfBag,
    /// On the training samples.
    Training,
    /// Efron's .632.
    Point632,
    /// Efron and Tibshirani's .632+.
    Point632Plus,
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

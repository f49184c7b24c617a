use ratiomics_distance::PermanovaTable;
use ratiomics_permute::PValue;
use ratiomics_rftest::RfTestResult;
use ratiomics_score::ScoreResult;
use ratiomics_selenergy::SelEnergyResult;

use crate::{DistanceResult, OmnibusResult};

/// What a [`Method`](crate::Method) found.
#[derive(Clone, Debug)]
pub enum MethodResult {
    /// The result of [`Method::Omnibus`](crate::Method::Omnibus).
    Omnibus(Box<OmnibusResult>),
    /// The result of [`Method::SelEnergy`](crate::Method::SelEnergy).
    SelEnergy(SelEnergyResult),
    /// The result of [`Method::Forest`](crate::Method::Forest).
    Forest(RfTestResult),
    /// The result of [`Method::Distance`](crate::Method::Distance).
    Distance(DistanceResult),
    /// The result of [`Method::Score`](crate::Method::Score).
    Score(ScoreResult),
}

impl MethodResult {
    /// The p-value for "the community is not associated with the outcome".
    pub fn p_value(&self) -> PValue {
        match self {
            Self::Omnibus(result) => result.p_value,
            Self::SelEnergy(result) => result.p_value,
            Self::Forest(result) => result.p_value,
            Self::Distance(result) => result.null.p_value(0),
            Self::Score(result) => result.p_value,
        }
    }

    /// For PERMANOVA, the analysis of variance.
    pub fn table(&self) -> Option<PermanovaTable> {
        if let Self::Distance(result) = self { result.table } else { None }
    }

    /// The method's familiar statistic.
    pub fn statistic(&self) -> f64 {
        match self {
            Self::Omnibus(result) => result.statistic,
            Self::SelEnergy(result) => result.reported.statistic,
            Self::Forest(result) => result.reported.error,
            Self::Distance(result) => result.null.observed(0),
            Self::Score(result) => result.smallest_p,
        }
    }
}

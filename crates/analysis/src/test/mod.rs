//! Is the community associated with an outcome?

mod auc;
mod describe;
mod design;
mod features;
mod job;
mod request;
mod result;
mod run;
mod subgroups;
mod tables;

pub use self::auc::Auc;
pub(crate) use self::design::scheme;
pub use self::design::{CovariateTerm, Depth, Design};
pub use self::features::{Clade, LogRatio};
pub use self::request::TestRequest;
pub use self::result::{
    Comparison, Component, Details, Location, Null, NullScale, Resolution, TermTest, TestResult,
};
pub use ratiomics_omnibus::{Distance, MethodName, Rarefy, Signal};
pub use ratiomics_rftest::{ErrorRate, Predictors};
pub use ratiomics_selenergy::Arm;

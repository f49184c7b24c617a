//! Does a signature or a forest hold in another cohort?

mod classifier;
mod request;
mod result;
mod unseen;

pub use self::classifier::ClassifierName;
pub use self::request::PredictRequest;
pub use self::result::{Area, Cohort, PredictResult, Prediction};

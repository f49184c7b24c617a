//! How diverse is each sample, and is that associated with anything?

mod request;
mod result;

pub use ratiomics_diversity::Index;

pub use self::request::DiversityRequest;
pub use self::result::{DiversityResult, IndexTest};

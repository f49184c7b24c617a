use anyhow::Result;
use ratiomics_core::Scenario;
use ratiomics_omnibus::{Settings, Study};
use ratiomics_simulate::{Resampled, Resampling};

use super::super::decisions::settings;
use crate::data::study_of;
use crate::reproduce::lab::{Lab, Replicate};

/// RFtest, its three competitors, and the omnibus test.
pub const METHODS: [&str; 5] = ["forest", "mirkat", "mispu", "omiat", "omnibus"];

/// Each kind of outcome, and whether it is binary.
pub const OUTCOMES: [(&str, bool); 2] = [("binary", true), ("continuous", false)];

/// As in the paper, the replicates with one number share their samples and their noise in every cell.
pub fn draw(
    lab: &Lab,
    scenario: Resampling,
    replicate: Replicate,
) -> Result<(Study, Settings<'static>)> {
    let seed = lab.seed.purpose("resampling").child(replicate.index as u64);
    let (data, _) = Resampled::new(&lab.inputs.pool()?.data, scenario)?.generate(seed);
    Ok((study_of(data)?, settings(lab.pick(19, 199, 999), replicate.seed)))
}

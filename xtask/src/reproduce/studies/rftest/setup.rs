//! What the simulations of RFtest have in common.

use anyhow::Result;
use ratiomics_core::Scenario;
use ratiomics_evaluate::Interval;
use ratiomics_simulate::{Resampled, Resampling, Signal, Taxa, Template};

use super::super::decisions::{Drawn, settings};
use crate::data::study_of;
use crate::reproduce::lab::{Lab, Replicate};
use crate::reproduce::table::Value;

/// RFtest and its three competitors.
pub const METHODS: [&str; 4] = ["forest", "mirkat", "mispu", "omiat"];

/// Each kind of outcome, and whether it is binary.
pub const OUTCOMES: [(&str, bool); 2] = [("binary", true), ("continuous", false)];

pub fn replicates(lab: &Lab) -> usize {
    lab.pick(1, 200, 1000)
}

fn permutations(lab: &Lab) -> usize {
    lab.pick(19, 99, 999)
}

/// [`draw_from`] the paper's pool.
pub fn draw(lab: &Lab, scenario: Resampling, replicate: Replicate) -> Result<Drawn> {
    draw_from(&lab.inputs.pool()?.data, lab, scenario, replicate)
}

/// As in the paper, the replicates with one number share their samples and their noise in every cell.
pub fn draw_from(
    pool: &Template,
    lab: &Lab,
    scenario: Resampling,
    replicate: Replicate,
) -> Result<Drawn> {
    let seed = lab.seed.purpose("resampling").child(replicate.index as u64);
    let signal = if scenario.effect == 0.0 { Signal::None } else { scenario.signal };
    let (data, _) = Resampled::new(pool, Resampling { signal, ..scenario })?.generate(seed);
    Ok((study_of(data)?, settings(permutations(lab), replicate.seed)))
}

/// The name under which a scenario's results are stored, in whichever study.
pub fn name(lab: &Lab, scenario: &Resampling) -> String {
    let taxa = |taxa| match taxa {
        Taxa::Lineage(node) => format!("lineage-{node}"),
        Taxa::Random(proportion) => format!("random-{proportion}"),
    };
    let Resampling { samples, effect, outliers, .. } = *scenario;
    let signal = match scenario.signal {
        Signal::Linear(one) if effect != 0.0 => taxa(one),
        Signal::Logarithmic(one) if effect != 0.0 => format!("log-{}", taxa(one)),
        Signal::Interaction(one, other) if effect != 0.0 => {
            format!("{}-by-{}", taxa(one), taxa(other))
        }
        _ => "none".into(),
    };
    let outcome = OUTCOMES[usize::from(!scenario.is_binary)].0;
    format!("{outcome}/{signal}/{effect}/{samples}/{outliers}/{}", permutations(lab))
}

/// The signals on 15% of the features.
pub fn dense_signals(lineage: usize) -> [(&'static str, Taxa); 2] {
    [("random", Taxa::Random(0.15)), ("clustered", Taxa::Lineage(lineage))]
}

/// The paper's grid of β.
pub fn effects(lab: &Lab, is_binary: bool) -> Vec<f64> {
    let step = if is_binary { 0.75 } else { 0.25 };
    lab.grid(&[2.0], &[0.0, 1.0, 2.0, 3.0, 4.0]).iter().map(|steps| steps * step).collect()
}

/// The difference between two rates, from decisions on the same data sets.
pub fn difference(one: &[f64], other: &[f64]) -> Value {
    let pairs = one.iter().zip(other).map(|(&one, &other)| (one == 1.0, other == 1.0));
    Value::of(Interval::paired_difference(pairs), one.len().min(other.len()))
}

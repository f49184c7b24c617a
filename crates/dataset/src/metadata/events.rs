//! The column that says whether a survival time ended in the event.

use super::columns::Metadata;
use super::labels::fold;
use crate::{DataProblem, DatasetError, excerpt};

const EVENT: [&str; 10] =
    ["1", "1.0", "true", "t", "yes", "y", "event", "dead", "died", "deceased"];
const CENSORED: [&str; 9] = ["0", "0.0", "false", "f", "no", "n", "censored", "alive", "living"];

impl Metadata {
    /// Whether each sample had the event: whether it has this `label` in the column, or without one, a
    /// usual word for it. The codes 1 and 2 need a label, since either may be the event.
    pub fn events(&self, name: &str, label: Option<&str>) -> Result<Vec<bool>, DatasetError> {
        let factor = self.factor(name)?;
        let is_event = |level: &String| match (fold(level), label) {
            (level, Some(label)) => Some(level == fold(label)),
            (level, None) if EVENT.contains(&&*level) => Some(true),
            (level, None) => CENSORED.contains(&&*level).then_some(false),
        };
        let levels = Option::<Vec<bool>>::from_iter(factor.levels().iter().map(is_event));
        let levels = levels.filter(|levels| levels.contains(&true)).ok_or_else(|| {
            self.error(
                0,
                DataProblem::UnknownEvent {
                    column: name.into(),
                    labels: excerpt(factor.levels(), 5),
                },
            )
        })?;
        Ok(factor.partition().codes().iter().map(|&level| levels[level as usize]).collect())
    }
}

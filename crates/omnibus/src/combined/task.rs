use std::ops::ControlFlow;
use std::time::Duration;

use ratiomics_core::Progress;

/// Reports progress under the name of a component.
pub struct Task<'a> {
    pub name: &'a str,
    pub progress: &'a dyn Progress,
}

impl Progress for Task<'_> {
    fn begin(&self, _: &str, steps: usize) {
        self.progress.begin(self.name, steps);
    }

    fn advance(&self, steps: usize) -> ControlFlow<()> {
        self.progress.advance(steps)
    }

    fn forecast(&self, remaining: Duration) {
        self.progress.forecast(remaining);
    }
}

//! The progress bar.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ratiomics_analysis::core::Progress;
use ratiomics_report::duration;

use crate::messages::tell;

/// A wait longer than this is announced, also where no bar is shown.
const LONG_WAIT: Duration = Duration::from_secs(15);

/// A bar on standard error, hidden unless that is a terminal. It clears itself when dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let template = "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        Self(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn begin(&self, task: &str, steps: usize) {
        self.0.set_length(steps as u64);
        self.0.set_message(task.to_owned());
        self.0.reset();
    }

    fn advance(&self, steps: usize) -> ControlFlow<()> {
        self.0.inc(steps as u64);
        ControlFlow::Continue(())
    }

    fn forecast(&self, remaining: Duration) {
        if remaining > LONG_WAIT {
            let note = format!(
                "the permutations will take about {} more; fewer --permutations take less",
                duration(remaining)
            );
            self.0.suspend(|| tell("note", note));
        }
    }
}

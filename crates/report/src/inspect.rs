use ratiomics_analysis::dataset::excerpt;
use ratiomics_analysis::{InspectRequest, InspectResult};

use crate::words::{count, outcome, percent, range, rounded};
use crate::{Render, Report, dropped, methods};

impl Render for InspectResult {
    type Request = InspectRequest;

    fn describe(&self, report: &mut Report) {
        report.headline(format!(
            "{} and {}",
            count(self.samples, "sample"),
            count(self.features, "feature")
        ));
        let kind = match (self.counts, self.has_estimated_counts) {
            (true, _) => "counts",
            (false, true) => "estimated counts, which are not all whole",
            (false, false) => "relative abundances",
        };
        report.item("Values", format!("{kind}; {} in all", rounded(self.total)));
        report.item("Per sample", range(&Vec::from_iter(self.sample_totals.values().copied())));
        let absent = count(self.all_zero_features, "feature");
        report.item(
            "Zeros",
            format!("{} of the cells; {absent} never seen", percent(self.zero_fraction)),
        );
        if let Some((id, name)) = &self.first_name {
            report.item("Names", format!("known, such as {name} for {}", excerpt([id], 1)));
        }
        if let Some(tips) = self.tree_tips {
            let lengths = if self.has_branch_lengths { "with" } else { "without all" };
            report.item(
                "Tree",
                format!("{} after pruning, {lengths} branch lengths", count(tips, "tip")),
            );
        }
        match &self.outcome {
            Some(summary) => report.item("Outcome", outcome(summary)),
            None if self.columns.is_empty() => {}
            None => report.item("Metadata", excerpt(&self.columns, 30)),
        }
        if !self.median_depths.is_empty() {
            let medians = self
                .median_depths
                .iter()
                .map(|(name, &depth)| format!("{name} {}", rounded(depth)));
            report.item("Median depth", Vec::from_iter(medians).join(", "));
        }
        dropped::describe(report, &self.dropped);
        methods::describe(report, "The files were read and joined by sample ID.");
    }

    fn possible_files(_: &InspectRequest, _: &[String]) -> Vec<String> {
        Vec::new()
    }
}

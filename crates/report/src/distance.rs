use ratiomics_analysis::{DistanceRequest, DistanceResult};

use crate::render::in_folders;
use crate::words::{count, percent};
use crate::{Render, Report, dropped, methods, ordination};

impl Render for DistanceResult {
    type Request = DistanceRequest;

    fn describe(&self, report: &mut Report) {
        let (distance, features) = (self.distance, self.features);
        report.headline(format!("{distance} distances between {}", count(self.samples, "sample")));
        report.item("Features", format!("{features} of {}", features + self.dropped.feature_count));
        dropped::describe(report, &self.dropped);
        if let Some(proportions) = &self.axis_proportions {
            let leading = Vec::from_iter(proportions.iter().take(3).map(|&own| percent(own)));
            report.item(
                "PCoA",
                format!("the first axes hold {} of the variation", leading.join(", ")),
            );
        }
        if let Some(found) = self.ordination.as_ref().filter(|_| report.has_page()) {
            ordination::describe(report, found, "The first two principal coordinates.".into());
        }
        let text =
            format!("The {distance} distances were computed from {}.", count(features, "feature"));
        methods::describe(report, &text);
    }

    fn possible_files(request: &DistanceRequest, _: &[String]) -> Vec<String> {
        let ordination = if request.axes > 0 { "pcoa.tsv ordination.svg" } else { "" };
        in_folders([""], &format!("distances.tsv {ordination}"))
    }
}

use ratiomics_analysis::{TransformRequest, TransformResult};

use crate::words::count;
use crate::{Render, Report, dropped, methods};

impl Render for TransformResult {
    type Request = TransformRequest;

    fn describe(&self, report: &mut Report) {
        let (features, rare) = (self.features, self.dropped.feature_count);
        let (rows, samples) = (count(self.names.len(), "row"), count(self.samples, "sample"));
        report.headline(format!("table.tsv has {rows} for {samples}"));
        report.item("Features", format!("{features} of {}", features + rare));
        dropped::describe(report, &self.dropped);
        if rare > 0 {
            report.notes.push(format!("the prevalence filter dropped {}", count(rare, "feature")));
        }
        let (transform, seed) = (self.transform, self.seed.get());
        let text = format!(
            "The table was transformed to {transform}, with seed {seed} for any rarefying."
        );
        methods::describe(report, &text);
    }

    fn possible_files(_: &TransformRequest, _: &[String]) -> Vec<String> {
        vec!["table.tsv".into()]
    }
}

use std::time::Instant;

use anyhow::Result;
use ratiomics_core::{Matrix, Scenario};
use ratiomics_proportion::Scale;
use ratiomics_simulate::{LogitNormal, Pattern};

use super::estimators::{EBIC, fit};
use crate::reproduce::lab::{Lab, Record, column};
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;
use crate::reproduce::table::Value;

/// The seconds and megabytes in the paper's text, by samples and features.
const PUBLISHED: [((usize, usize), [f64; 2]); 2] =
    [((500, 200), [36.0 * 60.0, 2560.0]), ((2000, 500), [120.0 * 60.0, 44_310.0])];

/// Time and peak heap memory on one core. The data are invented, as no study at hand has 500 genes
/// without zeros: three common factors, and about 100 reads of each feature.
pub fn scaling(lab: &Lab) -> Result<Report> {
    let mut report = Report::new(&["size"]);
    let grid = [50, 100, 200]
        .into_iter()
        .flat_map(|features| [100, 200, 500].map(|samples| (samples, features)));
    for (samples, features) in grid.chain([(2000, 500)]).take(lab.pick(1, 10, 10)) {
        let identity = Matrix::from_fn(features, features, |j, k| f64::from(j == k));
        let covariance = Pattern::Factors(3).apply(&identity, lab.seed)?;
        let means = Vec::from_iter((0..features).map(|feature| (feature as f64).sin()));
        let scenario =
            LogitNormal::new(&means, &covariance, ((100.0 * features as f64).ln(), 0.6), samples)?;
        let size = format!("{samples} x {features}");
        for estimator in [EBIC, "model"] {
            let records = lab.replicates(
                &format!("rho-scaling/{size}/{estimator}"),
                lab.pick(1, 1, 5),
                |_| {
                    let (table, mut result) = (scenario.generate(lab.seed).0, None);
                    let start = Instant::now();
                    let heap = allocation_counter::measure(|| {
                        result =
                            Some(fit(estimator, &table, Scale::Alr { reference: features - 1 }))
                    });
                    let mut record = Record::default();
                    record.set("seconds", start.elapsed().as_secs_f64());
                    record.set("megabytes", heap.bytes_max as f64 / 1e6);
                    result.transpose().map(|_| record)
                },
            )?;
            let theirs = PUBLISHED
                .iter()
                .find(|(size, _)| *size == (samples, features) && estimator == EBIC);
            for (place, measure) in ["seconds", "megabytes"].into_iter().enumerate() {
                report.add(
                    &[&size],
                    estimator,
                    measure,
                    Value::mean(&column(&records, measure)),
                    theirs.map(|(_, values)| values[place]),
                );
            }
        }
    }
    let costs = Plot::new(Style::Points, &["seconds", "megabytes"], "size").panels(&["measure"], 2);
    report.plot("", "Tables S10 and S11: time and memory", costs);
    Ok(report)
}

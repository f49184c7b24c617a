//! What holds for every request: it can be stored, it reports progress, and it can be cancelled.

mod common;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use common::{run, throat};
use ratiomics_analysis::core::{Choice, Progress};
use ratiomics_analysis::omnibus::MethodName;
use ratiomics_analysis::proportionality::EstimatorName;
use ratiomics_analysis::*;
use ratiomics_testkit::manual::files;
use ratiomics_testkit::{Value, fixture};
use serde_json::{from_value, json};

/// Counts the reports of progress, and cancels from one of them on.
struct CancelAt {
    report: usize,
    reports: AtomicUsize,
}

impl Progress for CancelAt {
    fn begin(&self, _: &str, _: usize) {}

    fn advance(&self, _: usize) -> ControlFlow<()> {
        match self.reports.fetch_add(1, Relaxed) < self.report {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    }
}

#[track_caller]
fn check<R: Request>(request: R, data: &Dataset) {
    let cancelled_at = |report| {
        let progress = CancelAt { report, reports: 0.into() };
        let result = request.run(data, &Context { progress: &progress, ..Context::default() });
        (result, progress.reports.into_inner())
    };
    let (result, reports) = cancelled_at(usize::MAX);
    let (result, stored) = (result.unwrap(), json!(request));
    assert_eq!(json!(run(&from_value::<R>(stored.clone()).unwrap(), data)), json!(result));
    assert_eq!(json!(from_value::<R::Output>(json!(result)).unwrap()), json!(result));

    assert!(reports > 0, "{stored}");
    for report in [0, reports / 2, reports - 1] {
        assert!(
            matches!(cancelled_at(report).0, Err(Error::Cancelled)),
            "{stored} at {report} of {reports}"
        );
    }
}

#[test]
fn every_test_can_be_stored_and_cancelled() {
    let data = throat();
    // aMiSPU needs a tree.
    for &method in MethodName::ALL.iter().filter(|&&method| method != MethodName::Mispu) {
        let trees = [MethodName::Omnibus, MethodName::Forest].contains(&method).then_some(10);
        let request =
            TestRequest { method, trees, permutations: 39, ..TestRequest::new("smoking") };
        check(request.clone(), &data);
        check(TestRequest { by: Some("site".into()), ..request }, &data);
    }
    let pairwise =
        TestRequest { method: MethodName::Permanova, pairwise: true, ..TestRequest::new("site") };
    check(pairwise, &data);
}

#[test]
fn every_other_analysis_can_be_stored_and_cancelled() {
    let data = throat();
    check(InspectRequest { outcome: Some("smoking".into()), ..Default::default() }, &data);
    check(DistanceRequest::default(), &data);
    check(DifferentialRequest::new("site"), &data);
    check(DiversityRequest { roles: Some(Roles::new("smoking")), ..Default::default() }, &data);
    check(
        PredictRequest {
            outcome: "smoking".into(),
            hold_out: Some("site".into()),
            ..Default::default()
        },
        &data,
    );
    check(TransformRequest::default(), &data);
    check(
        SimulateRequest { scenario: simulation::ScenarioName::MeanShift, ..Default::default() },
        &data,
    );
    for &estimator in EstimatorName::ALL {
        for by in [None, Some("smoking".into())] {
            check(ProportionalityRequest { estimator, by, ..Default::default() }, &data);
        }
    }
}

/// Whether `now` has every value that was `stored`.
fn keeps(now: &Value, stored: &Value) -> bool {
    match (now, stored) {
        (Value::Object(_), Value::Object(stored)) => {
            stored.iter().all(|(key, value)| keeps(&now[key], value))
        }
        (Value::Array(now), Value::Array(stored)) => {
            now.len() == stored.len()
                && now.iter().zip(stored).all(|(now, stored)| keeps(now, stored))
        }
        (Value::Number(now), Value::Number(stored)) => now.as_f64() == stored.as_f64(),
        _ => now == stored,
    }
}

#[test]
fn results_of_format_version_1_open_whole() {
    fn reopened<R: Request>(stored: &Value) -> Value {
        json!(from_value::<R::Output>(stored.clone()).unwrap())
    }
    let results = files(&fixture("results-v1"), "json");
    assert!(results.len() >= 6);
    for (path, text) in results {
        let mut stored: Value = serde_json::from_str(&text).unwrap();
        // The list of files belongs to the folder, and not to the result.
        stored.as_object_mut().unwrap().remove("files");
        let now = match stored["command"].as_str().unwrap() {
            "inspect" => reopened::<InspectRequest>(&stored),
            "test" => reopened::<TestRequest>(&stored),
            "proportionality" => reopened::<ProportionalityRequest>(&stored),
            "distance" => reopened::<DistanceRequest>(&stored),
            "transform" => reopened::<TransformRequest>(&stored),
            _ => reopened::<SimulateRequest>(&stored),
        };
        assert!(keeps(&now, &stored), "{} became {now}", path.display());
    }
}

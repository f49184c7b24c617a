//! The last term of a formula is rejected 5% of the time if it alone has no effect.

mod common;

use common::*;
use rand::RngExt;
use ratiomics_core::{CountTable, Matrix, Seed};
use ratiomics_omnibus::dataset::{Dataset, Metadata, Roles};
use ratiomics_omnibus::*;
use ratiomics_testkit::*;

const STUDIES: usize = 300;

/// Thirty subjects in unequal groups, with these many visits each. Age, group and visit each act on
/// a feature, and each subject has a community and a drift of its own.
fn dataset(visits: usize, seed: Seed) -> Dataset {
    let (samples, mut generator) = (30 * visits, seed.generator());
    let [own, drift, noise] =
        [(); 3].map(|()| Matrix::from_fn(samples, 8, |_, _| generator.random()));
    let each = |value: &dyn Fn(usize, usize) -> f64| {
        Vec::from_iter((0..samples).map(|sample| value(sample / visits, sample)))
    };
    let age = each(&|subject, _| (subject as f64).sqrt());
    let group = each(&|subject, _| f64::from(subject % 3 == 0));
    let visit = each(&|subject, sample| {
        ((if visits > 1 { sample % visits } else { subject / 2 }) % 2) as f64
    });
    let mut chance = seed.purpose("labels").generator();
    let [of_subjects, of_samples] =
        [(); 2].map(|()| Vec::<f64>::from_iter((0..samples).map(|_| chance.random())));
    let three = each(&|subject, sample| (0.1 * age[sample] + 2.4 * of_subjects[subject]).floor());
    let dose = each(&|_, sample| visit[sample] + 2.0 * of_samples[sample]);
    let time = each(&|subject, sample| -of_subjects[subject].ln() / age[sample].exp().sqrt());

    let values = Matrix::from_fn(samples, 8, |sample, feature| {
        let effect =
            [0.3 * age[sample], group[sample], visit[sample]].get(feature).copied().unwrap_or(0.0);
        let subject = (sample / visits, feature);
        (6.0 + effect
            + 2.0 * own[subject]
            + drift[subject] * visit[sample]
            + noise[(sample, feature)])
            .exp()
    });
    let table = CountTable::with_numbered_ids(values).unwrap();
    let table = table.with_values(transform::closure(&table).unwrap()).unwrap();
    let (subject, event) =
        (each(&|subject, _| subject as f64), each(&|subject, _| f64::from(subject % 4 > 0)));
    let columns = [
        ("subject", subject),
        ("age", age),
        ("group", group),
        ("visit", visit),
        ("three", three),
        ("dose", dose),
        ("time", time),
        ("event", event),
    ];
    let add = |metadata: Metadata, (name, values)| metadata.with_column(name, values).unwrap();
    Dataset {
        metadata: Some(columns.into_iter().fold(Metadata::new(table.samples()), add)),
        ..table.into()
    }
}

/// `takers` is the number of methods that take the design.
fn assert_levels(design: &str, takers: usize, study: impl Fn(Seed) -> Study + Sync) {
    let counts = rejections(STUDIES, Seed::DEFAULT.purpose(design), study);
    assert_eq!(counts.iter().flatten().count(), takers, "{design}");
    for (method, count) in
        methods().iter().zip(counts).filter_map(|(method, count)| Some((method, count?)))
    {
        // With so few trees, RFtest's average of three forests is very conservative.
        let least = if method.name() == MethodName::Forest { STUDIES / 20 } else { 0 };
        assert_level(count.max(least), STUDIES, &format!("{} of {design}", method.title()));
    }
}

#[test]
fn every_kind_of_term_holds_its_level() {
    for (formula, visits, takers) in [
        ("age + three", 1, 5),
        ("visit + age + three", 2, 5),
        ("group + visit + dose", 4, 4),
        ("group * visit", 1, 3),
        ("group * visit", 2, 5),
    ] {
        let roles = Roles { subject: (visits > 1).then(|| "subject".into()), ..Roles::default() };
        let terms = |seed| {
            Study::of_terms(&dataset(visits, seed), &formula.parse().unwrap(), &roles).unwrap()
        };
        assert_levels(&format!("{formula} at {visits} visits"), takers, |seed| {
            terms(seed).pop().unwrap().study.unwrap()
        });
    }
}

#[test]
fn a_survival_time_holds_its_level() {
    let roles =
        Roles { event: Some("event".into()), covariates: vec!["age".into()], ..Roles::new("time") };
    assert_levels("survival", 5, |seed| Study::from_dataset(&dataset(1, seed), &roles).unwrap());
}

#[test]
fn unequal_dispersion_fools_permanova_but_not_the_test_of_centres() {
    let p_values = |seed: Seed| {
        let mut generator = seed.generator();
        let values = Matrix::from_fn(60, 20, |sample, _| {
            (generator.random::<f64>() * if sample < 15 { 2.0 } else { 1.0 }).exp()
        });
        let table = CountTable::with_numbered_ids(values).unwrap();
        let table = table.with_values(transform::closure(&table).unwrap()).unwrap();
        let study = Study::new(table, groups((0..60).map(|sample| sample < 15))).unwrap();
        let finding =
            run(&study, &MethodName::Permanova.into(), &settings(19, seed)).unwrap().finding;
        let MethodResult::Distance(DistanceResult { location: Some(location), .. }) = finding
        else {
            panic!("no test of centres")
        };
        [finding.p_value().get(), location.p_value.get(), location.dispersion_p_value.unwrap()]
    };
    let trials = Vec::from_iter((0..1000).map(Seed::new).map(p_values));
    let [permanova, centres, dispersions] =
        [0, 1, 2].map(|test| trials.iter().filter(|p| p[test] <= 0.05).count());
    assert_level(centres, 1000, "the test of centres");
    assert!(permanova > 300 && dispersions > 950, "{permanova}, {dispersions}");
}

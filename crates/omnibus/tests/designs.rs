//! What subjects and strata explain is no part of any result.

mod common;

use common::*;
use rand::RngExt;
use rand::seq::SliceRandom;
use ratiomics_core::{CountTable, Covariates, Matrix, Outcome, Partition, Seed, Variable};
use ratiomics_omnibus::*;
use ratiomics_testkit::*;

const SUBJECTS: usize = 8;
const STUDIES: usize = 400;
const DAYS: usize = 8;

/// Series whose log-abundances walk at random. Each subject gives its `periods` their levels at
/// random, and the first two features are `fold` times as abundant at level 0.
fn drifting(periods: [usize; DAYS], fold: f64, is_numeric: bool, seed: Seed) -> Study {
    let (mut generator, mut counts, mut labels) =
        (seed.generator(), Matrix::zeros(0, 8), Vec::new());
    for _ in 0..SUBJECTS {
        let mut levels = Vec::from_iter(0..=periods[DAYS - 1]);
        levels.shuffle(&mut generator);
        let mut logs: [f64; 8] = std::array::from_fn(|_| generator.random_range(4.0..7.0));
        for level in periods.map(|period| levels[period]) {
            logs.iter_mut().for_each(|log| *log += generator.random_range(-0.5..0.5));
            let count = |j: usize| logs[j].exp() * if level == 0 && j < 2 { fold } else { 1.0 };
            counts.push_row(&std::array::from_fn::<_, 8, _>(|j| count(j).ceil()));
            labels.push(level as f64);
        }
    }
    let table = CountTable::with_numbered_ids(counts).unwrap();
    let outcome = match is_numeric {
        true => Outcome::new(Variable::Continuous(labels)).unwrap(),
        false => groups(labels),
    };
    let (tree, subjects) = (ladder(&table, 1.0), (0..SUBJECTS * DAYS).map(|sample| sample / DAYS));
    let study = Study::new(table, outcome).unwrap().with_tree(tree).unwrap();
    study.with_subjects(Some(Partition::new(subjects))).unwrap()
}

#[test]
fn drift_within_subjects_is_no_effect() {
    for (periods, is_numeric, takers) in [
        ([0, 0, 0, 0, 1, 1, 1, 1], false, 10),
        ([0, 0, 1, 1, 1, 1, 1, 1], false, 10),
        ([0, 0, 1, 1, 2, 2, 3, 3], false, 8),
        ([0, 0, 1, 1, 2, 2, 3, 3], true, 6),
    ] {
        let counts =
            rejections(STUDIES, Seed::DEFAULT, |seed| drifting(periods, 1.0, is_numeric, seed));
        assert_eq!(counts.iter().flatten().count(), takers, "{periods:?}");
        // Few subjects allow few permutations, so a valid test may reject less often.
        counts
            .into_iter()
            .flatten()
            .for_each(|count| assert_rate(count.max(STUDIES / 20), STUDIES, 0.05));
    }
}

#[test]
fn an_effect_within_drifting_subjects_is_found() {
    let counts =
        rejections(20, Seed::DEFAULT, |seed| drifting([0, 0, 1, 1, 1, 1, 1, 1], 20.0, false, seed));
    for (method, count) in methods().iter().zip(counts) {
        let is_of_dispersion = matches!(method, Method::Distance(DistanceTest::Permdisp, _));
        assert!(is_of_dispersion || count >= Some(10), "{}: {count:?}", method.title());
    }
}

/// Two sites that differ fiftyfold in features 1 to 3, and hold most of one group each. Only the last
/// feature differs between the groups.
fn two_sites() -> (Study, Partition) {
    let (site, group) = (|i: usize| i / 40, |i: usize| usize::from(i.is_multiple_of(5)) ^ (i / 40));
    let mut generator = Seed::DEFAULT.generator();
    let counts = Matrix::from_fn(80, 12, |i, j| {
        let fold = match j {
            ..3 if site(i) == 1 => 50.0,
            11 if group(i) == 1 => 3.0,
            _ => 1.0,
        };
        fold * generator.random_range(100.0..200.0)
    });
    let table = CountTable::with_numbered_ids(counts).unwrap();
    let table = table.with_values(transform::closure(&table).unwrap()).unwrap();
    (labelled(table, (0..80).map(group)), Partition::new((0..80).map(site)))
}

#[test]
fn r_squared_within_strata_is_the_marginal_one() {
    let r_squared = |study: &Study| {
        let permanova = Method::Distance(DistanceTest::Permanova, Distance::Aitchison);
        match run(study, &permanova, &settings(19, Seed::DEFAULT)).unwrap().finding {
            MethodResult::Distance(result) => {
                [result.table.unwrap().r_squared(), result.null.observed(0)]
            }
            _ => panic!("another method ran"),
        }
    };
    let (study, sites) = two_sites();
    let site = groups(sites.codes()).variable().clone();
    let as_covariate = study.clone().with_covariates(Covariates::new([("site", site)]).ok());
    let within = r_squared(&study.clone().with_strata(Some(sites)).unwrap());
    assert_all_close(&within, &r_squared(&as_covariate.unwrap()), 1e-9);
    assert!(r_squared(&study)[0] > 5.0 * within[0]);
}

#[test]
fn neither_signature_nor_clades_mark_the_strata() {
    let (study, sites) = two_sites();
    let study = study.with_strata(Some(sites)).unwrap();
    let analysis = run(&study, &Method::default(), &settings(19, Seed::DEFAULT)).unwrap();
    let MethodResult::Omnibus(result) = analysis.finding else { panic!("another method ran") };
    assert_eq!(result.forest.unwrap().clades[0].tips, ["f12"]);
    let signature = result.selenergy.unwrap().signature;
    assert!(signature.ratios().all(|(above, below, _)| above == "f12" || below == "f12"));
}

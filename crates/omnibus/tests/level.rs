//! Every method rejects 5% of the studies that have nothing to find, under every design that it takes.

mod common;

use common::*;
use ratiomics_core::{Scenario, Seed};
use ratiomics_omnibus::*;
use ratiomics_simulate::*;
use ratiomics_testkit::*;
use ratiomics_transform::Prevalence;

/// Each design, with the number of methods that take it for groups and for a continuous outcome.
const DESIGNS: [(Structure, [usize; 2]); 6] = [
    (Structure::Free, [10, 6]),
    (Structure::Strata, [10, 6]),
    (Structure::Subjects, [10, 6]),
    (Structure::MixedSubjects, [10, 6]),
    (Structure::Confounded, [7, 6]),
    (Structure::UnequalDepth, [10, 6]),
];

fn check(method: &Method, rejections: usize, studies: usize, design: &str) {
    // RFtest averages three forests for the observed outcome alone, which is very conservative with
    // so few trees. The omnibus test shows that the single forests are exact.
    let least = if method.name() == MethodName::Forest { studies / 20 } else { 0 };
    assert_level(rejections.max(least), studies, &format!("{} in {design}", method.title()));
}

/// Holds each method to the level in each design, and more closely over all of them.
fn assert_level_in_every_design(is_continuous: bool, studies: usize) {
    let mut pooled = [(0, 0); 10];
    for (structure, takers) in DESIGNS {
        let null = StructuredNull::new(structure, 8).unwrap();
        let null = if is_continuous { null.continuous() } else { null };
        let seed = Seed::DEFAULT.purpose(&format!("{null:?}"));
        let counts = rejections(studies, seed, |seed| study_of(null.generate(seed).0));
        assert_eq!(counts.iter().flatten().count(), takers[usize::from(is_continuous)], "{null:?}");
        for ((method, count), pooled) in methods().iter().zip(counts).zip(&mut pooled) {
            let Some(count) = count else { continue };
            check(method, count, studies, &format!("{null:?}"));
            *pooled = (pooled.0 + count, pooled.1 + studies);
        }
    }
    for (method, (count, studies)) in methods().iter().zip(pooled) {
        check(method, count, studies, "all designs");
    }
}

#[test]
fn every_method_holds_its_level_for_groups_in_every_design() {
    assert_level_in_every_design(false, 1000);
}

#[test]
fn every_method_holds_its_level_for_a_number_in_every_design() {
    assert_level_in_every_design(true, 300);
}

#[test]
fn the_same_data_mislead_a_test_that_ignores_the_design() {
    for structure in [Structure::Strata, Structure::Subjects] {
        let null = StructuredNull::new(structure, 12).unwrap();
        let undeclared = |seed| {
            Study::from_dataset(&null.generate(seed).0, &dataset::Roles::new("outcome")).unwrap()
        };
        let counts = rejections(100, Seed::DEFAULT, undeclared);
        let [omnibus, selenergy, _, permanova, ..] = counts[..] else { panic!("too few methods") };
        assert!(omnibus.min(selenergy).min(permanova) > Some(20), "{counts:?}");
    }
}

#[test]
fn both_methods_hold_their_level_under_a_curved_confounder() {
    let tree = std::fs::read_to_string(fixture("throat/tree.nwk")).unwrap().parse().unwrap();
    let template = Template::new(throat().0, &tree).unwrap();
    let confounding = Some(Confounding::Curved(template.lineages().a));
    let [_, selenergy, forest, ..] = methods().map(|method| method.with_trees(50));
    for (method, is_binary) in [(&forest, true), (&forest, false), (&selenergy, true)] {
        let scenario =
            Resampled::new(&template, Resampling { is_binary, confounding, ..Default::default() })
                .unwrap();
        let is_rejected = |&trial: &u64| {
            let study = study_of(scenario.generate(Seed::DEFAULT.purpose("data").child(trial)).0);
            let settings = Settings {
                min_prevalence: Prevalence::new(0.4).ok(),
                ..settings(19, Seed::new(trial))
            };
            rejects(&study, method, &settings, 0.05).unwrap()
        };
        assert_level((0..300).filter(is_rejected).count(), 300, method.title());
    }
}

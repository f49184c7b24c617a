//! Known changes in the throat study, made by taking reads away.

use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;
use ratiomics_core::{Matrix, Outcome, Seed, Variable};
use ratiomics_differential::permute::{NullHypothesis, Plan};
use ratiomics_differential::*;
use ratiomics_testkit::*;

const SETS: u64 = 100;
const CHANGED: usize = 6;

/// The OTUs in a third of the samples, of which the first few keep one read in `fold` in a random half of them.
fn planted(fold: f64, seed: Seed) -> (Matrix, Vec<f64>) {
    let (table, mut generator) = (throat().0, seed.generator());
    let occurrences = table.occurrences();
    let mut features =
        Vec::from_iter((0..occurrences.len()).filter(|&feature| occurrences[feature] >= 20));
    let mut groups = [0.0, 1.0].repeat(30);
    features.shuffle(&mut generator);
    groups.shuffle(&mut generator);
    let counts = Matrix::from_fn(60, features.len(), |sample, column| {
        let kept = if column < CHANGED { fold.powf(-groups[sample]) } else { 1.0 };
        (0..table.values()[(sample, features[column])] as u32)
            .filter(|_| generator.random_bool(kept))
            .count() as f64
    });
    (counts, groups)
}

fn tested(counts: &Matrix, values: &[f64]) -> Vec<FeatureTest> {
    let hypothesis =
        NullHypothesis::free(&Outcome::new(Variable::Continuous(values.to_vec())).unwrap())
            .unwrap();
    test(
        &Reads::new(counts),
        &Contrast::new(&hypothesis),
        &Plan { permutations: 199, ..Plan::default() },
    )
    .unwrap()
}

fn trials(fold: f64) -> Vec<Vec<FeatureTest>> {
    (0..SETS)
        .map(|set| planted(fold, Seed::new(set)))
        .map(|(counts, groups)| tested(&counts, &groups))
        .collect()
}

#[test]
fn random_halves_have_uniform_p_values_and_few_discoveries() {
    let trials = trials(1.0);
    let with_any =
        trials.iter().filter(|tests| tests.iter().any(|test| test.q_value <= 0.05)).count();
    assert_rate(with_any, SETS as usize, 0.05);
    let small = trials.iter().flatten().filter(|test| test.p_value <= 0.05).count();
    assert!(
        (0.035..0.065).contains(&(small as f64 / trials.iter().flatten().count() as f64)),
        "{small}"
    );
}

#[test]
fn changes_are_found_with_their_sign_and_covered_by_their_intervals() {
    for (fold, least_power) in [(2.0_f64, 0.0), (16.0, 0.6)] {
        let trials = trials(fold);
        let changed = Vec::from_iter(trials.iter().flat_map(|tests| &tests[..CHANGED]));
        let rate = |holds: &dyn Fn(&FeatureTest) -> bool| {
            changed.iter().filter(|test| holds(test)).count() as f64 / changed.len() as f64
        };
        let coverage = rate(&|test| {
            (test.effects[0].interval.0..test.effects[0].interval.1).contains(&-fold.log2())
        });
        assert!((0.92..=0.98).contains(&coverage), "{coverage} at {fold}");
        assert!(rate(&|test| test.q_value <= 0.05) > least_power);
        assert_eq!(
            rate(&|test| test.q_value <= 0.05 && test.effects[0].log2_fold_change > 0.0),
            0.0
        );

        let found =
            |tests: &[FeatureTest]| tests.iter().filter(|test| test.q_value <= 0.05).count() as f64;
        let false_ones: f64 =
            trials.iter().map(|tests| found(&tests[CHANGED..]) / found(tests).max(1.0)).sum();
        assert!(false_ones / (SETS as f64) < 0.1, "{false_ones}");
    }
}

#[test]
fn a_feature_that_one_group_lacks_has_a_finite_change() {
    let (counts, groups) = planted(1e12, Seed::DEFAULT);
    for test in &tested(&counts, &groups)[..CHANGED] {
        let Effect { log2_fold_change, interval: (_, high) } = test.effects[0];
        assert!(
            (-16.0..-3.0).contains(&log2_fold_change) && high < 0.0 && test.q_value <= 0.05,
            "{test:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn the_unit_and_the_direction_of_a_term_only_scale_its_changes(seed: u64, unit in 1e-6..1e6_f64) {
        let (counts, groups) = planted(8.0, Seed::new(seed));
        let others = Vec::from_iter(groups.iter().map(|value| unit * (3.0 - value)));
        for (one, other) in tested(&counts, &groups).iter().zip(on_threads(3, || tested(&counts, &others))) {
            assert_close(other.q_value, one.q_value, 1e-3);
            assert_close(-unit * other.effects[0].log2_fold_change, one.effects[0].log2_fold_change, 1e-6);
        }
    }
}

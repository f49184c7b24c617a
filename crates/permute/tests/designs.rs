//! Designs draw only what they allow, uniformly, and enumerate all of it.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use ratiomics_core::{Design, Partition, Seed};
use ratiomics_permute::*;
use ratiomics_testkit::*;

fn partition(labels: &str) -> Partition {
    Partition::new(labels.chars())
}

fn outcomes(outcome: &Partition, sources: &[u32]) -> Vec<u32> {
    sources.iter().map(|&source| outcome.codes()[source as usize]).collect()
}

#[test]
fn counts_the_permutations_of_each_design() {
    let count = |outcome, strata: Option<&str>, subjects: Option<&str>| {
        Exchangeable::new(
            &partition(outcome),
            strata.map(partition).as_ref(),
            subjects.map(partition).as_ref(),
        )
        .map(|design| design.permutation_count())
    };
    assert_eq!(count("aabbbc", None, None), Ok(60));
    assert_eq!(count("aabbab", Some("111222"), None), Ok(9));
    assert_eq!(count("aaabbab", None, Some("1123344")), Ok(3 * 2));
    assert_eq!(count("aabbab", Some("121211"), Some("112234")), Ok(2 * 2));
    assert_eq!(count("aabb", Some("1122"), None), Err(PermuteError::NothingToExchange));
    assert_eq!(Exchangeable::free(&Partition::new(0..99)).unwrap().permutation_count(), u64::MAX);
}

#[test]
fn draws_every_permutation_equally_often() {
    let outcome = partition("aaabbab");
    let design = Exchangeable::new(&outcome, None, Some(&partition("1123344"))).unwrap();
    assert_eq!(design.subjects(), Some(SubjectCounts { constant: 3, varying: 1 }));
    let (mut generator, mut seen) = (Seed::DEFAULT.generator(), HashMap::new());
    for _ in 0..6000 {
        *seen.entry(outcomes(&outcome, &design.draw(&mut generator))).or_insert(0) += 1;
    }
    assert_eq!(seen.len(), 6);
    seen.values().for_each(|&hits| assert_rate(hits, 6000, 1.0 / 6.0));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn strata_keep_their_outcomes(outcome in partitions(12, 3, 1), strata in partitions(12, 3, 1), seed: u64) {
        let Ok(design) = Exchangeable::new(&outcome, Some(&strata), None) else { return Ok(()) };
        let sources = design.draw(&mut Seed::new(seed).generator());
        prop_assert_eq!(outcomes(&strata, &sources), strata.codes());
        prop_assert_eq!(HashSet::<u32>::from_iter(sources).len(), 12);
    }

    #[test]
    fn a_subject_keeps_its_levels_in_each_of_its_strata(strata in partitions(12, 2, 1), seed: u64) {
        let (outcome, subjects) = (partition("abababababab"), partition("111122223333"));
        let Ok(design) = Exchangeable::new(&outcome, Some(&strata), Some(&subjects)) else { return Ok(()) };
        let sources = design.draw(&mut Seed::new(seed).generator());
        let cells = |levels: &[u32]| {
            HashSet::<_>::from_iter((0..12).map(|i| (subjects.codes()[i], strata.codes()[i], levels[i])))
        };
        prop_assert_eq!(cells(&outcomes(&outcome, &sources)), cells(outcome.codes()));
        prop_assert_eq!(outcomes(&subjects, &sources), subjects.codes());
    }

    #[test]
    fn subjects_move_whole_or_shuffle_within(
        outcome in partitions(12, 2, 1),
        subjects in partitions(12, 6, 1),
        seed: u64,
    ) {
        let Ok(design) = Exchangeable::new(&outcome, None, Some(&subjects)) else { return Ok(()) };
        let sources = design.draw(&mut Seed::new(seed).generator());
        let drawn = outcomes(&outcome, &sources);
        for members in subjects.members() {
            let constant = |labels: &[u32]| members.iter().all(|&i| labels[i] == labels[members[0]]);
            prop_assert_eq!(constant(&drawn), constant(outcome.codes()));
            prop_assert!(constant(&drawn) || members.iter().all(|&i| members.contains(&(sources[i] as usize))));
        }
    }

    #[test]
    fn enumeration_lists_what_can_be_drawn_once(
        outcome in partitions(8, 3, 1),
        strata in prop::option::of(partitions(8, 2, 1)),
        subjects in prop::option::of(partitions(8, 5, 1)),
        seed: u64,
    ) {
        let Ok(design) = Exchangeable::new(&outcome, strata.as_ref(), subjects.as_ref()) else { return Ok(()) };
        let others = design.permutation_count() as usize - 1;
        prop_assert!(design.enumerate(others - 1).is_none());
        let mut all = HashSet::from([outcome.codes().to_vec()]);
        for sources in design.enumerate(others).unwrap() {
            prop_assert!(all.insert(outcomes(&outcome, &sources)));
        }
        let mut generator = Seed::new(seed).generator();
        for _ in 0..20 {
            prop_assert!(all.contains(&outcomes(&outcome, &design.draw(&mut generator))));
        }
    }
}

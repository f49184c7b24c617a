//! The estimates of memory against the allocator's own count.

use ratiomics_omnibus::core::{Excess, Factor, Memory, Outcome, Seed, Variable};
use ratiomics_omnibus::permute::Plan;
use ratiomics_omnibus::rftest::{ForestOptions, Options};
use ratiomics_omnibus::score::Test;
use ratiomics_omnibus::*;
use ratiomics_simulate::Template;
use ratiomics_testkit::on_threads;

/// What no estimate counts, such as a batch of permutations.
const SMALL_CHANGE: f64 = 1e6;

fn study(samples: usize, features: usize) -> Study {
    let template = Template::invented(samples, features, Seed::DEFAULT).unwrap();
    let groups = Factor::new((0..samples).map(|sample| ["a", "b"][sample % 2]));
    let study =
        Study::new(template.table().clone(), Outcome::new(Variable::Categorical(groups)).unwrap());
    study.unwrap().with_tree(Some(template.tree().clone())).unwrap()
}

fn methods() -> [Method; 9] {
    let forest = ForestOptions { trees: 10, ..Default::default() };
    [
        Method::Omnibus { forest },
        Method::SelEnergy(Default::default()),
        Method::Forest(Options { forest, ..Default::default() }),
        Method::Distance(DistanceTest::Permanova, Distance::Aitchison),
        Method::Distance(DistanceTest::Anosim, Distance::Bray),
        Method::Distance(DistanceTest::Energy, Distance::WeightedUniFrac),
        Method::Distance(DistanceTest::Permdisp, Distance::Jaccard),
        Method::Score(Test::Mispu),
        Method::Score(Test::Omiat),
    ]
}

#[test]
fn every_estimate_is_above_the_peak_and_within_sight_of_it() {
    let settings =
        || Settings { plan: Plan { permutations: 15, ..Plan::default() }, ..Settings::default() };
    for study in [study(700, 40), study(150, 600)] {
        for method in methods() {
            let (estimate, peak) = on_threads(1, || {
                // A first run also sets up what the thread keeps for all its matrix products.
                let tested = run(&study, &method, &settings()).unwrap().preparation.study;
                let estimate = method.memory_estimate(&tested).bytes()
                    + MemoryEstimate::of_table(study.table().shape()).bytes();
                (
                    estimate,
                    allocation_counter::measure(|| _ = run(&study, &method, &settings()).unwrap())
                        .bytes_max as f64,
                )
            });
            assert!(
                peak < estimate + SMALL_CHANGE && estimate < 3.0 * peak + SMALL_CHANGE,
                "{method:?}: {estimate} for {peak}"
            );
        }
    }
}

#[test]
fn a_refusal_names_what_is_too_large() {
    let (settings, [_, selenergy, .., omiat]) =
        (Settings { memory: Memory::of(10_000_000), ..Settings::default() }, methods());
    for (study, method, excess) in
        [(study(150, 600), selenergy, Excess::Features), (study(700, 40), omiat, Excess::Samples)]
    {
        assert!(
            matches!(run(&study, &method, &settings), Err(AnalysisError::TooLarge(error)) if error.excess == excess)
        );
    }
}

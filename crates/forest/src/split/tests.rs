//! The fast split against a search of every threshold.

use fearless_simd::{Level, dispatch};
use proptest::prelude::*;
use ratiomics_core::{Matrix, Partition, Seed, summary};
use ratiomics_testkit::{assert_close, matrices, seeded};

use super::*;

/// The fall in the sum of squares from cutting `drawn` at `threshold`, if both sides have a draw.
fn plain_gain(values: &[f64], response: &Response, drawn: &[usize], threshold: f64) -> Option<f64> {
    let (above, below): (Vec<_>, Vec<_>) =
        drawn.iter().partition(|&&sample| values[sample] > threshold);
    let impurity = |samples: &[usize]| -> f64 {
        let of = |target: &[f64]| {
            summary::sum_of_squares(&Vec::from_iter(samples.iter().map(|&i| target[i])))
        };
        response.targets.rows().map(of).sum()
    };
    (!above.is_empty() && !below.is_empty())
        .then(|| impurity(drawn) - impurity(&above) - impurity(&below))
}

fn cases() -> impl Strategy<Value = (Matrix, Response, Vec<usize>)> {
    prop_oneof![6 => 4..70usize, 3 => 120..300usize, 1 => 2040..2060usize].prop_flat_map(
        |samples| {
            let value = prop_oneof![Just(0.0), Just(1.0), -1.0..5.0];
            let labels = |classes| {
                prop::collection::vec(0..classes, samples)
                    .prop_map(|y| Response::probability(&Partition::new(y)))
            };
            let numbers = prop::collection::vec(-3.0..3.0, samples)
                .prop_map(|y| Response::regression(&y).unwrap());
            let drawn = prop::collection::vec(0..samples, 2..samples.min(100));
            (
                matrices(Just(9), Just(samples), value),
                prop_oneof![labels(2), labels(4), numbers],
                drawn,
            )
        },
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_fast_split_equals_a_brute_force_search((columns, response, drawn) in cases(), seed: u64) {
        let (features, candidates) = (Features::new(&columns.transposed()).unwrap(), [3, 0, 4, 1, 7, 5, 8]);
        let mut draws = vec![0; features.sample_count()];
        drawn.iter().for_each(|&sample| draws[sample] += 1);
        let (mut terms, mut means) = (Terms::default(), vec![0.0; response.width()]);
        let sum = terms.start_tree(&response, &draws);
        let mut set = vec![0; crate::set::words_for(draws.len())];
        drawn.iter().for_each(|&sample| set[sample / 64] |= 1 << (sample % 64));
        let node = Node::new(&response, sum, &set, &draws, &mut means);
        prop_assume!(node.range > 0.0);

        let gain = |feature: usize, threshold| plain_gain(columns.row(feature), &response, &drawn, threshold);
        let cuts = candidates.iter().flat_map(|&feature| drawn.iter().map(move |&sample| (feature as usize, sample)));
        let expected = cuts.filter_map(|cell| gain(cell.0, columns[cell])).reduce(f64::max);

        for (level, sorts) in [(Level::new(), true), (Level::new(), false), (Level::baseline(), false)] {
            let mut splitter = Splitter::default();
            splitter.reserve(&features, candidates.len());
            splitter.terms.start_tree(&response, &draws);
            let best = dispatch!(level, simd => {
                match sorts {
                    true => splitter.lists.sort(&features, &candidates, &set),
                    false => splitter.lists.scan(level, &features, &candidates, &set),
                }
                let best = splitter.score(simd, &features, &response, &node);
                splitter.best(simd, &features, &candidates, best)
            });
            let random = splitter.random(&features, &candidates, &node, &mut Seed::new(seed).generator());
            prop_assert_eq!([best.is_some(), random.is_some()], [expected.is_some(); 2]);
            let Some((best, random)) = best.zip(random) else { continue };

            assert_close(best.gain, expected.unwrap(), 1e-4);
            let in_node = summary::sorted(drawn.iter().map(|&sample| columns[(best.feature, sample)]));
            let below = in_node.partition_point(|&value| value <= best.threshold);
            assert_close(best.threshold, (in_node[below - 1] + in_node[below]) / 2.0, 1e-15);
            for Split { feature, threshold, rank, gain: claimed, .. } in [best, random] {
                assert_close(claimed, gain(feature, threshold).unwrap(), 1e-4);
                let mut ranked = features.ranks(feature).iter().zip(columns.row(feature));
                prop_assert!(ranked.all(|(&own, &value)| (own < rank) == (value > threshold)));
            }
        }
    }
}

//! Every search for a split against a trial of every threshold.

use fearless_simd::{Level, dispatch};
use proptest::prelude::*;
use ratiomics_core::{Matrix, Partition, Seed, simd, summary};
use ratiomics_testkit::{assert_close, matrices, seeded};

use super::*;
use crate::node::measure;
use crate::scan::Scan;
use crate::set::words_for;
use crate::sweep::Sweep;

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

/// One row for each feature, a response, and the draws in a node.
fn cases() -> impl Strategy<Value = (Matrix, Response, Vec<usize>)> {
    prop_oneof![6 => 4..70usize, 3 => 120..300usize, 1 => 2040..2060usize].prop_flat_map(
        |samples| {
            let value = prop_oneof![Just(0.0), Just(1.0), -1.0..5.0];
            let labels = |classes| {
                prop::collection::vec(0..classes, samples)
                    .prop_map(|y| Response::probability(&Partition::new(y)))
            };
            // Far from 0 and with outliers, where single precision would lose most.
            let number = prop_oneof![200 => 1e6..1e6 + 6.0, 1 => Just(-1e9)];
            let numbers = prop::collection::vec(number, samples)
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
    fn every_search_equals_a_brute_force_one((columns, response, drawn) in cases(), lane in 0..simd::LANES, seed: u64) {
        let (features, candidates) = (Features::new(&columns.transposed()).unwrap(), [3, 0, 4, 1, 7, 5, 8]);
        let (mut draws, mut set) = (vec![0; features.sample_count()], vec![0; words_for(features.sample_count())]);
        for &sample in &drawn {
            draws[sample] += 1;
            set[sample / 64] |= 1 << (sample % 64);
        }
        let mut means = vec![0.0; response.width()];
        let counts = Counts::of(&response, set.iter().copied(), &draws);
        let (size, range) = measure(&response, counts, &set, &draws, &mut means);
        let node = Node { set: &set, draws: &draws, size, means: &means, range };
        prop_assume!(range > 0.0);

        let gain = |feature: usize, threshold| plain_gain(columns.row(feature), &response, &drawn, threshold);
        let cuts = candidates.iter().flat_map(|&feature| drawn.iter().map(move |&sample| (feature as usize, sample)));
        let expected = cuts.filter_map(|cell| gain(cell.0, columns[cell])).reduce(f64::max);

        let by_kernels = [simd::level(), Level::baseline()].map(|level| {
            // The tree has further draws, which are not in the node.
            let (mut sweep, mut scan) = (Sweep::default(), Scan::default());
            let in_tree = Vec::from_iter(draws.iter().map(|&draws| draws.max(1)));
            sweep.prepare(&vec![&response; lane + 1]);
            sweep.set_tree(lane, &in_tree);
            sweep.set_node(lane, &node, &response);
            dispatch!(level, simd => sweep.run(simd, &features, &candidates));
            scan.reserve(&features, candidates.len());
            scan.start_tree(&response, &in_tree);
            [sweep.split(lane, &features, &response), scan.best(level, &features, &response, &node, &candidates)]
        });
        let mut splitter = Splitter::default();
        let random = splitter.random(&features, &response, &node, &candidates, Seed::new(seed));
        for best in by_kernels.concat().into_iter().chain([splitter.best(&features, &response, &node, &candidates)]) {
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

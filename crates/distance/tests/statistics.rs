//! The statistics against vegan and energy, and the fast objectives against the statistics.

use proptest::prelude::*;
use ratiomics_core::{Matrix, Objective, Partition};
use ratiomics_distance::*;
use ratiomics_testkit::*;

/// Calls `check` with each distance of each study, its groups and its expected results.
fn for_each_oracle(check: impl Fn(&DistanceMatrix, &Partition, &Value)) {
    for (study, (_, groups)) in [("small", small()), ("throat", throat())] {
        let (groups, distances) = (groups.partition(), oracle(&format!("{study}_distances")));
        let tests = oracle(&format!("{study}_distance_tests"));
        let named = tests.as_object().unwrap().iter().filter(|(name, _)| *name != "mantel");
        assert_eq!(named.clone().count(), 3);
        for (name, expected) in named {
            let matrix = DistanceMatrix::new(groups.sample_count(), numbers(&distances[name]));
            check(&matrix.unwrap(), groups, expected);
        }
    }
}

#[test]
fn permanova_matches_adonis2() {
    for_each_oracle(|distances, groups, expected| {
        let (found, expected) =
            (permanova(distances, groups).unwrap().observed(), &expected["adonis2"]["group"]);
        assert_all_close(&[found.explained, found.residual], &numbers(&expected["ss"])[..2], 1e-11);
        assert_close(found.f_ratio(), number(&expected["F"][0]), 1e-11);
        assert_close(found.r_squared(), number(&expected["r2"][0]), 1e-11);
    });
}

#[test]
fn disco_matches_energy() {
    for_each_oracle(|distances, groups, expected| {
        for (key, exponent) in [("alpha1", 1.0), ("alpha05", 0.5)] {
            let found = disco(distances, groups, exponent).unwrap();
            let expected =
                ["between", "within", "F"].map(|part| number(&expected["disco"][key][part]));
            assert_all_close(&[found.between, found.within, found.f_ratio()], &expected, 1e-11);
        }
    });
}

#[test]
fn permdisp_matches_betadisper() {
    for_each_oracle(|distances, groups, expected| {
        let ordination = Ordination::principal(distances).unwrap();
        // vegan stops short of the spatial median, so its own values get a wider tolerance.
        for (centre, key, prefix, tolerance) in [
            (Centre::Centroid, "centroid", "", 1e-10),
            (Centre::SpatialMedian, "median", "converged_", 1e-7),
            (Centre::SpatialMedian, "median", "", 1e-3),
        ] {
            let found = permdisp(&ordination, groups, centre).unwrap();
            let expected = |name| numbers(&expected["betadisper"][key][format!("{prefix}{name}")]);
            assert_all_close(&found.distances, &expected("distances"), tolerance);
            assert_all_close(&[found.decomposition.f_ratio()], &expected("F"), tolerance);
        }
        let plain = permdisp(&ordination, groups, Centre::SpatialMedian).unwrap();
        let (found, expected) =
            (plain.bias_adjusted(groups).unwrap(), &expected["betadisper"]["median_bias_adjusted"]);
        assert_all_close(&found.distances, &numbers(&expected["distances"]), 1e-3);
        assert_close(found.decomposition.f_ratio(), number(&expected["F"]), 1e-3);
    });
}

#[test]
fn the_leading_axes_are_those_of_the_full_ordination() {
    let wavy = Matrix::from_fn(300, 40, |i, j| ((i * (j + 2)) as f64).sin().abs());
    let line = Matrix::from_fn(9, 1, |i, _| i as f64);
    let check = |kernel: Kernel, distances: &DistanceMatrix| {
        let (found, all) =
            (kernel.leading_axes(5).unwrap(), Ordination::principal(distances).unwrap());
        assert_eq!(found.proportions.len(), all.real().column_count().min(5));
        let total = distances.condensed().iter().map(|d| d * d).sum::<f64>()
            / distances.sample_count() as f64;
        for (axis, proportion) in found.proportions.into_iter().enumerate() {
            let [own, expected] = [&found.coordinates, all.real()]
                .map(|axes| Vec::from_iter(axes.column(axis).map(f64::abs)));
            assert_all_close(&own, &expected, 1e-4);
            assert_close(proportion, expected.iter().map(|x| x * x / total).sum(), 1e-9);
        }
    };
    let on_distances =
        |distances: &DistanceMatrix| check(Kernel::of_distances(distances.clone()), distances);
    for_each_oracle(|distances, _, _| on_distances(distances));
    on_distances(&DistanceMatrix::bray_curtis(&wavy).unwrap());
    for points in [wavy, line, Matrix::zeros(4, 3)] {
        check(Kernel::of_points(&points).unwrap(), &DistanceMatrix::euclidean(&points).unwrap());
    }
}

#[test]
fn degenerate_data_has_finite_statistics() {
    let groups = Partition::new("aabb".chars());
    let scores = |column: &[f64]| {
        [
            EnergyObjective::new(&groups).start(&[column]),
            CombinedObjective::new(&groups).start(&[column]),
        ]
    };
    assert_eq!(scores(&[2.0; 4]), [0.0; 2]);
    assert!(scores(&[1.0, 1.0, 2.0, 2.0]).iter().all(|&f| f.is_finite() && f > 1e10));
    assert_all_close(&scores(&[0.1, 0.7, 0.7, 0.1]), &[0.0; 2], 1e-9);
    assert!(DistanceMatrix::new(2, vec![f64::NAN]).is_err());
}

/// Offers the last column just below and just above its plain score.
fn check_objective(
    mut objective: impl Objective,
    columns: &Matrix,
    plain: impl Fn(&Matrix) -> f64,
) {
    let rows = Vec::from_iter(columns.rows());
    let score_of = |count| plain(&Matrix::from_rows(&rows[..count]).unwrap().transposed());
    assert_close(objective.start(&rows[..3]), score_of(3), 1e-7);
    for (index, column) in rows.iter().enumerate().skip(3) {
        let expected = score_of(index + 1);
        let margin = 1e-6 * expected.max(1.0);
        assert_eq!(objective.offer(column, expected + margin), None);
        assert_close(objective.offer(column, expected - margin).unwrap(), expected, 1e-7);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn objectives_equal_the_plain_statistics(
        columns in matrices(4..9usize, Just(37), prop_oneof![Just(0.0), -3.0..3.0]),
        groups in (2..5usize).prop_flat_map(|levels| partitions(37, levels, 1)),
    ) {
        let distances = |points: &Matrix| DistanceMatrix::euclidean(points).unwrap();
        check_objective(EnergyObjective::new(&groups), &columns, |points| {
            disco(&distances(points), &groups, 1.0).unwrap().f_ratio()
        });
        check_objective(CombinedObjective::new(&groups), &columns, |points| {
            let dispersion = permdisp(&Ordination::of_points(points.clone()), &groups, Centre::SpatialMedian);
            permanova(&distances(points), &groups).unwrap().f_ratio() + dispersion.unwrap().decomposition.f_ratio()
        });
    }
}

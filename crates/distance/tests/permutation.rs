//! The distances and their permutation tests against vegan, GUniFrac and energy, and their laws.

use proptest::prelude::*;
use ratiomics_core::*;
use ratiomics_distance::*;
use ratiomics_permute::{NullHypothesis, PermutationTest, PermuteError, Plan};
use ratiomics_phylo::Tree;
use ratiomics_testkit::*;
use ratiomics_transform::{Composition, ZeroReplacement, closure};

struct Case {
    name: &'static str,
    table: CountTable,
    groups: Groups,
    tree: Tree,
    x: Variable,
    z: Variable,
}

fn cases() -> [Case; 2] {
    [
        ("small", small(), "oracles/small_tree.nwk", "oracles/small_metadata.tsv", "x", "b"),
        ("throat", throat(), "throat/tree.nwk", "throat/metadata.tsv", "PackYears", "Sex"),
    ]
    .map(|(name, (table, groups), tree, metadata, x, z)| Case {
        name,
        table,
        groups,
        tree: std::fs::read_to_string(fixture(tree)).unwrap().parse().unwrap(),
        x: Variable::Continuous(numeric_column(&fixture(metadata), x)),
        z: Variable::Categorical(Factor::new(column(&fixture(metadata), z))),
    })
}

fn distances(case: &Case, name: &str) -> DistanceMatrix {
    let unifrac = |kind| DistanceMatrix::unifrac(&case.table, &case.tree, kind);
    match name {
        "bray_counts" => DistanceMatrix::bray_curtis(case.table.values()),
        "bray_proportions" => DistanceMatrix::bray_curtis(&closure(&case.table).unwrap()),
        "jaccard_binary" => DistanceMatrix::jaccard(case.table.values()),
        "jaccard_quantitative" => {
            let bray = distances(case, "bray_counts");
            DistanceMatrix::new(
                bray.sample_count(),
                bray.condensed().iter().map(|d| 2.0 * d / (1.0 + d)).collect(),
            )
        }
        "aitchison" => DistanceMatrix::euclidean(
            &ZeroReplacement::PseudoCount(0.5).apply(&case.table).unwrap().clr(),
        ),
        "unifrac_unweighted" => unifrac(UniFrac::Unweighted),
        "unifrac_alpha0" => unifrac(UniFrac::Generalized(0.0)),
        "unifrac_alpha05" => unifrac(UniFrac::Generalized(0.5)),
        _ => unifrac(UniFrac::Weighted),
    }
    .unwrap()
}

#[track_caller]
fn check(test: PermutationTest, value: &Value, p: &Value) {
    let null = test.run(&Plan { permutations: 4999, ..Plan::default() }).unwrap();
    assert_close(null.observed(0), number(value), 1e-9);
    assert_same_p(null.p_value(0).get(), number(p), 4999);
}

#[test]
fn every_distance_matches() {
    for case in cases() {
        for (name, expected) in oracle(&format!("{}_distances", case.name)).as_object().unwrap() {
            assert_all_close(distances(&case, name).condensed(), &numbers(expected), 1e-12);
        }
    }
}

#[test]
fn every_test_matches() {
    for case in cases() {
        let (oracle, groups) = (oracle(&format!("{}_distance_tests", case.name)), &case.groups);
        let free = NullHypothesis::free(&groups.clone().into()).unwrap();
        for name in oracle.as_object().unwrap().keys().filter(|&name| name != "mantel") {
            let (d, expected) = (|| distances(&case, name), &oracle[name]);
            for (key, outcome) in [
                ("group", Outcome::from(groups.clone())),
                ("continuous", Outcome::new(case.x.clone()).unwrap()),
            ] {
                let (kernel, hypothesis) =
                    (Kernel::of_distances(d()), NullHypothesis::free(&outcome).unwrap());
                let z = Covariates::new([("z", case.z.clone())]).unwrap();
                let alone = Permanova::new(kernel.clone(), &hypothesis).unwrap();
                let adjusted = Permanova::adjusted(kernel, &outcome, &z, None, None).unwrap();
                for (statistic, key, row) in
                    [(alone, key.to_owned(), 0), (adjusted, format!("marginal_cov_{key}"), 1)]
                {
                    let expected = &expected["adonis2"][key];
                    check(
                        statistic.test(PermanovaTable::f_ratio).unwrap(),
                        &expected["F"][row],
                        &expected["p"][row],
                    );
                    assert_close(
                        statistic.observed().r_squared(),
                        number(&expected["r2"][row]),
                        1e-11,
                    );
                }
            }
            let rooted = GroupStatistic::energy(d(), 0.5).unwrap();
            assert_close(
                value(&rooted, groups.partition()),
                number(&expected["eqdist"]["E_alpha05"]),
                1e-9,
            );
            for (statistic, expected, key) in [
                (GroupStatistic::anosim(d()), &expected["anosim"], "R"),
                (GroupStatistic::energy(d(), 1.0).unwrap(), &expected["eqdist"], "E"),
                (GroupStatistic::disco(d(), 0.5).unwrap(), &expected["disco"]["alpha05"], "F"),
            ] {
                let test = free.test_groups(|_| Ok::<_, PermuteError>(&statistic));
                check(test.unwrap(), &expected[key], &expected["p"]);
            }
        }
        let (one, other) =
            (distances(&case, "bray_counts"), distances(&case, "unifrac_unweighted"));
        // R ranks equal distances by their rounding errors, so its Spearman needs its own distances.
        let ranks_in_r = |name: &str| {
            let values =
                numbers(&ratiomics_testkit::oracle(&format!("{}_distances", case.name))[name]);
            DistanceMatrix::new(free.sample_count(), summary::ranks(&values)).unwrap()
        };
        let rounded = Vec::from_iter(other.condensed().iter().map(|d| (d * 1e11).round()));
        assert_eq!(other.clone().ranked().condensed(), summary::ranks(&rounded));
        for (key, one, other) in [
            ("pearson", one, other),
            ("spearman", ranks_in_r("bray_counts"), ranks_in_r("unifrac_unweighted")),
        ] {
            check(
                mantel(&one, &other, None).unwrap(),
                &oracle["mantel"][key]["r"],
                &oracle["mantel"][key]["p"],
            );
        }
    }
}

fn groups_of(partition: &Partition) -> Groups {
    Groups::new(Factor::new(partition.codes().iter().map(u32::to_string))).unwrap()
}

fn value(statistic: &GroupStatistic, groups: &Partition) -> f64 {
    let mut value = [0.0];
    statistic.evaluate(std::slice::from_ref(groups), &mut Default::default(), &mut value).unwrap();
    value[0]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn metrics_obey_the_triangle_inequality(table in count_tables(Just(6), Just(10))) {
        let case = &cases()[0];
        let table = CountTable::new(table.samples(), case.table.features(), table.values().clone()).unwrap();
        let unifrac = DistanceMatrix::unifrac(&table, &case.tree, UniFrac::Unweighted);
        for d in [DistanceMatrix::euclidean(table.values()), DistanceMatrix::jaccard(table.values()), unifrac].map(Result::unwrap) {
            for ((i, k), via) in pairs::all(6).flat_map(|pair| (0..6).map(move |via| (pair, via))) {
                prop_assert!(d.get(i, k) == d.get(k, i) && d.get(i, k) <= d.get(i, via) + d.get(via, k) + 1e-9);
            }
        }
    }

    #[test]
    fn aitchison_distance_ignores_scale_and_perturbation(logs in matrices(Just(6), Just(21), -3.0..3.0)) {
        let aitchison = |logs: Matrix| DistanceMatrix::euclidean(&Composition::new(logs.map(f64::exp)).unwrap().clr()).unwrap();
        let moved = Matrix::from_fn(6, 21, |i, j| logs[(i, j)] + logs[(i, 0)] + logs[(0, j)]);
        assert_all_close(aitchison(moved).condensed(), aitchison(logs).condensed(), 1e-12);
    }

    #[test]
    fn aitchison_distance_cannot_grow_in_a_subcomposition(logs in matrices(Just(6), Just(9), -3.0..3.0), order in orders(9), kept in 2..9usize) {
        let [whole, subcomposition] = [logs.clone(), logs.select_columns(&order[..kept])]
            .map(|logs| DistanceMatrix::euclidean(&Composition::new(logs.map(f64::exp)).unwrap().clr()).unwrap());
        prop_assert!(subcomposition.condensed().iter().zip(whole.condensed()).all(|(sub, whole)| *sub <= whole + 1e-12));
    }

    #[test]
    fn permanova_on_one_column_is_anova(column in matrices(Just(30), Just(1), -3.0..3.0), groups in partitions(30, 3, 2)) {
        let means = groups.means(column.column(0));
        let within: f64 = column.column(0).zip(groups.codes()).map(|(x, &group)| (x - means[group as usize]).powi(2)).sum();
        let total = summary::sum_of_squares(column.values());
        for kernel in [Kernel::of_points(&column).unwrap(), Kernel::of_distances(DistanceMatrix::euclidean(&column).unwrap())] {
            assert_close(kernel.within(&groups), within, 1e-12);
            let hypothesis = NullHypothesis::free(&groups_of(&groups).into()).unwrap();
            let table = Permanova::new(kernel, &hypothesis).unwrap().observed();
            assert_all_close(&[table.explained + table.residual, table.residual, table.f_ratio()], &[total, within, (total - within) / within * 13.5], 1e-10);
        }
    }

    #[test]
    fn batched_statistics_equal_the_plain_ones(points in matrices(Just(110), Just(3), -3.0..3.0), groups in partitions(110, 3, 2)) {
        let d = DistanceMatrix::euclidean(&points).unwrap();
        // With squared distances, DISCO is PERMANOVA.
        let squared = DistanceMatrix::new(110, d.condensed().iter().map(|d| d * d).collect()).unwrap();
        assert_close(permanova(&d, &groups).unwrap().f_ratio(), disco(&squared, &groups, 1.0).unwrap().f_ratio(), 1e-9);
        assert_close(value(&GroupStatistic::disco(d.clone(), 1.0).unwrap(), &groups), disco(&d, &groups, 1.0).unwrap().f_ratio(), 1e-9);
    }
}

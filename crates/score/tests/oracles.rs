//! Agreement with R's MiRKAT, MiSPU and OMiAT on the throat study.

use ratiomics_core::*;
use ratiomics_distance::{DistanceMatrix, UniFrac};
use ratiomics_permute::*;
use ratiomics_phylo::Tree;
use ratiomics_score::*;
use ratiomics_testkit::*;

const PERMUTATIONS: usize = 4999;

fn tree() -> Tree {
    std::fs::read_to_string(fixture("throat/tree.nwk")).unwrap().parse().unwrap()
}

/// Calls `check` with each setting's oracle, statistics and test result, under the originals' null:
/// residuals are permuted without refitting.
fn for_each_setting(scores: &Scores, name: &str, check: impl Fn(&Value, &[f64], ScoreResult)) {
    let metadata = fixture("throat/metadata.tsv");
    let smoking = Vec::from_iter(
        column(&metadata, "SmokingStatus").iter().map(|status| f64::from(status == "Smoker")),
    );
    let sex = Partition::new(column(&metadata, "Sex"));
    for (key, outcome) in
        [("smoking", smoking), ("packyears", numeric_column(&metadata, "PackYears"))]
    {
        // With one factor, both the linear and the logistic fit are its means.
        for (suffix, strata) in [("", &Partition::whole(60)), ("_adj_sex", &sex)] {
            let mut residuals = outcome.clone();
            model::ModelMatrix::new(strata).residualise(&mut residuals);
            let hypothesis = NullHypothesis::free(
                &Outcome::new(Variable::Continuous(residuals.clone())).unwrap(),
            )
            .unwrap();
            let plan = Plan { permutations: PERMUTATIONS, ..Plan::default() };
            let result = scores.test(&hypothesis, &plan).unwrap();
            check(
                &oracle(name)[format!("{key}{suffix}")],
                scores.values(&Matrix::from_rows([residuals]).unwrap()).row(0),
                result,
            );
        }
    }
}

fn entries(object: &Value) -> Vec<f64> {
    object.as_object().unwrap().values().map(number).collect()
}

#[track_caller]
fn assert_same_digits(found: &[f64], expected: &[f64]) {
    assert_all_close(
        &Vec::from_iter(found.iter().zip(expected).map(|(x, y)| x / y)),
        &vec![1.0; expected.len()],
        1e-7,
    );
}

#[test]
fn mirkat() {
    let (table, mut scores) = (throat().0, Scores::default());
    let unifrac = |kind| DistanceMatrix::unifrac(&table, &tree(), kind);
    for distances in [
        unifrac(UniFrac::Weighted),
        unifrac(UniFrac::Unweighted),
        DistanceMatrix::bray_curtis(table.values()),
    ] {
        scores.add_kernel("", &distances.unwrap(), false).unwrap();
    }
    for_each_setting(&scores, "throat_mirkat", |expected, values, result| {
        assert_same_digits(
            &Vec::from_iter(values.iter().map(|value| value / number(&expected["s2"]))),
            &entries(&expected["Q"]),
        );
        for (column, p) in entries(&expected["p_permutation"]).into_iter().enumerate() {
            assert_same_p(result.null.p_value(column).get(), p, PERMUTATIONS);
        }
        assert_same_p(
            result.p_value.get(),
            number(&expected["p_omnibus_permutation"]),
            PERMUTATIONS / 2,
        );
    });
}

#[test]
fn mispu() {
    for_each_setting(
        &Scores::new(Test::Mispu, &throat().0, Some(&tree())).unwrap(),
        "throat_mispu",
        |expected, values, result| {
            let both = |key| {
                ["unweighted", "weighted"]
                    .map(|design| entries(&expected[design][key])[..8].to_vec())
                    .concat()
            };
            assert_same_digits(values, &both("statistic"));
            both("p").into_iter().enumerate().for_each(|(column, p)| {
                assert_same_p(result.null.p_value(column).get(), p, PERMUTATIONS)
            });
            for (design, columns) in [("unweighted", 0..8), ("weighted", 8..16)] {
                assert_same_p(
                    result.null.select(columns).minimum_p().p_value(0).get(),
                    number(&expected[design]["p"]["aSPU"]),
                    PERMUTATIONS / 2,
                );
            }
            assert_same_p(result.p_value.get(), number(&expected["p_amispu"]), PERMUTATIONS / 2);
        },
    );
}

/// The original's p-values rest on one draw of jitter, and its maximum has a sign, so neither is compared.
#[test]
fn omiat() {
    let (table, tree) = (throat().0, tree());
    let mut scores = Scores::new(Test::Omiat, &table, Some(&tree)).unwrap();
    scores
        .add_kernel("bray on counts", &DistanceMatrix::bray_curtis(table.values()).unwrap(), true)
        .unwrap();
    for_each_setting(&scores, "throat_omiat", |expected, values, _| {
        let powers = entries(&expected["spu_statistic"]);
        assert_same_digits(&values[..4], &powers[..4]);
        assert!(values[4] >= powers[4] * (1.0 - 1e-9));
        assert_same_digits(
            &[5, 10, 7, 8, 9].map(|column| values[column]),
            &entries(&expected["Q"]),
        );
    });
}

//! Every method under every design, as a user runs it.

mod common;

use common::{Folder, THROAT};
use ratiomics_testkit::*;
use serde_json::json;

const METHODS: [&str; 10] = [
    "omnibus",
    "selenergy",
    "forest",
    "permanova",
    "anosim",
    "energy",
    "permdisp",
    "mirkat",
    "mispu",
    "omiat",
];

/// The throat study, with columns that pair its samples and deal them into three groups.
fn designed() -> Folder {
    let folder = Folder::new();
    let row = |(row, line): (usize, &str)| match row {
        0 => format!("{line}\tpair\tthird\n"),
        _ => format!("{line}\tp{}\t{}\n", row / 2, ["a", "b", "c"][row % 3]),
    };
    folder.write(
        "metadata.tsv",
        &String::from_iter(folder.read("metadata.tsv").lines().enumerate().map(row)),
    );
    folder
}

#[test]
fn the_default_is_the_omnibus_test_and_finds_smoking() {
    let found = Folder::new().json(&format!("test {THROAT} --tree tree.nwk --permutations 199"));
    assert_eq!(found["method"], "omnibus");
    assert!(
        number(&found["p_value"]) <= 0.05
            && found["signature"].is_array()
            && found["clades"].is_array()
    );
    let components = found["components"].as_array().unwrap();
    assert_close(
        components.iter().map(|one| number(&one["weight"]) / number(&one["p_value"])).sum(),
        number(&found["statistic"]),
        1e-12,
    );
    assert!(components.iter().all(|one| number(&one["weight"]) >= 0.02), "{components:?}");
}

#[test]
fn every_method_takes_each_design_or_gives_its_reason() {
    let folder = designed();
    for method in METHODS {
        let command = format!(
            "test --method {method} --table table.tsv --metadata metadata.tsv --tree tree.nwk --permutations 19 --min-prevalence 0.3"
        );
        let is_for_groups = ["anosim", "energy", "permdisp"].contains(&method);
        let takes_one_column = ["mispu", "omiat"].contains(&method).then_some("--pairwise");
        let unadjusted = is_for_groups.then_some("cannot adjust for covariates");
        for (design, refusal) in [
            ("SmokingStatus --strata Sex --subject pair", None),
            ("SmokingStatus --covariates Age --strata Sex", unadjusted),
            (
                "SmokingStatus --covariates Age --subject pair",
                unadjusted.or(["selenergy", "forest"].contains(&method).then_some("not linear")),
            ),
            ("PackYears", (is_for_groups || method == "selenergy").then_some("continuous")),
            ("third", takes_one_column),
            ("third --covariates Age", unadjusted.or(takes_one_column)),
            ("third --pairwise --by Sex", None),
        ] {
            match refusal {
                Some(reason) => folder.refuses(&format!("{command} --outcome {design}"), &[reason]),
                None => assert!((0.05..=1.0).contains(&number(
                    &folder.json(&format!("{command} --outcome {design}"))["p_value"]
                ))),
            }
        }
    }
}

#[test]
fn subgroups_are_adjusted_by_holms_rule() {
    let folder = designed();
    let found = folder.json("test --method permanova --table table.tsv --metadata metadata.tsv --outcome third --pairwise --out out");
    let subgroups = found["comparisons"].as_array().unwrap();
    assert_eq!(
        (&found["samples"], &subgroups[2]["pair"], &subgroups[2]["samples"]),
        (&json!(60), &json!(["b", "c"]), &json!(40))
    );
    let least = |key| subgroups.iter().map(|subgroup| number(&subgroup[key])).fold(1.0, f64::min);
    assert_close(least("adjusted_p_value"), (3.0 * least("p_value")).min(1.0), 1e-12);
    assert_eq!(folder.read("out/b_vs_c/null.tsv").lines().count(), 1001);
}

#[test]
fn written_distances_give_the_same_test() {
    let folder = Folder::new();
    folder
        .stdout("distance --table table.tsv --tree tree.nwk --distance weighted-unifrac --out out");
    assert_eq!(folder.read("out/pcoa.tsv").lines().count(), 61);
    let command = "test --method permanova --metadata metadata.tsv --outcome SmokingStatus";
    let computed = folder
        .json(&format!("{command} --table table.tsv --tree tree.nwk --distance weighted-unifrac"));
    let given = folder.json(&format!("{command} --distances out/distances.tsv"));
    assert_eq!(given["p_value"], computed["p_value"]);
    assert_close(number(&given["r_squared"]), number(&computed["r_squared"]), 1e-12);

    folder.write("similar.tsv", &folder.read("out/distances.tsv").replace("\t0\t", "\t1\t"));
    folder.refuses(&format!("{command} --distances similar.tsv"), &["zero diagonal"]);
    folder.refuses(
        &format!("{command} --table table.tsv --distance unifrac"),
        &["needs a tree", "--tree"],
    );
}

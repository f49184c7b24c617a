//! The commands as a user runs them.

mod common;

use common::{Folder, THROAT};
use ratiomics_analysis::omnibus::MethodName;
use ratiomics_analysis::{Context, Dataset, Metadata, Request, TestRequest};
use ratiomics_testkit::*;
use serde_json::json;

const TINY: &str = "id,a,b,c,d,e,f\nw,9,8,7,1,2,1\nx,1,2,1,9,7,8\ny,5,4,6,5,6,4\nz,3,4,4,3,3,5\n";

#[test]
fn inspects_the_throat_study() {
    let found = Folder::new().json(&format!("inspect {THROAT}"));
    assert_eq!((&found["samples"], &found["features"]), (&json!(60), &json!(856)));
    assert_eq!(found["groups"], json!({ "NonSmoker": 32, "Smoker": 28 }));
    assert_eq!(number(&found["total"]), throat().0.depths().iter().sum::<f64>());
}

#[test]
fn gives_the_librarys_result_with_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::new();
    let command = format!("test --method selenergy {THROAT} --permutations 199");
    let found = folder.json(&format!("{command} --threads 1 --out one"));
    let (table, groups) = throat();
    let labels = (0..60).map(|sample| groups.factor().label(sample));
    let metadata = Metadata::new(table.samples()).with_column("SmokingStatus", labels).unwrap();
    let request = TestRequest {
        method: MethodName::SelEnergy,
        permutations: 199,
        ..TestRequest::new("SmokingStatus")
    };
    let expected =
        request.run(&Dataset::new(table, metadata).unwrap(), &Context::default()).unwrap();
    assert!(expected.signature_auc.is_some());
    for (key, value) in json!(expected).as_object().unwrap() {
        assert_eq!(&found[key], value, "{key}");
    }
    assert_eq!(
        (&found["method"], &found["permutations"], &found["seed"]),
        (&json!("selenergy"), &json!(199), &json!(1))
    );
    assert_eq!(
        found["signature"].as_array().unwrap().len() + 1,
        folder.read("one/signature.tsv").lines().count()
    );

    let summary = folder.stdout(&format!("{command} --threads 3 --out three"));
    assert!(
        summary
            .lines()
            .next()
            .unwrap()
            .ends_with(&format!("SmokingStatus (p = {})", found["p_value"]))
    );
    for name in ["result.json", "signature.tsv", "signature_values.tsv", "null.tsv", "dropped.tsv"]
    {
        assert_eq!(folder.read(&format!("one/{name}")), folder.read(&format!("three/{name}")));
    }
}

#[test]
fn the_forest_names_clades_for_any_outcome() {
    let folder = Folder::new();
    let command = "test --method forest --table table.tsv --metadata metadata.tsv --tree tree.nwk --permutations 19 --trees 50";
    let found =
        folder.json(&format!("{command} --outcome SmokingStatus --covariates Sex,Age --out out"));
    assert_eq!(
        found["covariates"],
        json!([{ "name": "Sex", "term": "2 levels" }, { "name": "Age", "term": "cubic" }])
    );
    let tips: usize =
        found["clades"].as_array().unwrap().iter().map(|clade| strings(&clade["tips"]).len()).sum();
    assert_eq!(folder.read("out/clades.tsv").lines().count(), tips + 1);

    let found = folder.json(&format!("{command} --outcome PackYears --predictors both"));
    assert_eq!(
        (&found["outcome_type"], &found["components"][1]["method"]),
        (&json!("continuous"), &json!("presence"))
    );
    assert!(
        number(&found["statistic"]) > 0.0
            && number(&found["clades"][0]["correlation"]).abs() <= 1.0
    );
    assert_eq!(folder.run(&format!("{command} --outcome Sex --arm energy")).status.code(), Some(2));
}

#[test]
fn bad_trees_and_covariates_are_refused() {
    let folder = Folder::new();
    folder.write("t.csv", TINY);
    folder.write("m.csv", "id,g,kg,grams,same,dose\na,x,1,1000,5,1\nb,x,3,3000,5,2\nc,x,4,4000,5,3\nd,y,2,2000,5,7\ne,y,3,3000,5,8\nf,y,9,9000,5,9\n");
    folder.write("open.nwk", "((w,x),\n(y,z);");
    folder.write("short.nwk", "((w,x),y);");
    for (arguments, words) in [
        ("g --tree open.nwk", ["open.nwk", "line 1, character 1"]),
        ("g --tree short.nwk", ["short.nwk", "such as \"z\""]),
        ("same --outcome-type continuous", ["outcome \"same\"", "the same for every sample"]),
        ("g --covariates kg,grams", ["\"grams\" is collinear", "leave it out"]),
        ("g --covariates dose", ["separate", "leave out"]),
    ] {
        folder.refuses(
            &format!("test --method forest --table t.csv --metadata m.csv --outcome {arguments}"),
            &words,
        );
    }
}

#[test]
fn enumerates_small_designs() {
    let folder = Folder::new();
    folder.write("t.csv", TINY);
    folder.write("m.csv", "id,g,pair,cage\na,x,1,1\nb,x,2,1\nc,x,3,2\nd,y,1,3\ne,y,2,4\nf,y,3,4\n");
    for (design, permutations) in
        [("", 20), ("--subject pair", 8), ("--strata pair", 8), ("--subject cage", 6)]
    {
        let found = folder.json(&format!(
            "test --method selenergy --table t.csv --metadata m.csv --outcome g {design}"
        ));
        assert_eq!(
            (&found["exact"], &found["permutations"]),
            (&json!(true), &json!(permutations - 1))
        );
        // The mirror image of the observed data ties with it.
        assert_eq!(number(&found["smallest_possible_p_value"]), 2.0 / f64::from(permutations));
        assert_eq!(found["p_value"], found["smallest_possible_p_value"]);
    }
}

#[test]
fn bad_input_names_its_cause_and_remedy() {
    let folder = Folder::new();
    folder.write("t.csv", TINY);
    folder.write("few.csv", TINY.trim_end().rsplit_once('\n').unwrap().0);
    folder.write(
        "m.csv",
        "id,g,one,lone,dose\na,x,x,x,1\nb,x,x,x,2\nc,x,x,x,3\nd,y,x,x,1\ne,y,x,x,2\nf,y,x,y,3\n",
    );
    for (arguments, words) in [
        ("t.csv --outcome one", ["every sample is in group \"x\"", "at least two groups"]),
        ("t.csv --outcome lone", ["group \"y\" has only one sample", "merge"]),
        ("few.csv --outcome g", ["at least four usable features, but has 3", "--min-prevalence"]),
        ("t.csv --outcome dose", ["continuous", "--outcome-type categorical"]),
        ("t.csv --outcome g --strata g", ["allows no permutation", "--subject"]),
        ("t.csv --outcome g --rarefy 99", ["no sample has 99 reads", "--rarefy"]),
        ("table.tsv --outcome g", ["ESC_1.1_OPL", "must match exactly"]),
        ("absent.csv --outcome g", ["absent.csv", "cannot be read"]),
    ] {
        folder.refuses(
            &format!("test --method selenergy --metadata m.csv --table {arguments}"),
            &words,
        );
    }
    assert_eq!(folder.run("test --table t.csv").status.code(), Some(2));
}

#[test]
fn transforms_as_the_compositions_package_does() {
    let folder = Folder::new();
    std::fs::copy(fixture("oracles/small_table.tsv"), folder.path("small.tsv")).unwrap();
    let last = small().0.features()[9].clone();
    for (name, extra) in
        [("clr", String::new()), ("ilr", String::new()), ("alr", format!("--reference {last}"))]
    {
        let text = folder.stdout(&format!(
            "transform --table small.tsv --zeros pseudo-count --transform {name} {extra}"
        ));
        let found = text
            .lines()
            .skip(1)
            .flat_map(|line| line.split('\t').skip(1))
            .map(|cell| cell.parse().unwrap());
        assert_all_close(
            &Vec::from_iter(found),
            matrix(&oracle("small_logratio")[name]).transposed().values(),
            1e-13,
        );
    }
}

#[test]
fn a_transformed_table_reads_back() {
    let folder = Folder::new();
    let made =
        folder.json("transform --table table.tsv --transform counts --rarefy 1000 --out rarefied");
    let found = folder.json("inspect --table rarefied/table.tsv");
    assert_eq!(number(&found["total"]), 1000.0 * number(&made["samples"]));
    assert_eq!(
        made["dropped_samples"].as_array().unwrap().len() as f64,
        60.0 - number(&found["samples"])
    );
}

#[test]
fn replaces_only_its_own_earlier_results() {
    let folder = Folder::new();
    let original = folder.read("table.tsv");
    folder.refuses("transform --table table.tsv --out .", &["is an input"]);
    folder.write("t.csv", TINY);
    folder.refuses("transform --table t.csv --out .", &["not part of an earlier result"]);
    assert_eq!(folder.read("table.tsv"), original);

    folder.stdout("transform --table t.csv --transform counts --out out");
    folder.write("out/notes.txt", "mine");
    folder.refuses("inspect --table out/table.tsv --out out", &["is an input"]);
    folder.stdout("inspect --table t.csv --out out");
    assert!(!folder.path("out/table.tsv").exists() && folder.read("out/notes.txt") == "mine");
}

#[test]
fn a_job_that_no_machine_could_hold_is_refused_at_once() {
    let folder = Folder::new();
    let rows =
        (0..600_000).map(|feature| format!("f{feature}\t1\t2\t3\t4\t5\t{}\n", 1 + feature % 9));
    folder.write("table.tsv", &format!("id\ta\tb\tc\td\te\tf\n{}", String::from_iter(rows)));
    folder.write("metadata.tsv", "id\tg\na\tx\nb\ty\nc\ty\nd\tx\ne\tx\nf\ty\n");
    for command in [
        "test --metadata metadata.tsv --outcome g --method selenergy",
        "proportionality",
        "transform --transform pairwise",
    ] {
        folder.refuses(
            &format!("{command} --table table.tsv"),
            &["6 samples of 600000 features", "GB of memory", "--min-prevalence"],
        );
    }
}

#[test]
fn only_anndata_has_layers() {
    Folder::new().refuses("inspect --table table.tsv --layer counts", &["table.tsv", "no layers"]);
}

#[test]
fn a_clash_in_the_output_folder_is_found_before_the_analysis() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/null.tsv", "my own notes");
    // The analysis itself would be refused for its depth.
    let arguments = format!("test {THROAT} --rarefy 99999999 --out out");
    folder.refuses(&arguments, &["null.tsv", "not part of an earlier result"]);
    assert_eq!(folder.read("out/null.tsv"), "my own notes");
}

#[test]
fn warnings_name_their_subgroup() {
    let arguments = format!("test {THROAT} --method permanova --by Sex --permutations 9");
    let warnings = String::from_utf8(Folder::new().run(&arguments).stderr).unwrap();
    for level in ["Female", "Male"] {
        assert!(warnings.contains(&format!("in {level}: no p-value below 0.1")), "{warnings}");
    }
}

//! `differential`, `diversity` and `predict`, as a user runs them.

mod common;

use common::*;
use ratiomics_testkit::*;

#[test]
fn differential_writes_its_table_against_the_reference_level() {
    let folder = Folder::new();
    let changes = |flags| {
        folder.stdout(&format!("differential {THROAT} --tree tree.nwk --out out {flags}"));
        numeric_column(&folder.path("out/differential.tsv"), "log2_fold_change")
    };
    let (reversed, plain) = (changes("--reference-level SmokingStatus=Smoker"), changes(""));
    assert_all_close(
        &Vec::from_iter(reversed.iter().map(|change| -change))[..3],
        &plain[..3],
        1e-6,
    );
    let header = "feature\tterm\tlevel\tlog2_fold_change\tlow\thigh\tp_value\tq_value\tprevalence_NonSmoker\tprevalence_Smoker\n";
    assert!(folder.read("out/differential.tsv").starts_with(header));
    assert!(numeric_column(&folder.path("out/differential_clades.tsv"), "q_value")[0] < 0.05);
    let page = folder.read("out/report.html");
    assert!(
        page.matches("<svg").count() == 2
            && page.contains("relative to the majority of the features")
    );
    folder.refuses(
        &format!("differential {THROAT} --reference-level SmokingStatus=never"),
        &["\"never\"", "NonSmoker"],
    );
}

#[test]
fn differential_takes_every_kind_of_design() {
    let folder = Folder::new();
    let command = "differential --table table.tsv --metadata metadata.tsv --permutations 99";
    let terms =
        |design| folder.json(&format!("{command} {design}"))["terms"].as_array().unwrap().len();
    assert_eq!(terms("--formula SmokingStatus*Age+Sex"), 4);
    assert_eq!(terms("--outcome Age --event Sex=Male --strata SmokingStatus"), 1);
    folder.refuses(&format!("{command} --outcome AirwaySite"), &["AirwaySite"]);
}

#[test]
fn diversity_needs_no_metadata() {
    let folder = Folder::new();
    let result = folder.json("diversity --table table.tsv --out out");
    assert_eq!(result["depth"], 766);
    let found = numeric_column(&folder.path("out/diversity.tsv"), "richness");
    assert_all_close(&found, &numbers(&oracle("throat_diversity")["richness_at_766"]), 1e-9);
    let tested = folder.json(&format!("diversity {THROAT} --tree tree.nwk --out out"));
    assert_eq!(tested["indices"][3]["index"], "faith_pd");
}

#[test]
fn predict_reports_what_the_new_cohort_lacks() {
    let folder = Folder::new();
    let command =
        format!("predict {THROAT} --new-table new.tsv --new-metadata metadata.tsv --out out");
    let table = folder.read("table.tsv");
    folder.write("new.tsv", &table);
    let result = folder.json(&command);
    assert!(number(&result["auc"]["estimate"]) > 0.7);
    assert_eq!(folder.read("out/predictions.tsv").lines().count(), 61);

    let used = result["cohorts"][0]["signature"][0][0].as_str().unwrap();
    folder.write("new.tsv", &table.replace(&format!("\n{used}\t"), "\nrenamed\t"));
    assert_eq!(folder.json(&command)["cohorts"][0]["missing_features"][0], used);
    folder.write("new.tsv", &table.trim_end().replace('\n', "\nother_"));
    folder.refuses(&command, &["the new cohort lacks", "same IDs"]);
    folder.refuses(
        &format!("predict {THROAT} --hold-out SmokingStatus"),
        &["fewer than two samples"],
    );
}

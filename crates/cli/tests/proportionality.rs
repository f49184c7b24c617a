//! `ratiomics proportionality` as a user runs it.

mod common;

use common::Folder;
use ratiomics_testkit::*;

const COMMAND: &str = "proportionality --table table.tsv";

#[test]
fn writes_the_matrices_pairs_and_network() {
    let folder = Folder::new();
    let found = folder.json(&format!("{COMMAND} --out out"));
    let (features, group) = (number(&found["features"]) as usize, &found["groups"][0]);
    assert_eq!(number(&found["dropped_features"]) as usize, 856 - features);
    let lines = |name: &str| folder.read(&format!("out/{name}.tsv")).lines().count() - 1;
    assert_eq!(["rho", "phi", "variation"].map(lines), [features; 3]);
    assert_eq!(lines("pairs"), features * (features - 1) / 2);
    assert_eq!(
        lines("network") as f64,
        number(&group["pairs_together"]) + number(&group["pairs_apart"])
    );

    let [one, other, rho] = ["feature_1", "feature_2", "rho"]
        .map(|name| column(&folder.path("out/pairs.tsv"), name).remove(0));
    let row =
        column(&folder.path("out/rho.tsv"), "feature").iter().position(|id| *id == one).unwrap();
    assert_eq!(column(&folder.path("out/rho.tsv"), &other)[row], rho);
}

#[test]
fn groups_share_features_and_reference_and_stay_inside_the_folder() {
    let folder = Folder::new();
    folder.write("metadata.tsv", &folder.read("metadata.tsv").replace("NonSmoker", "../never"));
    let found = folder.json(&format!(
        "{COMMAND} --metadata metadata.tsv --by SmokingStatus --transform alr --out out"
    ));
    let features = |group: &str| column(&folder.path(&format!("out/{group}/rho.tsv")), "feature");
    assert_eq!(features("___never"), features("Smoker"));
    assert!(!features("Smoker").iter().any(|id| found["reference"] == **id));
    let sizes = numeric_column(&folder.path("out/differences.tsv"), "difference");
    assert!(
        sizes.is_sorted_by(|one, other| one.abs() >= other.abs())
            && found["differences"]["tested"] == sizes.len()
    );

    folder.stdout(&format!("{COMMAND} --out out"));
    assert!(!folder.path("out/Smoker").exists() && !folder.path("out/differences.tsv").exists());
}

#[test]
fn refusals_point_to_the_flag() {
    let folder = Folder::new();
    folder.stdout("transform --table table.tsv --transform proportions --out shares");
    folder.refuses(
        "proportionality --table shares/table.tsv",
        &["needs whole read counts", "--estimator empirical"],
    );
    folder.stdout("proportionality --table shares/table.tsv --estimator empirical");
    folder.refuses(
        &format!("{COMMAND} --transform alr --reference 4695"),
        &["\"4695\"", "--min-prevalence"],
    );
    assert_eq!(folder.run(&format!("{COMMAND} --penalty 0.1")).status.code(), Some(2));
}

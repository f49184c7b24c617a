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
    folder.stdout("transform --table table.tsv --transform proportions --out proportions");
    folder.refuses(
        "proportionality --table proportions/table.tsv",
        &["needs whole read counts", "--estimator empirical"],
    );
    folder.stdout("proportionality --table proportions/table.tsv --estimator empirical");
    folder.refuses(
        &format!("{COMMAND} --transform alr --reference 4695"),
        &["\"4695\"", "--min-prevalence"],
    );
    assert_eq!(folder.run(&format!("{COMMAND} --penalty 0.1")).status.code(), Some(2));
}

#[test]
fn subjects_are_permuted_as_wholes() {
    let folder = Folder::new();
    // Every sample twice, which without the subjects passes for twice the evidence.
    let table = folder.read("table.tsv");
    let (header, rows) = table.split_once('\n').unwrap();
    let ids = Vec::from_iter(header.split('\t').skip(1));
    let copies = String::from_iter(ids.iter().map(|id| format!("\t{id}b")));
    let rows = rows.lines().map(|row| format!("{row}\t{}\n", row.split_once('\t').unwrap().1));
    folder.write("twice.tsv", &format!("{header}{copies}\n{}", String::from_iter(rows)));
    let people = ids.iter().map(|id| format!("{id}\tp{id}\n{id}b\tp{id}\n"));
    folder.write("people.tsv", &format!("sample\tperson\n{}", String::from_iter(people)));

    let run = |flags| folder.json(&format!("proportionality --min-prevalence 0.5 --table {flags}"));
    let found = [
        "table.tsv",
        "twice.tsv --metadata people.tsv --subject person",
        "twice.tsv --metadata people.tsv",
    ]
    .map(run);
    assert_eq!(found[1]["subjects"], 60);
    let [once, named, unnamed] = found.map(|found| number(&found["groups"][0]["pairs_together"]));
    assert!((named / once - 1.0).abs() < 0.2 && unnamed > 1.5 * once, "{once} {named} {unnamed}");
}

#[test]
fn warnings_and_refusals_name_their_group() {
    let folder = Folder::new();
    let row = |i: usize| {
        let common = (1..6).map(|j| format!("\t{}", usize::from(i > 0) * (5 + i * i * j % 23)));
        format!("s{i}{}\t{}\n", String::from_iter(common), usize::from(i == 0))
    };
    let rows = String::from_iter((0..16).map(row));
    folder.write("small.tsv", &format!("sample\ta\tb\tc\td\te\trare\n{rows}"));
    let sites = |north: usize| {
        let row = |i| format!("s{i}\t{}\n", if i < north { "north" } else { "south" });
        folder
            .write("sites.tsv", &format!("sample\tsite\n{}", String::from_iter((0..16).map(row))));
        "proportionality --table small.tsv --metadata sites.tsv --by site"
    };
    let warnings = String::from_utf8(folder.run(sites(8)).stderr).unwrap();
    assert!(warnings.contains("is in group \"north\" and holds only rare features"), "{warnings}");
    folder.refuses(sites(13), &["group \"south\"", "five samples"]);
    folder.refuses(sites(1), &["group \"north\"", "five samples"]);
}

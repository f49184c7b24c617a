//! Every case in `fixtures/inputs` gives its expected result, and hostile sizes are refused.

mod common;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use common::Folder;
use flate2::Compression;
use flate2::write::GzEncoder;
use ratiomics_testkit::*;

/// A case that has both a result and a refusal allows either.
fn check(case: &Path) {
    let spec: Value = serde_json::from_slice(&fs::read(case.join("case.json")).unwrap()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_ratiomics"))
        .arg(spec["command"].as_str().unwrap_or("inspect"))
        .args(strings(&spec["args"]))
        .arg("--json")
        .current_dir(case)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let message = format!("{}: {said}", case.display());
    if output.status.success() {
        assert!(spec["expect"].is_object(), "not refused: {message}");
        assert_holds(&serde_json::from_slice(&output.stdout).unwrap(), &spec["expect"], &message);
    } else {
        assert!(output.status.code() == Some(1) && spec["refuse"].is_array(), "{message}");
        let error = said.split_once("error:").unwrap().1;
        assert!(strings(&spec["refuse"]).iter().all(|word| error.contains(word)), "{message}");
    }
}

/// Every key that is `expected` is found, with its value. There must be no further groups.
fn assert_holds(found: &Value, expected: &Value, message: &str) {
    for (key, expected) in expected.as_object().unwrap() {
        let found = &found[key];
        if expected.is_object() && key != "groups" {
            assert_holds(found, expected, message);
        } else if let (Some(found), Some(expected)) = (found.as_f64(), expected.as_f64()) {
            assert!(
                (found - expected).abs() <= 1e-6 * expected.abs(),
                "{key} is {found} in {message}"
            );
        } else {
            assert_eq!(found, expected, "{key} in {message}");
        }
    }
}

fn check_all(folder: &Path) -> usize {
    let cases = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    cases.filter(|case| case.is_dir()).map(|case| check(&case)).count()
}

#[test]
fn every_case_gives_its_result() {
    assert!(check_all(&fixture("inputs")) > 120);
}

#[test]
#[ignore = "needs RATIOMICS_CASES, a folder of further cases"]
fn further_cases_give_their_results() {
    assert!(check_all(Path::new(&std::env::var_os("RATIOMICS_CASES").unwrap())) > 0);
}

#[test]
fn a_rank_adds_up_the_same_from_every_source_of_taxonomy() {
    let folder = Folder::new();
    let lineages = [
        "Firmicutes;Bacilli;Lacto;Strep;Streptococcus",
        "Firmicutes;Bacilli;Lacto;Strep;Streptococcus",
        "Firmicutes;Bacilli;Lacto;Strep;NA",
    ];
    let rows = |format: &dyn Fn(usize, &str) -> String| {
        String::from_iter(
            lineages.iter().enumerate().map(|(row, lineage)| format(row + 1, lineage) + "\n"),
        )
    };
    folder.write(
        "plain.tsv",
        &format!("id\tS1\tS2\n{}", rows(&|row, _| format!("f{row}\t{row}\t1"))),
    );
    folder.write(
        "column.tsv",
        &format!(
            "id\tS1\tS2\tTaxonomy\n{}",
            rows(&|row, lineage| format!("f{row}\t{row}\t1\tBacteria;{lineage}"))
        ),
    );
    folder.write(
        "qiime.tsv",
        &format!(
            "Feature ID\tTaxon\tConfidence\n{}",
            rows(&|row, lineage| format!("f{row}\tBacteria;{lineage}\t0.9"))
        ),
    );
    folder.write("bare.tsv", &rows(&|row, lineage| format!("f{row}\tBacteria;{lineage}")));
    folder.write(
        "swapped.tsv",
        &format!("Taxon\tID\n{}", rows(&|row, lineage| format!("Bacteria;{lineage}\tf{row}"))),
    );
    folder.write(
        "dada2.csv",
        &format!(
            ",Phylum,Class,Order,Family,Genus\n{}",
            rows(&|row, lineage| format!("f{row},{}", lineage.replace(';', ",")))
        ),
    );
    for source in [
        "column.tsv",
        "plain.tsv --taxonomy qiime.tsv",
        "plain.tsv --taxonomy bare.tsv",
        "plain.tsv --taxonomy swapped.tsv",
        "plain.tsv --taxonomy dada2.csv",
    ] {
        let table =
            folder.stdout(&format!("transform --transform counts --rank genus --table {source}"));
        assert_eq!(
            table, "feature\tS1\tS2\nStreptococcus\t3\t2\nunclassified Strep\t3\t1\n",
            "{source}"
        );
    }
    folder.refuses(
        "inspect --table plain.tsv --rank genus",
        &["no feature has a known genus", "--taxonomy"],
    );
    folder.refuses(
        "inspect --table table.tsv --taxonomy qiime.tsv",
        &["no feature of the table", "\"f1\""],
    );
    folder.refuses(
        "inspect --table column.tsv --rank genus --tree tree.nwk",
        &["leave out the rank or the tree"],
    );

    let metaphlan = fixture("inputs/metaphlan4-merged/merged_abundance_table.txt");
    fs::copy(metaphlan, folder.path("metaphlan.txt")).unwrap();
    let [genera, species] = ["--rank genus", ""]
        .map(|rank| folder.json(&format!("inspect --table metaphlan.txt {rank}")));
    assert_eq!(genera["features"], 4);
    assert_close(number(&genera["total"]), number(&species["total"]), 1e-5);
}

fn write_tenx(folder: &Folder, size: usize, matrix: &str) {
    let ids = |letter| String::from_iter((1..=size).map(|number| format!("{letter}{number}\n")));
    folder.write("genes.tsv", &ids('g'));
    folder.write("barcodes.tsv", &ids('c'));
    folder.write(
        "matrix.mtx",
        &format!("%%MatrixMarket matrix coordinate integer general\n{matrix}"),
    );
}

#[test]
fn a_sparse_table_too_large_to_be_dense_is_filtered_first() {
    // Three genes are in every cell, and each of the others in one: 13 GB if dense.
    let (folder, size) = (Folder::new(), 40_000);
    let entries = (1..=size).flat_map(|cell| {
        [1, 2, 3, cell.max(4)]
            .map(|gene| format!("{gene} {cell} {}\n", 1 + (cell * gene + cell / 3) % 7))
    });
    write_tenx(
        &folder,
        size,
        &format!("{size} {size} {}\n{}", 4 * size, String::from_iter(entries)),
    );
    assert_eq!(folder.json("inspect --table .")["features"], size);
    let found = folder.json("proportionality --table matrix.mtx --estimator empirical");
    assert_eq!([&found["features"], &found["dropped_features"]], [3, size - 3]);
    folder.refuses("transform --table .", &["40000 by 40000", "--min-prevalence"]);
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

#[test]
fn declared_sizes_nesting_and_bombs_are_refused() {
    let folder = Folder::new();
    write_tenx(&folder, 2, "4000000000 4000000000 99999999999999\n1 1 1\n");
    folder.refuses("inspect --table .", &["line 2", "4000000000"]);
    write_tenx(&folder, 2, "2 2 99999999999999\n1 1 1\n");
    folder.refuses("inspect --table .", &["holds 1"]);

    let biom = |shape: &str, metadata: &str| {
        let rows =
            format!(r#""rows":[{{"id":"f","metadata":{metadata}}}],"columns":[{{"id":"s"}}]"#);
        folder.write(
            "table.biom",
            &format!(r#"{{{rows},"matrix_type":"sparse","shape":{shape},"data":[[0,0,1]]}}"#),
        );
    };
    biom("[4000000000,4000000000]", "null");
    folder.refuses("inspect --table table.biom", &["4000000000"]);
    biom("[1,1]", &"[".repeat(100_000));
    folder.refuses("inspect --table table.biom", &["recursion limit"]);

    fs::write(folder.path("bomb.gz"), gzip(&vec![b'0'; 1 << 20]).repeat(5000)).unwrap();
    folder.refuses("inspect --table bomb.gz", &["bomb.gz", "400 times its size"]);
    fs::write(
        folder.path("onion.gz"),
        (0..9).fold(b"id\tS1\nf\t1\n".to_vec(), |bytes, _| gzip(&bytes)),
    )
    .unwrap();
    folder.refuses("inspect --table onion.gz", &["packed many times"]);
    fs::write(folder.path("members.gz"), [gzip(b"id\tS1\nf\t1\n"), gzip(b"g\t2\n")].concat())
        .unwrap();
    assert_eq!(folder.json("inspect --table members.gz")["total"], 3.0);
}

#[test]
fn an_endless_row_is_refused() {
    let folder = Folder::new();
    fs::write(folder.path("tabs.gz"), gzip(&vec![b'\t'; 1 << 20]).repeat(1000)).unwrap();
    folder.refuses("inspect --table tabs.gz", &["400 times its size"]);
    folder.write("wide.tsv", &"\t".repeat(ratiomics_io::limits::MOST_COLUMNS));
    folder.refuses("inspect --table wide.tsv", &["line 1", "cells"]);
    folder.refuses("inspect --table table.tsv --metadata wide.tsv", &["wide.tsv", "cells"]);
    folder.refuses("inspect --table table.tsv --tree tabs.gz", &["400 times its size"]);
}

#[test]
fn a_table_is_read_from_standard_input() {
    let piped = |file: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ratiomics"));
        command
            .args(["inspect", "--table", "-", "--json"])
            .stdin(fs::File::open(fixture(file)).unwrap());
        command.output().unwrap()
    };
    let total =
        |file| serde_json::from_slice::<Value>(&piped(file).stdout).unwrap()["total"].clone();
    let folder = Folder::new();
    assert_eq!(total("throat/table.tsv"), folder.json("inspect --table table.tsv")["total"]);
    assert_eq!(total("inputs/biom-slash-h5/table.biom"), 130.0);
    let refusal = piped("inputs/refuse-htseq-no-header/c.tsv").stderr;
    assert!(String::from_utf8_lossy(&refusal).contains("standard input, line 1"));
    assert_eq!(folder.run("inspect --table - --metadata -").status.code(), Some(2));
}

/// A folder with the files of a case.
fn copy_of(case: &str) -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(fixture("inputs").join(case)).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    folder
}

#[test]
fn the_flag_that_a_refusal_names_gives_the_right_result() {
    for (case, flags) in [
        ("labels-genotypes-by-case", "--labels exact"),
        ("subjects-differ-by-case", "--labels exact"),
        ("missing-dot-dash", "--missing -,.,?"),
        ("covariate-labels-mostly-numbers", "--categorical run"),
        (
            "lineage-pr2-nine-ranks",
            "--ranks domain,supergroup,division,subdivision,class,order,family,genus,species",
        ),
        (
            "unmarked-lineage-ids-rank",
            "--ranks domain,kingdom,phylum,class,order,family,genus,species",
        ),
    ] {
        let folder = copy_of(case);
        let spec: Value = serde_json::from_str(&folder.read("case.json")).unwrap();
        let command = spec["command"].as_str().unwrap_or("inspect");
        let found = folder.json(&format!("{command} {} {flags}", strings(&spec["args"]).join(" ")));
        assert_holds(&found, &spec["expect"], case);
    }
}

#[test]
fn numeric_makes_numbered_batches_a_straight_line() {
    let found = copy_of("numeric-batch-covariate").json(
        "test --table table.tsv --metadata metadata.tsv --outcome group --method permanova \
         --distance bray --permutations 9 --rarefy never --covariates batch --numeric batch",
    );
    assert_close(number(&found["statistic"]), 2.54, 0.005);
}

#[test]
fn written_distances_have_an_empty_corner() {
    assert!(Folder::new().stdout("distance --table table.tsv --distance bray").starts_with('\t'));
}

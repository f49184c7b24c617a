//! The report, the safety of users' text and results, and the habits of a command line.

mod common;

use std::fs;
use std::process::{Command, Stdio};

use common::{Folder, THROAT};
use ratiomics_testkit::{number, strings};

#[test]
fn a_test_reports_its_result_figures_and_methods() {
    let folder = Folder::new();
    let result = folder.json(&format!(
        "test {THROAT} --tree tree.nwk --trees 30 --permutations 99 --seed 7 --out out"
    ));
    let page = folder.read("out/report.html");
    let wanted = [
        "<h1>Omnibus test: the community is associated",
        "Null distribution",
        "Ordination",
        "AUC of",
        "What was left out",
        "Zhang et al.",
        "with seed 7",
        "--seed 7 --out out",
    ];
    assert!(
        wanted.iter().all(|text| page.contains(text))
            && !page.contains("src=")
            && !page.contains("href=")
    );
    assert_eq!(page.matches("<svg").count(), 5);
    for figure in ["null", "ordination", "signature_network", "signature_values", "clades"] {
        assert!(folder.read(&format!("out/{figure}.svg")).starts_with("<svg"));
    }
    assert!((0.5..0.9).contains(&number(&result["signature_auc"]["estimate"])));
    folder.stdout(&format!(
        "test {THROAT} --tree tree.nwk --trees 30 --permutations 99 --seed 7 --out out --json"
    ));
    assert!(folder.read("out/report.html") == page);
}

#[test]
fn every_file_that_a_report_names_is_there() {
    let folder = Folder::new();
    let test = format!("test {THROAT} --permutations 19");
    for command in [
        format!("{test} --method mirkat --pairwise"),
        format!("{test} --method forest --trees 9 --predictors both --by Sex"),
        "test --table table.tsv --metadata metadata.tsv --outcome Age --method permanova".into(),
        "proportionality --table table.tsv --metadata metadata.tsv --by Sex --shrinkage lasso"
            .into(),
        format!("distance {THROAT}"),
    ] {
        folder.stdout(&format!("{command} --out out"));
        let (page, result) = (
            folder.read("out/report.html"),
            serde_json::from_str::<ratiomics_testkit::Value>(&folder.read("out/result.json"))
                .unwrap(),
        );
        let named = page.lines().filter_map(|line| {
            line.strip_prefix("<p class=\"files\">Files: ")?.strip_suffix("</p>")
        });
        let (named, files) =
            (Vec::from_iter(named.flat_map(|line| line.split(", "))), strings(&result["files"]));
        assert!(
            named.len() > 1
                && named
                    .iter()
                    .all(|name| files.contains(name) && folder.path("out").join(name).exists()),
            "{command}"
        );
        assert_eq!(page.contains("penalty_path.svg"), command.contains("lasso"));
    }
}

#[test]
fn users_text_stays_text_and_reads_back() {
    let folder = Folder::new();
    folder.stdout("simulate --scenario sparse-shift --features 6 --effect 4 --out s");
    let table = folder
        .read("s/table.tsv")
        .replace("\nf1", "\n=HYPERLINK(1)<script>\u{1b}")
        .replace("\nf2", "\n\"@a\"\"\tb\"");
    folder.write("t.tsv", &table);
    folder.write("m.tsv", &folder.read("s/metadata.tsv").replace("\tA", "\t+<script>"));
    let summary = folder.stdout(
        "test --table t.tsv --metadata m.tsv --outcome outcome --method selenergy --out out",
    );
    assert!(summary.contains("<script>") && !summary.contains('\u{1b}'));
    for name in ["report.html", "signature_network.svg", "ordination.svg"] {
        assert!(!folder.read(&format!("out/{name}")).contains("<script"), "{name}");
    }
    let ratios = folder.read("out/signature.tsv");
    assert!(
        ratios.contains("'=HYPERLINK")
            && ratios
                .split(['\t', '\n'])
                .all(|cell| !cell.trim_start_matches('"').starts_with(['=', '+', '@']))
    );

    let once = folder.stdout("transform --table t.tsv --transform counts");
    folder.write("once.tsv", &once);
    assert!(
        once.contains("\"'@a\"\"\tb\"")
            && folder.stdout("transform --table once.tsv --transform counts") == once
    );
}

#[test]
fn a_run_that_was_killed_while_it_moved_files_is_undone() {
    let folder = Folder::new();
    let rename = |from: &str, to: &str| fs::rename(folder.path(from), folder.path(to)).unwrap();
    folder.stdout("transform --table table.tsv --out out");
    let earlier = folder.read("out/dropped.tsv");
    folder.stdout("distance --table table.tsv --out new");

    // The earlier result is set aside, and two of the new files are in place.
    fs::create_dir(folder.path("staging")).unwrap();
    rename("out", "staging/old");
    rename("new", "staging/new");
    folder.write("staging/old.whole", "");
    fs::create_dir(folder.path("out")).unwrap();
    ["distances.tsv", "dropped.tsv"]
        .iter()
        .for_each(|name| rename(&format!("staging/new/{name}"), &format!("out/{name}")));
    rename("staging", "out/.ratiomics-staging");

    folder.refuses("transform --table table.tsv --rarefy 99999999 --out out", &["--rarefy"]);
    assert!(
        folder.read("out/result.json").contains("\"transform\"")
            && folder.read("out/dropped.tsv") == earlier
    );
    let mut left = Vec::from_iter(
        fs::read_dir(folder.path("out")).unwrap().map(|entry| entry.unwrap().file_name()),
    );
    left.sort();
    assert_eq!(left, ["dropped.tsv", "report.html", "result.json", "table.tsv"]);
}

#[test]
fn helps_completes_and_suggests() {
    let folder = Folder::new();
    let (page, script) = (folder.stdout("man"), folder.stdout("completions bash"));
    for command in ["inspect", "test", "proportionality", "distance", "transform", "simulate"] {
        assert!(
            folder
                .stdout(&format!("{command} --help"))
                .contains(&format!("  ratiomics {command} "))
        );
        assert!(
            page.contains(&format!("RATIOMICS {}", command.to_uppercase()))
                && script.contains(command)
        );
    }
    folder.refuses(
        "inspect --table table.tsv --metadata metadata.tsv --outcome smokingstat",
        &["did you mean \"SmokingStatus\"?"],
    );
}

#[test]
fn is_quiet_on_a_closed_pipe_and_plain_without_a_terminal() {
    for arguments in ["man", "completions zsh", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(env!("CARGO_BIN_EXE_ratiomics"))
            .args(arguments.split(' '))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}");
    }
    assert_eq!(Folder::new().run(&format!("test {THROAT} --method permanova")).stderr, b"");
}

#[test]
fn the_auc_does_not_credit_the_signature_with_a_batch_effect() {
    let folder = Folder::new();
    // The batch decides nine outcomes in ten, and is all that shows in the counts.
    let ids = Vec::from_iter((0..200).map(|sample| format!("s{sample}")));
    let rows = ids.iter().enumerate().map(|(i, id)| {
        format!("{id}\tb{}\tg{}\n", i / 100, (i / 100 + usize::from(i % 10 == 0)) % 2)
    });
    folder.write("metadata.tsv", &format!("sample\tbatch\tgroup\n{}", String::from_iter(rows)));
    let row = |j: usize| {
        let count = |i: usize| {
            format!(
                "\t{}",
                (50 + (i * i * (j + 3) + 7 * i) % 47) * if i < 100 && j == 0 { 9 } else { 1 }
            )
        };
        format!("f{j}{}\n", String::from_iter((0..200).map(count)))
    };
    folder.write(
        "table.tsv",
        &format!("feature\t{}\n{}", ids.join("\t"), String::from_iter((0..8).map(row))),
    );
    let auc = |flags: &str| {
        let test = "test --table table.tsv --metadata metadata.tsv --outcome group --method selenergy --rarefy never";
        number(
            &folder.json(&format!("{test} --permutations 19 --out out {flags}"))["signature_auc"]["estimate"],
        )
    };
    assert!(auc("") > 0.8 && auc("--strata batch") < 0.62 && auc("--covariates batch") < 0.62);
}

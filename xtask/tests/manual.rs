//! The manual's `cargo xtask` commands run, at a small size.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ratiomics_testkit::manual::{examples, pages};

const XTASK: &str = env!("CARGO_BIN_EXE_xtask");

#[track_caller]
fn run(arguments: &str, folder: &Path) -> String {
    let mut command = Command::new(XTASK);
    let output = command.args(arguments.split_whitespace()).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The `ratiomics` command, which testing the whole workspace has built already.
fn command_line() -> PathBuf {
    let name = format!("ratiomics{}", std::env::consts::EXE_SUFFIX);
    let program = Path::new(XTASK).with_file_name(name);
    if !program.exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--package", "ratiomics"]);
        cargo.args((!cfg!(debug_assertions)).then_some("--release"));
        assert!(cargo.status().unwrap().success());
    }
    program
}

/// Invented cells in `DIR/mesc`, all of the stage G1.
fn write_cells(folder: &Path) {
    run("bench input tall 60 80 DIR/mesc", folder);
    let metadata = folder.join("DIR/mesc/metadata.tsv");
    let text = fs::read_to_string(&metadata).unwrap();
    let text = text.replace("outcome", "stage").replace("\tg0\t", "\tG1\t");
    fs::write(metadata, text.replace("\tg1\t", "\tG1\t")).unwrap();
}

#[test]
fn every_command_runs() {
    let folder = tempfile::tempdir().unwrap();
    write_cells(folder.path());
    let all =
        Vec::from_iter(pages().iter().flat_map(|(_, page)| examples(page, &["cargo xtask "])));
    assert!(all.len() >= 8);
    for example in all {
        let words = Vec::from_iter(example.arguments.split_whitespace());
        let smaller = match words[..] {
            ["calibrate" | "power", ..] => "--replicates 1 --permutations 19",
            ["proportion", ..] => "--replicates 1 --features 24 --samples 40",
            // Only their flags are checked here. The test below runs the grid, and `reproduce.rs` the studies.
            _ => "--help",
        };
        let printed = run(&format!("{} {smaller}", example.arguments), folder.path());
        assert!(printed.lines().count() > 1, "{}: {printed}", example.arguments);
    }
}

#[test]
fn the_benchmark_runs_every_job_both_ways() {
    let mut command = Command::new(XTASK);
    command.args("bench --shapes ties --sizes small --permutations 19 --alone".split(' '));
    let output = command.arg("--command").arg(command_line()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let table = String::from_utf8(output.stdout).unwrap();
    assert_eq!(table.lines().count(), 1 + 24);
    for row in table.lines().skip(1) {
        // The seconds and megabytes of the library and of the command.
        assert!(row.split('\t').skip(4).take(4).all(|cell| cell.parse::<f64>().is_ok()), "{row}");
    }
}

//! The smoke profile, and runs that are killed, resumed or split into shards.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::tempdir;

/// Between them, these use every kind of experiment, and none times anything.
const STUDIES: &str = "synthetic rf-real bias";

fn command(out: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.arg("reproduce").args(arguments.split_whitespace()).arg("--out").arg(out);
    if !arguments.contains("--profile") {
        command.args(["--profile", "smoke"]);
    }
    command
}

#[track_caller]
fn run(out: &Path, arguments: &str) -> String {
    let output = command(out, arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn refuses(out: &Path, arguments: &str, words: &str) {
    let output = command(out, arguments).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains(words), "{message}");
}

fn results(out: &Path) -> Vec<Vec<u8>> {
    let files =
        STUDIES.split(' ').flat_map(|study| ["tsv", "svg"].map(|end| format!("{study}.{end}")));
    files.map(|name| fs::read(out.join(name)).unwrap()).collect()
}

fn checkpoint(out: &Path, name: &str) -> PathBuf {
    out.join(format!("checkpoints/{name}.jsonl"))
}

#[test]
fn smoke_runs_every_listed_study_without_data() {
    let (out, list) = (
        tempdir().unwrap(),
        Command::new(env!("CARGO_BIN_EXE_xtask")).args(["reproduce", "--list"]).output(),
    );
    let (said, list) = (run(out.path(), "all"), String::from_utf8(list.unwrap().stdout).unwrap());
    assert_eq!(list.lines().count(), 20);
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        let [table, figure] = ["tsv", "svg"]
            .map(|end| fs::read_to_string(out.path().join(format!("{name}.{end}"))).unwrap());
        let is_absent = ["case-studies", "stem-cells", "genera"].contains(&name);
        let has_stand_in = !is_absent
            && !["selection", "synthetic", "rf-real", "bias", "rho-scaling"].contains(&name);
        assert_eq!(table.lines().skip(1).all(|row| row.contains("not run")), is_absent, "{name}");
        assert_eq!(
            [table.contains("stand-in"), figure.contains("stand-in")],
            [has_stand_in; 2],
            "{name}"
        );
        assert!(
            table.lines().count() > 1 && figure.contains("</svg>") && !figure.contains("NaN"),
            "{name}"
        );
    }
    assert!(
        said.contains("not run: the soil study")
            && said.contains("stand-in: a model of the throat study")
    );
}

#[test]
fn a_killed_run_and_merged_shards_give_the_bytes_of_a_whole_run() {
    let [whole, killed, split] = [(); 3].map(|()| tempdir().unwrap());
    run(whole.path(), STUDIES);

    let mut child = command(killed.path(), STUDIES).stdout(Stdio::null()).spawn().unwrap();
    let path = checkpoint(killed.path(), "1-of-1");
    while fs::read_to_string(&path).map_or(0, |text| text.lines().count()) < 5
        && child.try_wait().unwrap().is_none()
    {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let saved = fs::read(&path).unwrap();
    fs::write(&path, &saved[..saved.len() - 7]).unwrap();
    assert!(
        command(killed.path(), STUDIES)
            .env("RAYON_NUM_THREADS", "3")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(results(killed.path()) == results(whole.path()));
    let lines = |out: &Path| fs::read_to_string(checkpoint(out, "1-of-1")).unwrap().lines().count();
    assert_eq!(lines(killed.path()), lines(whole.path()), "nothing runs twice");

    let (out, merge) = (split.path(), format!("{STUDIES} --merge"));
    refuses(out, &merge, "no shards");
    run(out, &format!("{STUDIES} --shard 1/3"));
    run(out, &format!("{STUDIES} --shard 3/3"));
    refuses(out, &merge, "missing shards: 2/3");
    run(out, "bias --shard 2/3");
    refuses(out, &merge, "shard 2/3 lacks");
    run(out, &format!("{STUDIES} --shard 2/3"));
    run(out, &merge);
    assert!(results(out) == results(whole.path()));
    run(out, "bias --shard 1/2");
    refuses(out, &merge, "differ in the number of shards");
}

#[test]
fn a_checkpoint_of_other_settings_or_data_is_refused_and_kept() {
    let (out, data) = (tempdir().unwrap(), tempdir().unwrap());
    run(out.path(), "bias");
    let (path, with_data) =
        (checkpoint(out.path(), "1-of-1"), format!("bias --data {}", data.path().display()));
    let saved = fs::read_to_string(&path).unwrap();
    refuses(out.path(), "bias --seed 2", "--seed 1");
    refuses(out.path(), "bias --profile paper --merge", "--profile smoke");
    refuses(out.path(), &with_data, "none of the data sets");
    fs::create_dir(data.path().join("soil"))
        .and_then(|()| fs::write(data.path().join("soil/table.tsv"), ""))
        .unwrap();
    refuses(out.path(), &with_data, "soil/table.tsv");
    assert_eq!(fs::read_to_string(&path).unwrap(), saved);

    fs::write(&path, saved.replacen("[\"bias\"", "\"bias\"", 1)).unwrap();
    refuses(out.path(), "bias", "line 2 is damaged");
}

/// A saved result that no run would give shows that it was read.
#[test]
fn format_version_1_opens() {
    let out = tempdir().unwrap();
    let header = r#"{"format_version":1,"ratiomics":"0.1.0","shard":{"index":1,"count":1},"profile":"smoke","seed":1,"data":{}}"#;
    let line = r#"["rho-scaling/100 x 50/model",0,{"megabytes":1234.0,"seconds":5678.0}]"#;
    fs::create_dir(out.path().join("checkpoints")).unwrap();
    fs::write(checkpoint(out.path(), "1-of-1"), format!("{header}\n{line}\n")).unwrap();
    run(out.path(), "rho-scaling");
    assert!(
        fs::read_to_string(out.path().join("rho-scaling.tsv"))
            .unwrap()
            .contains("model\tseconds\t5678\t")
    );
}

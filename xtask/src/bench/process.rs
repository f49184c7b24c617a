//! Runs other programs, and measures them whole.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use wait4::Wait4;

/// A process that succeeded.
pub struct Measured {
    pub seconds: f64,
    pub megabytes: f64,
    pub output: String,
}

/// The error of a process that fails is the first line of its complaint.
pub fn measure(command: &mut Command) -> Result<Measured> {
    let mut files = [tempfile::tempfile()?, tempfile::tempfile()?];
    command.stdin(Stdio::null()).stdout(files[0].try_clone()?).stderr(files[1].try_clone()?);
    let start = Instant::now();
    let program = command.get_program().display().to_string();
    let usage = command.spawn().with_context(|| format!("cannot start {program}"))?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();

    let [mut output, mut complaint] = [String::new(), String::new()];
    for (file, text) in files.iter_mut().zip([&mut output, &mut complaint]) {
        file.rewind()?;
        file.read_to_string(text)?;
    }
    if !usage.status.success() {
        let line = complaint.lines().find(|line| line.to_lowercase().contains("error"));
        bail!("{}", line.map_or(format!("{program} ended with {}", usage.status), String::from));
    }
    Ok(Measured { seconds, megabytes: usage.rusage.maxrss as f64 / 1e6, output })
}

/// `cargo xtask bench`, without the cargo.
pub fn own_task(name: &str) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["bench", name]);
    Ok(command)
}

/// Builds the `ratiomics` command, and returns its path.
pub fn build_command_line() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(crate::data::root()).args([
        "build",
        "--release",
        "--message-format=json-render-diagnostics",
    ]);
    let built = cargo.stderr(Stdio::inherit()).output()?;
    ensure!(built.status.success(), "the command line does not build");
    let executable = |line: &str| {
        Some(PathBuf::from(
            serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?,
        ))
    };
    String::from_utf8(built.stdout)?.lines().find_map(executable).context("cargo built no program")
}

/// One line of what a script in `benches/peers` prints.
pub struct PeerTime {
    pub work: String,
    pub peer: String,
    pub seconds: f64,
}

/// Runs the scripts of this name on one core. One that cannot run, as where R or a package is not
/// installed, is reported and passed over.
pub fn peer_times(name: &str, arguments: &[&str], data: Option<&Path>) -> Vec<PeerTime> {
    let mut times = Vec::new();
    for (program, extension) in [("Rscript", "R"), ("python3", "py")] {
        let script = crate::data::root().join(format!("benches/peers/{name}.{extension}"));
        if !script.exists() {
            continue;
        }
        let mut command = Command::new(program);
        command.arg(script).args(arguments).current_dir(crate::data::root());
        command.envs(
            ["OMP", "OPENBLAS", "NUMBA"].map(|library| (format!("{library}_NUM_THREADS"), "1")),
        );
        match measure(command.envs(data.map(|data| ("RATIOMICS_DATA", data)))) {
            Ok(run) => times.extend(run.output.lines().filter_map(|line| {
                let [work, peer, seconds] = Vec::from_iter(line.split('\t'))[..] else {
                    return None;
                };
                Some(PeerTime {
                    work: work.into(),
                    peer: peer.into(),
                    seconds: seconds.parse().ok()?,
                })
            })),
            Err(error) => eprintln!("no peers from {name}.{extension}: {error:#}"),
        }
    }
    times
}

//! Checks that what would be published works outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// What no library may bring with it, and the one library that is its home.
const HEAVY: [(&str, &str); 4] =
    [("ratiomics", ""), ("clap", ""), ("rust-hdf5", ""), ("kuva", "ratiomics-report")];

struct Check {
    root: PathBuf,
    scratch: tempfile::TempDir,
    /// The name of each package, and where its archive was unpacked.
    packages: Vec<(String, PathBuf)>,
}

pub fn run() -> Result<()> {
    let root = crate::data::root().canonicalize()?;
    let mut check = Check { root, scratch: tempfile::tempdir()?, packages: Vec::new() };
    check.package()?;
    for (name, folder) in check.packages.iter().filter(|(name, _)| name != "ratiomics") {
        check.library(name, folder).with_context(|| format!("{name} by itself"))?;
        say!("{name} runs its README's example by itself")?;
    }
    let (_, command) =
        check.packages.iter().find(|(name, _)| name == "ratiomics").context("no command line")?;
    check.install("packages", check.patched().args(["install", "--path"]).arg(command))?;
    check.install(
        "git",
        check
            .cargo()
            .args(["install", "--locked", "ratiomics", "--git"])
            .arg(format!("file://{}", check.root.display())),
    )
}

fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

impl Check {
    /// Runs outside the checkout. Only compiled dependencies are kept between the steps.
    fn cargo(&self) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command
            .current_dir(self.scratch.path())
            .env("CARGO_TARGET_DIR", self.root.join("target/package-check"));
        command
            .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .arg("--quiet");
        command
    }

    /// Takes the unpacked archives in place of a registry's.
    fn patched(&self) -> Command {
        let mut command = self.cargo();
        command.arg("--config").arg(self.scratch.path().join("patches.toml"));
        command
    }

    fn package(&mut self) -> Result<()> {
        output(
            self.cargo().args(["package", "--workspace", "--allow-dirty"]).current_dir(&self.root),
        )?;
        let metadata = output(
            self.cargo()
                .args(["metadata", "--no-deps", "--format-version=1"])
                .current_dir(&self.root),
        )?;
        let (metadata, mut patches) =
            (serde_json::from_str::<Value>(&metadata)?, String::from("[patch.crates-io]\n"));
        for package in metadata["packages"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|package| package["publish"].is_null())
        {
            let name = package["name"].as_str().context("a package has no name")?;
            let stem = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
            let archive = self.root.join(format!("target/package-check/package/{stem}.crate"));
            output(Command::new("tar").arg("-xzmf").arg(archive).current_dir(self.scratch.path()))?;
            let folder = self.scratch.path().join(stem);
            ensure!(
                ["README.md", "LICENSE-MIT", "LICENSE-APACHE"]
                    .iter()
                    .all(|file| folder.join(file).exists()),
                "{name} lacks its README or a licence"
            );
            patches += &format!("{name}.path = {folder:?}\n");
            self.packages.push((name.into(), folder));
        }
        Ok(fs::write(self.scratch.path().join("patches.toml"), patches)?)
    }

    /// Builds and runs the example in its README, in a project that depends on nothing else.
    fn library(&self, name: &str, folder: &Path) -> Result<()> {
        let readme = fs::read_to_string(folder.join("README.md"))?;
        let example = readme
            .split("```rust\n")
            .nth(1)
            .and_then(|rest| rest.split("```").next())
            .context("its README has no example")?;
        let lines =
            Vec::from_iter(example.lines().map(|line| line.strip_prefix("# ").unwrap_or(line)));
        let ending = if example.contains("# Ok") { "" } else { "Ok::<(), ()>(())" };
        let project = self.scratch.path().join("project");
        fs::create_dir_all(project.join("src"))?;
        fs::write(
            project.join("src/main.rs"),
            format!("fn main() {{\n(|| {{\n{}\n{ending}}})().unwrap();\n}}\n", lines.join("\n")),
        )?;

        let dependency = format!("{name} = \"{}\"", env!("CARGO_PKG_VERSION"));
        fs::write(
            project.join("Cargo.toml"),
            format!(
                "[package]\nname = \"project\"\nedition = \"2024\"\n[dependencies]\n{dependency}\n"
            ),
        )?;
        // The checkout's versions, so that each dependency is compiled once.
        fs::copy(self.root.join("Cargo.lock"), project.join("Cargo.lock"))?;
        output(self.patched().arg("run").current_dir(&project))?;
        let tree = output(
            self.patched().args(["tree", "--prefix=none", "--edges=normal"]).current_dir(&project),
        )?;
        for (heavy, home) in HEAVY {
            ensure!(
                name == home || !tree.lines().any(|line| line.starts_with(&format!("{heavy} "))),
                "it pulls in {heavy}"
            );
        }
        Ok(())
    }

    fn install(&self, source: &str, install: &mut Command) -> Result<()> {
        let folder = self.scratch.path().join(source);
        output(install.arg("--debug").arg("--root").arg(&folder))?;
        let ratiomics = |arguments: &str| {
            output(
                Command::new(folder.join("bin/ratiomics"))
                    .args(arguments.split(' '))
                    .current_dir(&folder),
            )
        };
        ratiomics("simulate --features 30 --effect 6 --out study")?;
        let study = "--table study/table.tsv --metadata study/metadata.tsv --tree study/tree.nwk --outcome outcome";
        let result: Value = serde_json::from_str(&ratiomics(&format!(
            "test {study} --trees 20 --permutations 99 --json --out results"
        ))?)?;
        ensure!(
            result["p_value"].as_f64().is_some_and(|p| p <= 0.05),
            "installed from {source}, it misses a strong signal"
        );
        say!("installed from {source}, it simulates and tests")?;
        Ok(())
    }
}

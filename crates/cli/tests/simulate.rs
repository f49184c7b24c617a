//! Every scenario is written in a form that the other commands read.

mod common;

use common::Folder;

const STUDY: &str =
    "--table s/table.tsv --metadata s/metadata.tsv --outcome outcome --permutations 99";

fn p_value(folder: &Folder, flags: &str) -> f64 {
    folder.json(&format!("test {STUDY} {flags}"))["p_value"].as_f64().unwrap()
}

#[test]
fn a_strong_signal_is_found_in_every_scenario_with_an_outcome() {
    let folder = Folder::new();
    for (scenario, method) in [
        ("dirichlet", "permdisp"),
        ("sparse-counts", "selenergy"),
        ("broad-shift", "permanova"),
        ("sparse-shift --effect 2 --samples 20,60", "selenergy"),
        ("spread", "energy"),
        ("mean-shift --features 40 --effect 3 --share 0.5", "permanova"),
        ("covariance-shift --table table.tsv --noise 12", "permdisp"),
        ("linear --effect 6 --features 40 --outliers 1 --lineage 2", "forest --tree s/tree.nwk"),
        (
            "logarithmic --effect 9 --continuous --covariate confounded",
            "mirkat --tree s/tree.nwk --covariates z",
        ),
        (
            "interaction --effect 9 --continuous --samples 100 --features 30",
            "forest --tree s/tree.nwk",
        ),
    ] {
        folder.stdout(&format!("simulate --scenario {scenario} --out s"));
        assert!(folder.read("s/truth.tsv").lines().count() > 1, "{scenario}");
        assert!(p_value(&folder, &format!("--method {method}")) <= 0.05, "{scenario}");
    }
}

#[test]
fn a_null_has_no_truth_and_a_seed_fixes_the_draw() {
    let folder = Folder::new();
    let table = |seed: u32| {
        folder.stdout(&format!(
            "simulate --null --table table.tsv --tree tree.nwk --seed {seed} --out s"
        ));
        folder.read("s/table.tsv")
    };
    assert!(table(1) == table(1) && table(1) != table(2));
    assert_eq!(folder.read("s/truth.tsv"), "feature\n");
}

#[test]
fn proportionality_recovers_the_true_rho() {
    let folder = Folder::new();
    let numbers = |name: &str| {
        Vec::from_iter(
            folder.read(name).split_whitespace().filter_map(|cell| cell.parse::<f64>().ok()),
        )
    };
    folder.stdout(
        "simulate --scenario sparse-clr --features 10 --samples 3000 --depth 100000 --out s",
    );
    folder.stdout("proportionality --table s/table.tsv --out p");
    ratiomics_testkit::assert_all_close(&numbers("p/rho.tsv"), &numbers("s/truth.tsv"), 0.07);
    folder.stdout("simulate --scenario sparse-alr --features 10 --sparsity 1 --out s");
    assert_eq!(numbers("s/truth.tsv").iter().filter(|rho| rho.abs() < 1e-9).count(), 9 * 8);
}

#[test]
fn refuses_flags_that_would_be_ignored_and_spares_its_template() {
    let folder = Folder::new();
    for flags in
        ["--scenario dirichlet --effect 2", "--samples 20,30", "--table table.tsv --features 9"]
    {
        assert_eq!(
            folder.run(&format!("simulate {flags} --out s")).status.code(),
            Some(2),
            "{flags}"
        );
    }
    folder.refuses("simulate --table table.tsv --out s", &["--tree"]);
    folder.refuses("simulate --table table.tsv --tree tree.nwk --out .", &["is an input"]);
}

#[test]
fn refuses_a_scenario_that_does_not_fit_in_memory() {
    let folder = Folder::new();
    for flags in ["spread", "sparse-clr", "dirichlet --samples 100000", "linear --samples 100000"] {
        let command = format!("simulate --features 100000 --out s --scenario {flags}");
        folder.refuses(&command, &["GB of memory", "hint: lower --"]);
    }
}

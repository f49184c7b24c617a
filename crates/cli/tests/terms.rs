//! Formulas, interactions, survival and the test of centres, from files to the result.

mod common;

use common::*;
use ratiomics_testkit::*;

const FILES: &str = "test --table table.tsv --metadata metadata.tsv";

/// The throat study, with its ages in three bands in a second file.
fn throat_with_more() -> Folder {
    let folder = Folder::new();
    let path = folder.path("metadata.tsv");
    let band = |age| ["young", "middle", "old"][usize::from(age > 28.0) + usize::from(age > 40.0)];
    let rows = column(&path, "sample").into_iter().zip(numeric_column(&path, "Age"));
    folder.write(
        "more.csv",
        &rows.fold("id,Band\n".into(), |text: String, (id, age)| {
            format!("{text}{id},{}\n", band(age))
        }),
    );
    folder
}

fn term<'a>(result: &'a Value, name: &str) -> &'a Value {
    result["terms"].as_array().unwrap().iter().find(|term| term["term"] == name).unwrap()
}

#[test]
fn terms_match_vegans_marginal_ones() {
    let folder = throat_with_more();
    for (formula, terms) in oracle("terms")["adonis2"].as_object().unwrap() {
        let flags = "--metadata more.csv --method permanova --distance bray --rarefy never --permutations 9";
        let result =
            folder.json(&format!("{FILES} {flags} --formula {}", formula.replace(' ', "")));
        for (name, expected) in terms.as_object().unwrap() {
            let found =
                ["df", "r_squared", "statistic"].map(|key| number(&term(&result, name)[key]));
            assert_all_close(&found, &numbers(expected), 1e-9);
        }
    }
}

#[test]
fn neither_the_order_of_terms_nor_the_way_of_asking_changes_a_result() {
    let folder = throat_with_more();
    let run = |design| {
        folder.json(&format!(
            "{FILES} --metadata more.csv --trees 20 --permutations 19 --min-prevalence 0.6 {design}"
        ))
    };
    let (one, other) = (run("--formula Band+Sex+PackYears"), run("--formula PackYears+Sex+Band"));
    for name in ["Band", "Sex", "PackYears"] {
        assert_eq!(term(&one, name), term(&other, name));
    }
    let alone = run("--outcome Band --covariates PackYears,Sex");
    assert_eq!(alone["components"], term(&one, "Band")["components"]);
    assert!(!alone["signature"].as_array().unwrap().is_empty());
}

#[test]
fn what_cannot_be_tested_is_refused_with_a_remedy() {
    let folder = throat_with_more();
    let files = format!("{FILES} --metadata more.csv --permutations 9");
    folder.refuses(&format!("{files} --formula Sex+AirwaySite"), &["\"AirwaySite\" is aliased"]);
    let result =
        folder.json(&format!("{files} --formula Sex*SmokingStatus --method forest --trees 10"));
    assert!(
        term(&result, "Sex:SmokingStatus")["not_tested"]
            .as_str()
            .unwrap()
            .contains("use the omnibus test")
    );
    for flags in [
        "--formula Sex+",
        "--formula Sex --outcome Age",
        "--formula Sex --pairwise",
        "--outcome Sex --where Age",
    ] {
        assert_eq!(folder.run(&format!("{files} {flags}")).status.code(), Some(2), "{flags}");
    }
}

#[test]
fn a_survival_time_is_found_unless_the_strata_explain_it() {
    let folder = trial();
    let command = format!("{FILES} --outcome days --permutations 99 --event status");
    folder.refuses(&command, &["marks an event", "--event status=2"]);
    folder.refuses(&format!("{command}=2 --method selenergy"), &["survival time", "MiRKAT"]);
    for (method, events) in [
        ("omnibus --trees 20 --subject patient", 24),
        ("forest --where visit=post", 12),
        ("mirkat --subject patient", 24),
    ] {
        let [alone, within] = ["", "--strata arm"]
            .map(|flags| folder.json(&format!("{command}=2 --method {method} {flags}")));
        assert_eq!(alone["events"], events);
        assert!(
            number(&alone["p_value"]) <= 0.05 && number(&within["p_value"]) > 0.05,
            "{method}: {}, {}",
            alone["p_value"],
            within["p_value"]
        );
    }
}

/// Twenty subjects before and after. f0 is higher in the treated arm throughout, f1 rises in both
/// arms, and f2 rises under treatment alone. The treated live longer.
fn trial() -> Folder {
    let (folder, mut state) = (Folder::new(), 1_u64);
    let mut noise = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 40) as f64 / f64::from(1 << 24)
    };
    let mut table =
        format!("id,{}\n", Vec::from_iter((0..12).map(|feature| format!("f{feature}"))).join(","));
    let mut metadata = String::from("id,patient,arm,visit,days,status\n");
    for subject in 0..20 {
        let (own, is_treated) = ([(); 12].map(|()| 4.0 + 2.0 * noise()), subject % 2 == 1);
        let (days, status) = (
            10 + subject + 100 * usize::from(is_treated),
            1 + usize::from(!is_treated || subject < 4),
        );
        for (is_after, visit) in [(false, "pre"), (true, "post")] {
            let effects = [is_treated, is_after, is_treated && is_after];
            let count = |feature: usize| {
                (own[feature] + noise() + 2.0 * f64::from(effects.get(feature) == Some(&true)))
                    .exp()
                    .round()
                    .to_string()
            };
            table +=
                &format!("s{subject}{visit},{}\n", Vec::from_iter((0..12).map(count)).join(","));
            metadata += &format!(
                "s{subject}{visit},p{subject},{},{visit},{days},{status}\n",
                ["placebo", "drug"][usize::from(is_treated)]
            );
        }
    }
    folder.write("table.tsv", &table);
    folder.write("metadata.tsv", &metadata);
    folder
}

#[test]
fn a_trial_names_what_responds_to_the_treatment() {
    let folder = trial();
    let command = format!("{FILES} --formula arm*visit --subject patient --permutations 99");
    let interaction =
        |flags| term(&folder.json(&format!("{command} {flags}")), "arm:visit").clone();
    let [omnibus, selenergy, forest] =
        ["--trees 20", "--method selenergy", "--method forest --trees 100"].map(interaction);
    for result in [&omnibus, &selenergy, &forest] {
        assert!(number(&result["p_value"]) <= 0.02, "{result}");
    }
    assert_eq!(omnibus["scheme"], "residual signs flipped for each of 20 subjects");
    assert_eq!(
        selenergy["scheme"],
        "the changes from visit pre to post permuted among 20 subjects"
    );
    let first = &selenergy["signature"][0];
    assert_eq!(
        first[if first["highest_in"] == "drug" { "numerator" } else { "denominator" }],
        "f2"
    );
    assert_eq!(forest["clades"][0]["tips"][0], "f2");
    assert_eq!(forest["clades"][0]["highest_in"], "drug");

    // A second run must recognise the folder as its own.
    for _ in 0..2 {
        folder.stdout(&format!("{command} --method selenergy --out results"));
    }
    assert_eq!(column(&folder.path("results/terms.tsv"), "term"), ["arm", "visit", "arm:visit"]);
    assert!(
        folder.read("results/arm_visit/report.html").contains("the changes from visit pre to post")
    );
}

#[test]
fn the_summary_says_whether_centres_or_dispersions_differ() {
    let summary =
        trial().stdout(&format!("{FILES} --outcome arm --where visit=pre --method permanova"));
    assert!(summary.contains("on aitchison distances, the centres (p = 0.001) differ, with no sign that the dispersions"), "{summary}");
}

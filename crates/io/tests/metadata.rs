//! Which column holds the IDs, and what the cells of the others mean.

mod common;

use common::Study;
use ratiomics_core::{Partition, Variable};
use ratiomics_io::dataset::{DataProblem, DatasetOptions, Labels, Metadata};
use ratiomics_io::{Problem, ReadOptions};

/// Metadata whose column `x` holds the `cells`, without the samples that lack a value.
fn column(cells: &str, options: DatasetOptions) -> Metadata {
    let rows = |row: fn(usize, &str) -> String| {
        String::from_iter(cells.split(',').enumerate().map(|(n, cell)| row(n, cell)))
    };
    let table = format!("id¦f\n{}", rows(|n, _| format!("S{n}¦1\n")));
    let metadata = format!("id¦x\n{}", rows(|n, cell| format!("S{n}¦{cell}\n")));
    let options = ReadOptions { dataset: options, ..ReadOptions::default() };
    let study = Study { metadata: &metadata, columns: &["x"], options, ..Study::of(&table) };
    study.load().unwrap().metadata.unwrap()
}

fn levels(cells: &str, options: DatasetOptions) -> Result<String, DataProblem> {
    let factor = column(cells, options).factor("x").map_err(|error| *error.problem)?;
    Ok(factor.levels().join(","))
}

#[test]
fn only_whole_words_are_merged_by_letter_case() {
    let with = |labels| DatasetOptions { labels, ..DatasetOptions::default() };
    assert_eq!(levels("high fat,High Fat,high fat,LOW", with(None)).unwrap(), "high fat,LOW");
    for cells in ["Aa,aa", "a,A", "5 mM,5 mm", "dnaA,DnaA"] {
        assert!(
            matches!(levels(cells, with(None)), Err(DataProblem::AmbiguousLabels { .. })),
            "{cells}"
        );
        assert_eq!(levels(cells, with(Some(Labels::Exact))).unwrap(), cells);
        assert!(!levels(cells, with(Some(Labels::Fold))).unwrap().contains(','));
    }
}

#[test]
fn missing_values_are_no_groups() {
    let usual = DatasetOptions::default;
    assert_eq!(
        levels("a,Not Collected,missing: control sample,#REF!,None", usual()).unwrap(),
        "a,None"
    );
    assert_eq!(levels("+,-", usual()).unwrap(), "+,-");
    assert!(matches!(levels("a,b,-", usual()), Err(DataProblem::MaybeMissing { .. })));
    let given = DatasetOptions { missing: Some(vec!["-".into()]), ..usual() };
    assert_eq!(levels("EU,NA,-,", given).unwrap(), "EU,NA");
}

#[test]
fn a_few_whole_numbers_that_recur_are_levels_of_a_covariate() {
    let is_categorical = |cells: &str, options, subjects: Option<&Partition>| {
        let covariate = column(cells, options).covariate("x", subjects).unwrap();
        matches!(covariate.variable, Variable::Categorical(_))
    };
    let (batches, usual) = ("1,2,3,1,2,3,1,2,3", DatasetOptions::default);
    assert!(is_categorical(batches, usual(), None));
    assert!(!is_categorical(
        batches,
        DatasetOptions { numeric: vec!["x".into()], ..usual() },
        None
    ));
    assert!(!is_categorical(batches, usual(), Some(&Partition::new(batches.split(',')))));
    assert!(!is_categorical(&batches.replace('3', "3.5"), usual(), None));
    assert!(!is_categorical("31,45,28,60", usual(), None));
    assert!(is_categorical(
        "31,45,28,60",
        DatasetOptions { categorical: vec!["x".into()], ..usual() },
        None
    ));
}

#[test]
fn two_columns_that_both_match_must_be_told_apart() {
    let study = Study {
        metadata: "tube¦rack¦x\n1¦2¦a\n2¦3¦b\n3¦1¦c\n",
        ..Study::of("otu¦1¦2¦3\nf¦5¦6¦7\n")
    };
    assert!(matches!(study.problem(), Problem::Data(DataProblem::AmbiguousIdColumn(_))));
    let mut options = ReadOptions::default();
    options.dataset.id_column = Some("rack".into());
    let metadata = Study { options, ..study }.load().unwrap().metadata.unwrap();
    assert_eq!(metadata.factor("x").unwrap().levels(), ["c", "a", "b"]);
}

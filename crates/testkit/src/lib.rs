//! Fixtures and assertions for the tests and benchmarks of this workspace. Not published.
//!
//! It reads its clean files by itself, so that no test depends on the readers under test.

pub mod manual;

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ratiomics_core::{CountTable, Factor, Groups, Matrix, Partition, summary};
pub use serde_json::Value;

/// The path of a file under `fixtures/`.
pub fn fixture(name: &str) -> PathBuf {
    manual::root().join("fixtures").join(name)
}

/// The path of a file under `$RATIOMICS_DATA`, which holds the studies that are not shipped.
pub fn external(name: &str) -> Option<PathBuf> {
    Some(Path::new(&std::env::var_os("RATIOMICS_DATA")?).join(name))
}

/// The contents of `fixtures/oracles/<name>.json`.
pub fn oracle(name: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture(&format!("oracles/{name}.json"))).unwrap()).unwrap()
}

/// A JSON number.
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// All numbers in a JSON number or nested array, in order.
pub fn numbers(value: &Value) -> Vec<f64> {
    match value.as_array() {
        Some(items) => items.iter().flat_map(numbers).collect(),
        None => vec![number(value)],
    }
}

/// A JSON array of rows.
pub fn matrix(value: &Value) -> Matrix {
    Matrix::from_rows(value.as_array().unwrap().iter().map(numbers)).unwrap()
}

/// A JSON array of strings.
pub fn strings(value: &Value) -> Vec<&str> {
    value.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

fn cells(path: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    text.lines().map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn parse(cells: &[String]) -> Vec<f64> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

/// A TSV table with features in rows.
pub fn table(path: &Path) -> CountTable {
    let cells = cells(path);
    let values = Matrix::from_rows(cells[1..].iter().map(|row| parse(&row[1..]))).unwrap();
    CountTable::new(&cells[0][1..], cells[1..].iter().map(|row| &row[0]), values.transposed())
        .unwrap()
}

/// One column of a TSV file.
pub fn column(path: &Path, name: &str) -> Vec<String> {
    let cells = cells(path);
    let position = cells[0].iter().position(|header| header == name).unwrap();
    cells[1..].iter().map(|row| row[position].clone()).collect()
}

/// One column of numbers of a TSV file.
pub fn numeric_column(path: &Path, name: &str) -> Vec<f64> {
    parse(&column(path, name))
}

/// The table in a study's folder, and the groups in one column of its metadata.
pub fn study(folder: &Path, outcome: &str) -> (CountTable, Groups) {
    let (table, metadata) = (table(&folder.join("table.tsv")), folder.join("metadata.tsv"));
    assert_eq!(table.samples(), column(&metadata, "sample"));
    (table, Groups::new(Factor::new(column(&metadata, outcome))).unwrap())
}

/// The throat study, with smoking as its outcome.
pub fn throat() -> (CountTable, Groups) {
    study(&fixture("throat"), "SmokingStatus")
}

/// The features of `table` that a JSON array names, in its order.
pub fn named_features(table: &CountTable, names: &Value) -> CountTable {
    let position = |name| table.features().iter().position(|feature| feature == name).unwrap();
    table.select_features(&Vec::from_iter(strings(names).into_iter().map(position))).unwrap()
}

/// The centred log-ratios of count + 0.5, for the throat study's 20 most abundant features.
pub fn throat_top20_clr() -> Matrix {
    matrix(&oracle("throat_top20")["clr"])
}

/// The small synthetic study of the oracles, with its three groups.
pub fn small() -> (CountTable, Groups) {
    let groups = Factor::new(column(&fixture("oracles/small_metadata.tsv"), "group"));
    (table(&fixture("oracles/small_table.tsv")), Groups::new(groups).unwrap())
}

/// Asserts agreement within `tolerance`: absolute below 1, relative above.
#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert_all_close(&[found], &[expected], tolerance);
}

/// [`assert_close`] for each pair of values.
#[track_caller]
pub fn assert_all_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len(), "the lengths differ");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            found == expected || (found - expected).abs() <= tolerance * expected.abs().max(1.0),
            "value {index} is {found}, but should be {expected} within {tolerance}"
        );
    }
}

/// Asserts that `hits` of `trials` lie in the two-sided 99.9% range of a binomial at `rate`.
#[track_caller]
pub fn assert_rate(hits: usize, trials: usize, rate: f64) {
    let expected = trials as f64 * rate;
    let margin = 3.29 * (expected * (1.0 - rate)).sqrt() + 0.5;
    assert!((hits as f64 - expected).abs() <= margin, "{hits} of {trials} is not a rate of {rate}");
}

/// Asserts that a test at the 5% level, which rejected `hits` of `trials` true null hypotheses, is
/// neither liberal nor far too conservative: its rate could well be between 3.5% and 5%.
#[track_caller]
pub fn assert_level(hits: usize, trials: usize, test: &str) {
    let bound =
        |rate: f64, z: f64| trials as f64 * rate + z * (trials as f64 * rate * (1.0 - rate)).sqrt();
    let range = bound(0.035, -3.29) - 0.5..=bound(0.05, 3.29) + 0.5;
    assert!(range.contains(&(hits as f64)), "{test} rejected {hits} of {trials}");
}

/// Asserts that 100 `values` and 100 others with this mean and standard deviation could well come
/// from one normal distribution: both agree within their two-sided 99.9% ranges.
#[track_caller]
pub fn assert_same_distribution(values: &[f64], mean: f64, deviation: f64) {
    assert_eq!(values.len(), 100);
    let found = (summary::mean(values), summary::standard_deviation(values));
    let (shift, ratio) = ((found.0 - mean) / deviation, found.1 / deviation);
    assert!(
        shift.abs() < 0.47 && ratio.ln().abs() < 0.34,
        "{found:?} is unlike {:?}",
        (mean, deviation)
    );
}

/// Asserts that two Monte Carlo p-values, each from at least this many permutations, agree within
/// four standard errors.
#[track_caller]
pub fn assert_same_p(found: f64, expected: f64, permutations: usize) {
    let (p, count) = (found.midpoint(expected), permutations as f64);
    assert_close(found, expected, 4.0 * (2.0 * p * (1.0 - p) / count).sqrt() + 1.0 / count);
}

/// Runs `work` on a pool of `threads` threads.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// A property test of `cases` cases that are the same on every run.
///
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override both, for a longer search.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Matrices with numbers of rows and columns from the given ranges, and cells from `cell`.
pub fn matrices(
    rows: impl Strategy<Value = usize>,
    columns: impl Strategy<Value = usize>,
    cell: impl Strategy<Value = f64> + Clone,
) -> impl Strategy<Value = Matrix> {
    (rows, columns).prop_flat_map(move |(rows, columns)| {
        prop::collection::vec(cell.clone(), rows * columns)
            .prop_map(move |values| Matrix::new(rows, columns, values).unwrap())
    })
}

/// Tables of counts with many zeros and ties, and no empty sample.
pub fn count_tables(
    samples: impl Strategy<Value = usize>,
    features: impl Strategy<Value = usize>,
) -> impl Strategy<Value = CountTable> {
    let count = prop_oneof![Just(0u32), 1..4u32, 1..500u32].prop_map(f64::from);
    matrices(samples, features, count).prop_map(|mut counts| {
        for sample in 0..counts.row_count() {
            let feature = sample % counts.column_count();
            counts[(sample, feature)] += 1.0;
        }
        CountTable::with_numbered_ids(counts).unwrap()
    })
}

/// Orders of `count` items.
pub fn orders(count: usize) -> impl Strategy<Value = Vec<usize>> + Clone {
    Just(Vec::from_iter(0..count)).prop_shuffle()
}

/// Divisions of `samples` samples into `levels` levels of unequal size, each at least `smallest`.
pub fn partitions(
    samples: usize,
    levels: usize,
    smallest: usize,
) -> impl Strategy<Value = Partition> {
    prop::collection::vec(0..levels, samples - levels * smallest)
        .prop_map(move |free| {
            Vec::from_iter((0..levels * smallest).map(|i| i % levels).chain(free))
        })
        .prop_shuffle()
        .prop_map(Partition::new)
}

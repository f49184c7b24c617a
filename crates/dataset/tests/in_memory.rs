//! A data set built in memory is joined by ID, and accounts for what it leaves out.

use proptest::prelude::*;
use ratiomics_dataset::core::{CountTable, Matrix};
use ratiomics_dataset::*;
use ratiomics_testkit::{count_tables, orders, seeded};

fn four_samples() -> CountTable {
    CountTable::with_numbered_ids(Matrix::from_fn(4, 3, |i, j| (1 + i * i + 2 * j) as f64)).unwrap()
}

#[test]
fn a_sample_without_a_value_is_dropped_only_where_the_column_is_used() {
    let table = four_samples();
    let metadata =
        Metadata::new(table.samples()).with_column("age", ["31", "NA", "45", "28"]).unwrap();
    let data = Dataset::new(table, metadata).unwrap();
    assert_eq!(data.complete_in(&[]).unwrap().table.samples().len(), 4);

    let complete = data.complete_in(&["age".into()]).unwrap();
    assert_eq!(complete.dropped[0].sample, data.table.samples()[1]);
    assert_eq!(complete.require_metadata().unwrap().text("age").unwrap(), ["31", "45", "28"]);
    assert_eq!(complete.totals.depths, complete.table.depths());
}

#[test]
fn metadata_that_cannot_be_joined_are_refused() {
    let table = four_samples();
    assert!(Metadata::new(table.samples()).with_column("x", ["a", "b"]).is_err());
    let ids = table.samples();
    for ids in [["w", "x", "y", "z"], [&ids[0], &ids[1], &ids[2], &ids[0]]] {
        let metadata = Metadata::new(ids).with_column("x", ["a", "b", "a", "b"]).unwrap();
        let error = Dataset::new(table.clone(), metadata).unwrap_err().to_string();
        assert!(error.contains(&format!("{:?}", ids[0])), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn each_sample_gets_its_own_metadata(table in count_tables(Just(8), 3..6usize), order in orders(8)) {
        let ids = Vec::from_iter(order.iter().map(|&sample| &table.samples()[sample]));
        let metadata = Metadata::new(&ids).with_column("place", order.iter().map(|place| format!("p{place}"))).unwrap();
        let data = Dataset::new(table.clone(), metadata).unwrap();
        prop_assert_eq!(&data.table, &table);
        prop_assert_eq!(data.require_metadata().unwrap().text("place").unwrap(), ["p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7"]);
    }
}

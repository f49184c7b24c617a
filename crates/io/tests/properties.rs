//! Our own parsers read back whatever is written, and refuse or read whatever is damaged.

use std::fs;

use proptest::prelude::*;
use ratiomics_core::{CountTable, Matrix};
use ratiomics_io::*;
use ratiomics_testkit::*;

fn read(files: &[(&str, String)], options: &ReadOptions) -> Result<CountTable, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    load(&Sources::new(&folder.path().join(files[0].0)), options).map(|dataset| dataset.table)
}

fn matrix_market(table: &CountTable) -> [(&'static str, String); 3] {
    let (samples, features) = (table.samples().len(), table.features().len());
    let cells = (0..samples)
        .flat_map(|i| (0..features).map(move |j| (i, j)))
        .filter(|&cell| table.values()[cell] > 0.0);
    let entries = Vec::from_iter(
        cells.map(|(i, j)| format!("{} {} {}\n", j + 1, i + 1, table.values()[(i, j)])),
    );
    let header = format!(
        "%%MatrixMarket matrix coordinate real general\n% made up\n{features} {samples} {}\n",
        entries.len()
    );
    [
        ("matrix.mtx", header + &entries.concat()),
        ("features.tsv", table.features().join("\n")),
        ("barcodes.tsv", table.samples().join("\r\n")),
    ]
}

/// The table in the layout of one of several programs.
fn delimited(table: &CountTable, layout: usize, separator: &str) -> String {
    let by_feature = (table.samples(), table.features(), table.values().transposed());
    let (before, row_before, after, row_after, (columns, rows, values)): (
        _,
        _,
        _,
        _,
        (_, _, Matrix),
    ) = match layout {
        0 => ("id", "ID", "", "", by_feature),
        1 => (
            "# Constructed from biom file\n#OTU ID",
            "ID",
            "\ttaxonomy",
            "\tk__Bacteria",
            by_feature,
        ),
        2 => {
            ("Geneid\tChr\tStart\tEnd\tStrand\tLength", "ID\t1\t10\t90\t+\t80", "", "", by_feature)
        }
        3 => ("gene\tSymbol\tLength", "ID\tTP53\t80", "\tDescription", "\tunknown", by_feature),
        4 => ("\tFeature ID", "0\tID", "\tRemarks", "\tchecked", by_feature),
        _ => (
            "label\tGroup\tnumOtus",
            "0.03\tID\t9",
            "",
            "",
            (table.features(), table.samples(), table.values().clone()),
        ),
    };
    let line = |(id, values): (&String, &[f64])| {
        format!(
            "{}\t{}{row_after}\n",
            row_before.replace("ID", id),
            Vec::from_iter(values.iter().map(f64::to_string)).join("\t")
        )
    };
    let lines = String::from_iter(rows.iter().zip(values.rows()).map(line));
    format!("{before}\t{}{after}\n{lines}", columns.join("\t")).replace('\t', separator)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn matrix_market_reads_back(table in count_tables(1..6usize, 1..6usize)) {
        prop_assert_eq!(read(&matrix_market(&table), &ReadOptions::default()).unwrap(), table);
    }

    #[test]
    fn every_layout_reads_back(table in count_tables(2..6usize, 2..6usize), layout in 0..6usize, separator in "[\t,;]") {
        let text = delimited(&table, layout, &separator);
        prop_assert_eq!(read(&[("table", text)], &ReadOptions::default()).unwrap(), table);
    }

    /// A lost line can never pass, since the header counts them.
    #[test]
    fn damaged_matrix_market_is_refused_or_keeps_its_shape(
        table in count_tables(1..6usize, 1..6usize), place: prop::sample::Index, junk in "[-0-9 %.\ne]{0,12}",
    ) {
        let mut files = matrix_market(&table);
        let whole = files[0].1.clone();
        files[0].1 = whole[..whole.trim_end().rfind('\n').unwrap()].into();
        prop_assert!(read(&files, &ReadOptions::default()).is_err());
        files[0].1 = whole;
        files[0].1.insert_str(2 + place.index(files[0].1.len() - 2), &junk);
        if let Ok(found) = read(&files, &ReadOptions::default()) {
            prop_assert_eq!(found.features(), table.features());
        }
    }

    #[test]
    fn transposing_in_place_is_transposing(matrix in matrices(0..600usize, 0..4usize, 0.0..9.0)) {
        prop_assert_eq!(matrix.transposed(), matrix.into_transposed());
    }
}

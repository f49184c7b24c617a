//! Files as people save them give the clean result, or a message that names the cause.

use proptest::prelude::*;
use ratiomics_core::Variable;
use ratiomics_io::dataset::*;
use ratiomics_io::*;
use ratiomics_testkit::seeded;

const TABLE: &str = "taxon\tS1\tS2\tS3\nA a\t1\t0\t2.5\nB\t1200\t4\t0\nC\t0\t7\t1\n";
const METADATA: &str = "sample\tgroup\tage\nS1\tcase\t30\nS2\tcontrôle\t41.5\nS3\tcase\t52\n";

fn load_with(table: &[u8], metadata: &[u8], options: &ReadOptions) -> Result<Dataset, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["table", "metadata"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], table).unwrap();
    std::fs::write(&paths[1], metadata).unwrap();
    load(
        &Sources { metadata: Some(&paths[1]), columns: &["group"], ..Sources::new(&paths[0]) },
        options,
    )
}

fn load_text(table: &str, metadata: &str) -> Result<Dataset, ReadError> {
    load_with(table.as_bytes(), metadata.as_bytes(), &ReadOptions::default())
}

#[track_caller]
fn assert_clean(dataset: Result<Dataset, ReadError>) {
    let Dataset { table, metadata, dropped, .. } = dataset.unwrap();
    assert_eq!([table.samples(), table.features()], [["S1", "S2", "S3"], ["A a", "B", "C"]]);
    assert_eq!(table.values().values(), [1.0, 1200.0, 0.0, 0.0, 4.0, 7.0, 2.5, 0.0, 1.0]);
    let metadata = metadata.unwrap();
    assert_eq!(metadata.factor("group").unwrap().levels(), ["case", "contrôle"]);
    assert_eq!(
        metadata.variable("age", None).unwrap(),
        Variable::Continuous(vec![30.0, 41.5, 52.0])
    );
    assert_eq!(dropped, []);
}

fn quoted(text: &str) -> String {
    text.lines().map(|line| format!("\"{}\"\n", line.replace('\t', "\"\t\""))).collect()
}

#[test]
fn reads_both_files_in_every_common_form() {
    let forms: [fn(&str) -> String; 14] = [
        |text| text.into(),
        |text| text.replace('\t', ","),
        |text| text.replace('\t', " ; ").replace('.', ","),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{}", quoted(text).replace('\n', "\r\n")),
        |text| quoted(text.split_once('\t').unwrap().1).replace('\t', " "),
        |text| text.split_once('\t').unwrap().1.trim_end().into(),
        |text| text.replace('\n', "\t\t\n\n\t\t\n"),
        |text| format!("Table S2, final\t\t\n\t\t\n{text}"),
        |text| format!("sep=;\n{}", text.replace('\t', ";")),
        |text| format!("# Run 2, lane 1\n#{}# The end\n", text.replace('\t', ",")),
        |text| text.replace("1200", "1,200").replace("group", " Group"),
        |text| text.replace("ô", "o\u{302}").replace("S3\tcase", "S3\u{a0}\tcase "),
        |text| text.replace("C\t0\t7\t1\n", "C\t0\t7\t1\nTotal\t1201\t11\t3.5\n"),
    ];
    for form in forms {
        assert_clean(load_text(&form(TABLE), &form(METADATA)));
    }
}

#[test]
fn decodes_utf16_by_its_mark_and_other_encodings_by_name() {
    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    assert_clean(load_with(&utf16(TABLE), &utf16(METADATA), &ReadOptions::default()));

    let latin = Vec::from_iter(METADATA.chars().map(|c| c as u8));
    let error = load_with(TABLE.as_bytes(), &latin, &ReadOptions::default()).unwrap_err();
    assert!(matches!((error.line, *error.problem), (Some(3), Problem::NotUtf8)));
    let options =
        ReadOptions { encoding: Encoding::for_label(b"latin1"), ..ReadOptions::default() };
    assert_clean(load_with(TABLE.as_bytes(), &latin, &options));
}

#[test]
fn the_ids_decide_orientation_order_and_id_column() {
    let transposed = ",A a,B,C\nS1,1,1200,0\nS2,0,4,7\nS3,2.5,0,1\n";
    let numbered = ",id,age,group\n1,S3,52,case\n2,S1,30,case\n3,S2,41.5,contrôle\n";
    assert_clean(load_text(transposed, numbered));
}

#[test]
fn reports_each_dropped_sample_and_merges_spellings() {
    let table = "id,a,b,c,d,e,f,g\nx,1,1,0,1,1,1,1\n";
    let metadata = "id,group\nb,NA\nc,Case\nd,CASE\ne,case\nf,case\ng,None\nz,case\n";
    let dataset = load_text(table, metadata).unwrap();
    assert_eq!(dataset.metadata.unwrap().factor("group").unwrap().levels(), ["case", "None"]);
    let dropped =
        dataset.dropped.iter().map(|dropped| format!("{} {}", dropped.sample, dropped.reason));
    assert_eq!(
        Vec::from_iter(dropped),
        [
            "a is not in the metadata",
            "b has no value for \"group\"",
            "c holds only zeros",
            "z is not in the table"
        ]
    );
}

#[test]
fn nested_lineages_count_each_read_once() {
    let table = "clade,S1\nUNCLASSIFIED,1\nk__B,9\nk__B|s__x,4\nk__B|s__y,5\nk__B|s__y|t__1,5\n";
    assert_eq!(load_text(table, METADATA).unwrap().table.features(), ["k__B|s__x", "k__B|s__y"]);
}

#[test]
fn refusals_name_the_place_and_the_cause() {
    for (from, to, expected) in [
        ("\t4\t", "\t-4\t", r#"table, line 3: row "B", column "S2": -4 is negative"#),
        ("\t4\t", "\t\t", r#"table, line 3: row "B", column "S2": the value is missing"#),
        ("\t4\t0", "\t4\tNA", r#"column "S3": the value is missing"#),
        ("\t4\t", "\t<5\t", r#""<5" is not a number"#),
        ("\t4\t0", "", r#"table, line 3: row "B" has 2 cells, but the header has 4"#),
        ("\nC", "\n\r\nB", r#"table, line 5: ID "B" is on line 3 too"#),
        ("\tS3\n", "\tS1\n", r#""S1" heads both column 2 and column 4"#),
        ("\nS3", "\nS1", r#"metadata, line 4: ID "S1" is on line 2 too"#),
        ("2.5\nB\t1200", "2\nB\t1,200", r#"table, line 3: cannot tell whether "1,200""#),
        ("\tS", "\tX", r#"The metadata has "S1", "S2", "S3"; the table has columns "X1""#),
        ("group", "arm", r#"no column "group"; choose one of "sample", "arm", "age""#),
        ("\t30", "\t\"30", "metadata, line 2: a quotation mark is never closed"),
        (TABLE, "", "table: found no table"),
    ] {
        let message = load_text(&TABLE.replace(from, to), &METADATA.replace(from, to))
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn types_a_column_by_its_values() {
    let variable = |values: &str, kind| {
        let rows: String =
            values.split(' ').zip('a'..).map(|(value, id)| format!("{id}\t{value}\n")).collect();
        let dataset =
            load_text("id,a,b,c,d,e\nx,1,1,1,1,1\n", &format!("id\tgroup\n{rows}")).unwrap();
        match dataset.metadata.unwrap().variable("group", kind) {
            Ok(Variable::Categorical(factor)) => factor.levels().join(" "),
            Ok(Variable::Continuous(_)) => "continuous".into(),
            Err(error) => error.problem.to_string(),
        }
    };
    assert_eq!(variable("0 1 1.0 1 0", None), "0 1");
    assert_eq!(variable("1 2 3 1 2", None), "continuous");
    assert_eq!(variable("1 2 3 1 2", Some(VariableKind::Categorical)), "1 2 3");
    assert_eq!(variable("5 5 none 10 none", None), "5 none 10");
    assert!(variable("31 45 unknown 28 60", None).contains(r#"holds numbers, but also "unknown""#));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn damaged_files_load_consistently_or_are_refused(
        place: prop::sample::Index,
        cut in 0..12usize,
        insert in "[\t\n\r\",;#. 0S1-]{0,4}",
        in_table: bool,
    ) {
        let mut files = [METADATA, TABLE].map(|text| text.as_bytes().to_vec());
        let file = &mut files[usize::from(in_table)];
        let start = place.index(file.len());
        file.splice(start..file.len().min(start + cut), insert.bytes());
        if let Ok(Dataset { table, metadata, .. }) = load_with(&files[1], &files[0], &ReadOptions::default()) {
            let metadata = metadata.unwrap();
            prop_assert!(metadata.samples().eq(table.samples()));
            // The damage may have made a label that reads in two ways.
            let problem = metadata.factor("group").err().map(|error| *error.problem);
            let is_sound = matches!(problem, None | Some(DataProblem::MaybeMissing { .. }));
            prop_assert!(is_sound, "{problem:?}");
        }
    }
}

#[test]
fn numbers_that_qiime_declares_categorical_are_labels() {
    let metadata =
        "id\tgroup\tage\n#q2:types\tcategorical\tnumeric\nS1\t1\t1\nS2\t2\t2\nS3\t3\t3\n";
    let metadata = load_text(TABLE, metadata).unwrap().metadata.unwrap();
    let kinds = ["group", "age"].map(|name| metadata.variable(name, None).unwrap());
    assert!(matches!(kinds, [Variable::Categorical(_), Variable::Continuous(_)]));
}

#[test]
fn ids_in_the_last_column_are_found_or_asked_about() {
    let table = "S1\tS2\tS3\tFeature ID\n1\t0\t2.5\tA a\n1200\t4\t0\tB\n0\t7\t1\tC\n";
    assert_clean(load_text(table, METADATA));
    let error = load_text(&table.replace("Feature ID", "taxon"), METADATA).unwrap_err();
    assert!(matches!(*error.problem, Problem::AmbiguousIds(..)));
}

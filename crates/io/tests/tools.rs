//! The tables of known tools give their features, and each read counts once.

mod common;

use common::Study;
use ratiomics_io::*;

#[test]
fn a_report_on_one_sample_gives_its_reads() {
    for table in [
        "Name¦Length¦EffectiveLength¦TPM¦NumReads\nf¦900¦750.5¦4e5¦3\ng¦800¦650.5¦6e5¦4\n",
        "target_id¦length¦eff_length¦est_counts¦tpm\nf¦900¦750.5¦3¦4e5\ng¦800¦650.5¦4¦6e5\n",
        "gene_id¦transcript_id(s)¦length¦effective_length¦expected_count¦TPM¦FPKM\nf¦t,u¦9¦7¦3¦40¦8\ng¦v¦8¦6¦4¦60¦9\n",
        "tax_id¦abundance¦species¦genus¦superkingdom¦estimated counts\nf¦0.4¦A a¦A¦Bacteria¦3\ng¦0.6¦B b¦B¦Bacteria¦4\nunmapped¦0¦¦¦¦9\n",
        "Representative_Sequence¦total\nf¦3\ng¦4\n",
    ] {
        assert_eq!(Study::of(table).shown(), "f, g: one [3, 4]", "{table}");
    }
}

#[test]
fn emu_leaves_absent_taxa_and_unknown_ranks_empty() {
    let table =
        "genus¦family¦superkingdom¦S1¦S2\nA¦Aceae¦Bacteria¦¦2\n¦Aceae¦Bacteria¦3¦\n¦¦¦50¦60\n";
    assert_eq!(Study::of(table).shown(), "A, unclassified Aceae: S1 [0, 3] S2 [2, 0]");
}

#[test]
fn a_compressed_count_table_follows_its_own_numbers_and_totals() {
    let table = "#Compressed Format: groupIndex,abundance.\n#2,S1¦5,S2\nRepresentative_Sequence¦total¦S1¦S2\nf¦7¦2,3¦5,4\ng¦6¦5,6\n";
    assert_eq!(Study::of(table).shown(), "f, g: S1 [3, 0] S2 [4, 6]");
    assert!(matches!(Study::of(&table.replace("¦5,4", "")).problem(), Problem::Damaged { .. }));
}

#[test]
fn what_describes_features_or_samples_is_no_abundance() {
    let metadata = "id¦site¦age\nS1¦gut¦30\nS2¦skin¦41\n";
    for table in [
        "id¦S1¦S2\nsite¦gut¦skin\nf¦1¦2\nage¦30¦41\ng¦3¦4\n",
        "id¦f¦g¦Site¦Age\nS1¦1¦3¦gut¦30\nS2¦2¦4¦skin¦41\n",
        "gene¦seqnames¦start¦end¦S1¦S2¦Total\nf¦1¦10¦90¦1¦2¦3\ng¦X¦20¦80¦3¦4¦7\n",
        "¦OTU¦S1¦S2\n7¦f¦1¦2\n3¦g¦3¦4\n",
        "Phylum¦Genus¦ASV¦S1¦S2\nP¦A¦f¦1¦2\nP¦A¦g¦3¦4\n",
    ] {
        assert_eq!(
            Study { metadata, ..Study::of(table) }.shown(),
            "f, g: S1 [1, 3] S2 [2, 4]",
            "{table}"
        );
    }
    assert_eq!(Study::of("id¦start¦end\nf¦1¦2\n").shown(), "f: start [1] end [2]");
}

#[test]
fn a_wider_clade_keeps_only_its_own_reads() {
    let nested = "id¦S1¦S2\nd__B¦10¦7\nd__B|g__x¦4¦2\nd__B|g__y¦5¦5\n";
    assert_eq!(Study::of(nested).shown(), "d__B, d__B|g__x, d__B|g__y: S1 [1, 4, 5] S2 [0, 2, 5]");
    let grouped = "id¦S1¦S2\nd__B¦1¦9\nd__B;g__x¦4¦2\nd__B;g__y¦5¦5\n";
    assert_eq!(Study::of(grouped).shown(), "d__B, d__B;g__x, d__B;g__y: S1 [1, 4, 5] S2 [9, 2, 5]");
}

#[test]
fn the_numbered_tips_of_metaphlan_match_its_genome_bins() {
    let table = "#mpa_vJan21\nclade_name¦S1\nk__B¦100\nk__B|s__x¦100\nk__B|s__x|t__SGB12¦60\nk__B|s__x|t__SGB7_group¦40\n";
    let study = Study { tree: "((12:1,7:2):1,99:1);", ..Study::of(table) };
    assert_eq!(study.shown(), "k__B|s__x|t__SGB12, k__B|s__x|t__SGB7_group: S1 [60, 40]");
    let Dataset { table: read, tree, .. } = study.load().unwrap();
    assert!(tree.unwrap().tip_names(0).eq(read.features()));
    let species = table.split_once("k__B|s__x|").unwrap().0;
    assert!(matches!(
        Study { table: species, ..study }.problem(),
        Problem::Data(dataset::DataProblem::NoGenomeBins)
    ));
}

#[test]
fn distances_are_read_as_a_square_or_a_triangle() {
    let distances = |text: &str| {
        let input = Input::reader("distances", std::io::Cursor::new(text.replace('¦', "\t")));
        Inputs::new(input).read_distances(Default::default(), &ReadOptions::default())
    };
    for text in [
        "¦a¦b¦total\na¦0¦1¦2\nb¦1¦0¦3\ntotal¦2¦3¦0\n",
        "   3\na\nb         ¦1\ntotal     ¦2¦3\n",
        "3\r\na  0 1\r\n 2\r\nb  1 0\r\n 3\r\ntotal 2 3\r\n 0\r\n",
    ] {
        let table = distances(text).unwrap().table;
        assert_eq!(table.samples(), ["a", "b", "total"]);
        assert_eq!(table.values().values(), [0.0, 1.0, 2.0, 1.0, 0.0, 3.0, 2.0, 3.0, 0.0]);
    }
    let upper = distances("3\na 1 2\nb 3\nc\n").unwrap_err();
    assert!(matches!(*upper.problem, Problem::Damaged { .. }));
}

//! Choosing samples with `--where`, and merging several files.

mod common;

use common::*;

const METADATA: &str = "id,site,age,genotype\na,Gut,20,Aa\nb,gut,30.0,aa\nc,\"skin, dry\",NA,aa\nd,mouth,45,Aa\ne,NA,50,aa\n";

fn small() -> Folder {
    let folder = Folder::new();
    folder.write("t.csv", "otu,a,b,c,d,e\nx,1,2,3,4,5\ny,5,4,3,2,0\nz,0,0,1,7,9\n");
    folder.write("m.csv", METADATA);
    folder
}

#[test]
fn conditions_keep_the_samples_that_meet_them() {
    let folder = small();
    let command = "transform --table t.csv --metadata m.csv --transform counts --min-prevalence 0";
    for (conditions, kept) in [
        ("site=GUT", "ab"),
        ("site=gut,mouth", "abd"),
        ("site!=gut", "cd"),
        ("age=30,45", "bd"),
        ("age>=30", "bde"),
        ("age>20 --where age<50", "bd"),
        ("genotype=aa", "bce"),
    ] {
        let table = folder.stdout(&format!("{command} --where {conditions}"));
        let found = String::from_iter(
            table.split_whitespace().filter(|cell| ["a", "b", "c", "d", "e"].contains(cell)),
        );
        assert_eq!(found, kept, "{conditions}");
    }
    folder.refuses(&format!("{command} --where site=gutt"), &["\"gutt\"", "\"mouth\""]);
    folder.refuses(&format!("{command} --where site>3"), &["\"site\""]);
    folder.refuses(&format!("{command} --where age>99"), &["does not meet age>99"]);
}

#[test]
fn merged_files_give_the_result_of_one() {
    let folder = small();
    folder.write("first.csv", "otu,b,a\ny,4,5\nx,2,1\n");
    folder.write("second.tsv", "sample\tz\tx\ty\nc\t1\t3\t3\nd\t7\t4\t2\ne\t9\t5\t0\n");
    folder.write("m1.csv", "id,age\na,20\nb,30\n");
    folder.write("m2.tsv", "Age\tname\n25\tc\n45\td\n50\te\n");
    folder.write(
        "whole.csv",
        "id,age,source\na,20,first\nb,30,first\nc,25,second\nd,45,second\ne,50,second\n",
    );
    for design in ["--outcome age", "--outcome source"] {
        let run = |files| folder.json(&format!("test {files} {design} --method permanova"));
        assert_eq!(
            run("--table first.csv --table second.tsv --metadata m1.csv --metadata m2.tsv"),
            run("--table t.csv --metadata whole.csv")
        );
    }
    let alone = folder
        .json("inspect --table first.csv --table second.tsv --metadata m.csv --outcome source");
    assert_eq!(alone["groups"]["second"], 3);
}

#[test]
fn files_that_do_not_belong_together_are_refused() {
    let folder = small();
    for (text, words) in [
        ("otu,e,f\nx,1,2\ny,3,4\n", "both have samples \"e\""),
        ("otu,f,g\nu,1,2\nv,3,4\n", "share no feature"),
        ("otu,f,g\nx,0.25,0.5\ny,0.75,0.5\n", "relative abundances"),
    ] {
        folder.write("other.csv", text);
        folder.refuses("inspect --table t.csv --table other.csv", &["other.csv", "t.csv", words]);
    }
    folder.write("other.csv", "id,age\na,20.0\nb,31\n");
    folder.refuses(
        "inspect --table t.csv --metadata m.csv --metadata other.csv",
        &["other.csv, line 3", "\"31\"", "\"30.0\""],
    );
}

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use ratiomics_core::{Factor, Groups, Seed};
use ratiomics_omnibus::Study;
use ratiomics_permute::Exchangeable;
use ratiomics_select::ForwardSearch;
use ratiomics_selenergy::{Arm, Prepared};

use super::super::files::{read_table, with_few_zeros};
use super::super::rule::PublishedRule;
use crate::reproduce::inputs::Inputs;
use crate::reproduce::published::Sheet;

/// The delivery study's own metadata. The authors' `host_subject_id` does not identify infants.
const INFANTS: &str = "selenergyperm/Data/10249_20200224-135750.txt";

/// One table of a case study.
pub struct Case {
    pub study: &'static str,
    pub part: &'static str,
    /// The name of its file, without `.csv`.
    pub table: &'static str,
    /// Its name in the published results.
    pub published: &'static str,
    pub forced_arm: Option<Arm>,
    /// The metadata columns with the authors' permutation blocks, the subjects, and their strata.
    columns: [Option<&'static str>; 3],
}

const fn delivery(part: &'static str, table: &'static str, published: &'static str) -> Case {
    Case {
        study: "delivery",
        part,
        table,
        published,
        forced_arm: None,
        columns: [None, Some("sample_name"), None],
    }
}

const fn allergy(part: &'static str, table: &'static str) -> Case {
    let columns = [Some("permutation_blocks"), Some("subjectID"), Some("country")];
    Case { study: "allergy", part, table, published: table, forced_arm: None, columns }
}

pub const CASES: [Case; 10] = [
    Case {
        study: "PIH",
        part: "all",
        table: "Uguanda_PIH",
        published: "pih",
        forced_arm: None,
        columns: [None; 3],
    },
    delivery("month 0", "deliveryMode_month0", "birthDelivery_month0"),
    delivery("month 1", "deliveryMode_month1", "birthDelivery_month1"),
    delivery("month 2", "deliveryMode_month2", "birthDelivery_month2"),
    delivery("month 3", "deliveryMode_month3", "birthDelivery_month3"),
    Case {
        study: "calprotectin",
        part: "all",
        table: "fecalcalprotecin_ALL",
        published: "fecalCalProtectin_ALL",
        forced_arm: Some(Arm::Combined),
        columns: [Some("perm_blocks"), Some("Participant.ID"), Some("diagnosis")],
    },
    allergy("months 0-6", "diabimmune_f6"),
    allergy("months 7-12", "diabimmune_6-12"),
    allergy("months 13-18", "diabimmune_12-18"),
    allergy("months 19-24", "diabimmune_18-24"),
];

pub struct Data {
    pub groups: Groups,
    /// The authors' design.
    pub in_blocks: Study,
    /// The design that respects repeated measures, where there are any.
    pub by_subject: Option<Study>,
    /// The strata of that design.
    pub strata: Option<Factor>,
}

impl Case {
    pub fn file(&self) -> String {
        format!("selenergyperm/Output/{}.csv", self.table)
    }

    pub fn load(&self, inputs: &Inputs) -> Result<Option<Data>> {
        let Some(path) = inputs.find(&self.file()) else { return Ok(None) };
        let (table, labels) = read_table(&path)?;
        let kept = with_few_zeros(&table, 0.9)?;
        let groups = Groups::new(labels.select(&kept.samples))?;
        let study = Study::new(kept.table, groups.clone().into())?;
        if self.columns == [None; 3] {
            return Ok(Some(Data { groups, in_blocks: study, by_subject: None, strata: None }));
        }

        let path = path.with_file_name(format!("{}_metadata.csv", self.table));
        let (metadata, infants) = (Sheet::read(&path, b',')?, self.infants(inputs)?);
        let factor = |column: &str| {
            let cells = Vec::from_iter(metadata.cells(column, &[]));
            ensure!(
                cells.len() == table.samples().len(),
                "{} needs a column {column} with one row for each of the table's",
                path.display()
            );
            Ok(Factor::new(
                kept.samples
                    .iter()
                    .map(|&i| infants.get(cells[i]).map_or(cells[i], String::as_str)),
            ))
        };
        let [blocks, subjects, strata] = self.columns.map(|column| column.map(factor).transpose());
        let (strata, partition) = (strata?, |factor: &Factor| factor.partition().clone());
        let by_subject = study.clone().with_subjects(subjects?.as_ref().map(partition))?;
        let by_subject = Some(by_subject.with_strata(strata.as_ref().map(partition))?);
        let in_blocks = study.with_strata(blocks?.as_ref().map(partition))?;
        Ok(Some(Data { groups, in_blocks, by_subject, strata }))
    }

    /// In the delivery study, the infant of each sample.
    fn infants(&self, inputs: &Inputs) -> Result<HashMap<String, String>> {
        if self.study != "delivery" {
            return Ok(HashMap::new());
        }
        let sheet = Sheet::read(
            &inputs.find(INFANTS).with_context(|| format!("--data lacks {INFANTS}"))?,
            b'\t',
        )?;
        // R puts an X before a name that starts with a digit.
        let samples = sheet.cells("sample_name", &[]).map(|name| format!("X{name}"));
        Ok(samples.zip(sheet.cells("studyid", &[]).map(String::from)).collect())
    }
}

/// The search of the authors' case-study script.
pub const SEARCH: ForwardSearch = ForwardSearch { patience: 500, enough: usize::MAX };

impl Data {
    /// Permutes the samples within the authors' blocks.
    pub fn design(&self) -> Result<Exchangeable> {
        Ok(Exchangeable::new(self.groups.partition(), self.in_blocks.strata(), None)?)
    }

    /// The published rule on the observed labels. Its seed is fixed, so that every use has one signature.
    pub fn published_rule<'a>(
        &'a self,
        arm: Option<Arm>,
        prepared: &'a Prepared,
    ) -> Result<PublishedRule<'a>> {
        PublishedRule::new(
            prepared,
            self.groups.partition(),
            &self.design()?,
            arm,
            SEARCH,
            Seed::DEFAULT,
        )
    }
}

//! Invented studies in the shapes that real ones come in. None has a signal.

use std::fs;
use std::path::Path;

use anyhow::Result;
use rand::RngExt;
use ratiomics_analysis::Roles;
use ratiomics_core::{Matrix, Seed, summary};
use ratiomics_simulate::Template;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Shape {
    /// Many samples of 50 features
    Tall,
    /// Many features in 40 samples
    Wide,
    /// 95% of the cells are zero
    Zeros,
    /// Every count is below ten
    Ties,
    /// Five groups
    Groups,
    /// Subjects of one to six samples
    Subjects,
    /// A number and a factor to adjust for
    Covariates,
    /// Three groups, with those covariates
    AdjustedGroups,
    /// A formula of three terms
    Terms,
    /// Groups of subjects before and after, with their interaction
    Trial,
    /// A survival time, with those covariates
    Survival,
}

/// Each has ten times the cells of the one before.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Size {
    Small,
    Usual,
    Large,
}

impl Shape {
    /// The numbers of samples and features.
    pub fn dimensions(self, size: Size) -> (usize, usize) {
        let step = size as usize;
        match self {
            Self::Tall => ([30, 300, 3000][step], 50),
            Self::Wide => (40, [100, 1000, 10_000][step]),
            _ => [(32, 95), (100, 300), (316, 950)][step],
        }
    }

    /// The columns that declare the design.
    pub fn roles(self) -> Roles {
        let (plain, subject) = (Roles::new("outcome"), Some("subject".into()));
        let covariates = vec!["age".into(), "site".into()];
        let terms = |text: &str| Roles { formula: text.parse().ok(), ..Roles::default() };
        match self {
            Self::Subjects => Roles { subject, ..plain },
            Self::Covariates | Self::AdjustedGroups => Roles { covariates, ..plain },
            Self::Terms => terms("outcome+age+site"),
            Self::Trial => Roles { subject, ..terms("outcome*visit") },
            Self::Survival => {
                Roles { covariates, event: Some("event".into()), ..Roles::new("time") }
            }
            _ => plain,
        }
    }

    /// The same as flags.
    pub fn flags(self) -> String {
        let Roles { outcome, formula, event, covariates, subject, .. } = self.roles();
        let [formula, event, subject] =
            [formula.map(String::from), event, subject].map(Option::unwrap_or_default);
        let flags = [
            ("outcome", outcome),
            ("formula", formula),
            ("event", event),
            ("covariates", covariates.join(",")),
            ("subject", subject),
        ];
        flags
            .iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(flag, value)| format!(" --{flag} {value}"))
            .collect()
    }

    /// Writes table.tsv, metadata.tsv and tree.nwk.
    pub fn write(self, samples: usize, features: usize, folder: &Path) -> Result<()> {
        let template = Template::invented(samples, features, Seed::DEFAULT)?;
        let table = template.table().with_values(self.reshape(template.table().values()))?;

        let mut generator = Seed::DEFAULT.purpose("metadata").generator();
        let subjects = (0..).flat_map(|subject| {
            std::iter::repeat_n(subject, if self == Self::Trial { 2 } else { 1 + subject % 6 })
        });
        let mut metadata =
            String::from("sample\toutcome\tsubject\tage\tsite\tvisit\ttime\tevent\n");
        for ((sample, id), subject) in table.samples().iter().enumerate().zip(subjects) {
            let group = match self {
                Self::Groups => sample % 5,
                Self::AdjustedGroups => sample % 3,
                Self::Subjects | Self::Trial => subject % 2,
                _ => sample % 2,
            };
            let (age, site) = (generator.random_range(20..80), generator.random_range(0..3));
            let (visit, time, event) = (sample % 2, 1 + sample * 37 % 101, sample % 4 > 0);
            metadata += &format!(
                "{id}\tg{group}\tp{subject}\t{age}\tsite{site}\t{visit}\t{time}\t{event}\n"
            );
        }

        fs::create_dir_all(folder)?;
        crate::data::write_table(&table, &folder.join("table.tsv"))?;
        fs::write(folder.join("metadata.tsv"), metadata)?;
        Ok(fs::write(folder.join("tree.nwk"), template.tree().to_string())?)
    }

    fn reshape(self, counts: &Matrix) -> Matrix {
        match self {
            Self::Zeros => counts.map_rows(counts.column_count(), |counts, kept| {
                for &feature in &summary::argsort(counts)[counts.len() * 95 / 100..] {
                    kept[feature] = counts[feature];
                }
            }),
            Self::Ties => counts.clone().map(|count| (count + 1.0).log(4.0).ceil()),
            _ => counts.clone(),
        }
    }
}

/// The word by which a value is chosen on the command line.
pub fn name(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

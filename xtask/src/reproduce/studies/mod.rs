//! The studies, paper by paper.

mod all_methods;
mod decisions;
mod proportion;
mod rftest;
mod selenergy;

use std::fmt;

use anyhow::Result;

use super::lab::Lab;
use super::report::Report;

pub struct Study {
    pub name: &'static str,
    title: &'static str,
    /// The minutes that the standard and the paper profile take on two cores; see docs/reproduction.md.
    minutes: [u32; 2],
    pub run: fn(&Lab) -> Result<Report>,
}

impl fmt::Display for Study {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [standard, paper] = self.minutes.map(|minutes| match minutes {
            ..120 => format!("{minutes} min"),
            _ => format!("{} h", minutes.div_ceil(60)),
        });
        write!(
            out,
            "{:<16}smoke < 1 min, standard {standard:>6}, paper {paper:>6}   {}",
            self.name, self.title
        )
    }
}

const fn study(
    name: &'static str,
    minutes: [u32; 2],
    run: fn(&Lab) -> Result<Report>,
    title: &'static str,
) -> Study {
    Study { name, title, minutes, run }
}

#[rustfmt::skip]
pub const STUDIES: &[Study] = &[
    study("selection", [190, 1900], selenergy::selection, "SelEnergyPerm, Figures 2, S1 and S2: five ways to select log-ratios"),
    study("synthetic", [40, 20], selenergy::synthetic, "SelEnergyPerm, Figures 3 and S3: detection in synthetic data"),
    study("templates", [20, 20], selenergy::templates, "SelEnergyPerm, Figures 4 and S4: detection in 16S and WGS data"),
    study("case-studies", [1, 1], selenergy::case_studies, "SelEnergyPerm, Figures 5 to 8: four case studies"),
    study("rf-level", [50, 50], rftest::level, "RFtest, Table 1: type I error"),
    study("rf-power", [20, 1000], rftest::power, "RFtest, Figures 1 and S7: clustered and random signals (S1)"),
    study("rf-lineages", [5, 250], rftest::lineages, "RFtest, Figures 2 and S8: each major lineage (S2)"),
    study("rf-nonlinear", [12, 600], rftest::nonlinear, "RFtest, Figures 3 and S9: a logarithmic link (S3)"),
    study("rf-interaction", [90, 4500], rftest::interaction, "RFtest, Figures 4 and S10: interactions (S4)"),
    study("rf-outliers", [22, 1100], rftest::outliers, "RFtest, Figures 5 and S11: outliers (S5)"),
    study("rf-design", [30, 1500], rftest::design, "RFtest, Figures S1 to S6: errors, filters, mtry and trees"),
    study("rf-real", [1, 1], rftest::real, "RFtest, section 3.2: throat and soil"),
    study("rf-clades", [14, 700], rftest::clades, "RFtest's main claim: its lead by a clade's abundance, and with ranger"),
    study("bias", [1, 1], proportion::bias, "Proportionality, Figures 1 and S1 to S5: the bias from counting"),
    study("rho-alr", [1, 6], proportion::rho_alr, "Proportionality, Figure 2: sparse ALR covariance"),
    study("rho-clr", [1, 5], proportion::rho_clr, "Proportionality, Figure 3: sparse CLR covariance"),
    study("stem-cells", [1, 1], proportion::stem_cells, "Proportionality, Figures 4 and S6 and Table 1: stem cells"),
    study("genera", [1, 1], proportion::genera, "Proportionality, Table 2 and Figure S7: genera in two groups"),
    study("rho-scaling", [1, 3], proportion::scaling, "Proportionality, Tables S10 and S11: time and memory"),
    study("all-methods", [60, 5500], all_methods::all_methods, "Every test on the scenarios of both testing papers"),
];

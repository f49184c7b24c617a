//! The studies, paper by paper.

mod all_methods;
mod decisions;
mod proportion;
mod rftest;
mod selenergy;

use anyhow::Result;

pub use self::decisions::LEVEL;
use super::lab::Lab;
use super::report::Report;

pub struct Study {
    pub name: &'static str,
    pub title: &'static str,
    pub run: fn(&Lab) -> Result<Report>,
}

const fn study(name: &'static str, title: &'static str, run: fn(&Lab) -> Result<Report>) -> Study {
    Study { name, title, run }
}

pub const STUDIES: &[Study] = &[
    study(
        "selection",
        "SelEnergyPerm, Figures 2, S1 and S2: five ways to select log-ratios",
        selenergy::selection,
    ),
    study(
        "synthetic",
        "SelEnergyPerm, Figures 3 and S3: detection in synthetic data",
        selenergy::synthetic,
    ),
    study(
        "templates",
        "SelEnergyPerm, Figures 4 and S4: detection in 16S and WGS data",
        selenergy::templates,
    ),
    study(
        "case-studies",
        "SelEnergyPerm, Figures 5 to 8: four case studies",
        selenergy::case_studies,
    ),
    study("rf-level", "RFtest, Table 1: type I error", rftest::level),
    study("rf-power", "RFtest, Figures 1 and S7: clustered and random signals (S1)", rftest::power),
    study("rf-lineages", "RFtest, Figures 2 and S8: each major lineage (S2)", rftest::lineages),
    study("rf-nonlinear", "RFtest, Figures 3 and S9: a logarithmic link (S3)", rftest::nonlinear),
    study("rf-interaction", "RFtest, Figures 4 and S10: interactions (S4)", rftest::interaction),
    study("rf-outliers", "RFtest, Figures 5 and S11: outliers (S5)", rftest::outliers),
    study("rf-design", "RFtest, section 3.1.1: errors, filters, mtry and trees", rftest::design),
    study("rf-real", "RFtest, section 3.2: throat and soil", rftest::real),
    study(
        "bias",
        "Proportionality, Figures 1 and S1 to S5: the bias from counting",
        proportion::bias,
    ),
    study("rho-alr", "Proportionality, Figure 2: sparse ALR covariance", proportion::rho_alr),
    study("rho-clr", "Proportionality, Figure 3: sparse CLR covariance", proportion::rho_clr),
    study(
        "stem-cells",
        "Proportionality, Figure 4 and Table 1: stem cells",
        proportion::stem_cells,
    ),
    study("genera", "Proportionality, Table 2: genera in two groups", proportion::genera),
    study(
        "rho-scaling",
        "Proportionality, Tables S10 and S11: time and memory",
        proportion::scaling,
    ),
    study(
        "all-methods",
        "Every test on the scenarios of both testing papers",
        all_methods::all_methods,
    ),
];

//! The paragraph that a paper's methods can take over.

use ratiomics_core::summary;
use ratiomics_omnibus::{Analysis, DepthAction, Distance, DistanceTest, Method};
use ratiomics_score::Test;

use crate::methods::{RFTEST, SELENERGY};
use crate::test::Args;
use crate::words::{count, percent, rounded};

pub fn what_was_done(args: &Args, method: &Method, analysis: &Analysis) -> String {
    let (preparation, p) = (&analysis.preparation, analysis.finding.p_value());
    let (table, study) = (preparation.study.table(), &preparation.study);
    let test = match method {
        Method::Omnibus { .. } => format!(
            "an omnibus permutation test that combines, as far as each applies, a random forest test ({RFTEST}), PERMANOVA on several \
             distances (Anderson 2001), SelEnergyPerm ({SELENERGY}) and PERMDISP (Anderson 2006), by the weighted sum of their reciprocal p-values"
        ),
        Method::SelEnergy(_) => format!(
            "SelEnergyPerm ({SELENERGY}), with the whole selection of log-ratios repeated on every relabelling"
        ),
        Method::Forest(options) => {
            format!("RFtest ({RFTEST}), with forests of {} trees", options.forest.trees)
        }
        Method::Distance(test, distance) => {
            let source = match test {
                DistanceTest::Permanova => "PERMANOVA (Anderson 2001)",
                DistanceTest::Anosim => "ANOSIM (Clarke 1993)",
                DistanceTest::Energy => "the energy test (Rizzo and Székely 2016)",
                DistanceTest::Permdisp => "PERMDISP (Anderson 2006)",
            };
            format!("{source} on {} distances", distance.name())
        }
        Method::Score(Test::Mirkat) => "optimal MiRKAT (Zhao et al. 2015)".into(),
        Method::Score(Test::Mispu) => "aMiSPU (Wu et al. 2016)".into(),
        Method::Score(Test::Omiat) => "OMiAT (Koh et al. 2017)".into(),
    };
    let samples = table.samples().len();
    let mut text = format!(
        "The association of the community with {} was tested in {samples} samples by {test}.",
        args.outcome
    );
    if !matches!(method, Method::Distance(_, Distance::Given)) {
        let needed = count(preparation.least_occurrences(), "sample");
        text += &format!(
            " The {} features present in at least {needed} were kept.",
            table.features().len()
        );
    }
    match preparation.depth.action {
        DepthAction::None => {}
        DepthAction::Matched => {
            text += " Sequencing depth was tied to the outcome, so the counts were thinned to matching depths."
        }
        DepthAction::Censored(limit) => {
            text += &format!(
                " The samples' detection limits were associated with the outcome, so relative abundances below {} were set to zero.",
                percent(limit)
            )
        }
        DepthAction::Rarefied(reads) => {
            text += &format!(" Every sample was rarefied to {reads} reads.")
        }
    }
    if study.covariates().is_some() {
        text += &format!(" The test was adjusted for {}.", args.covariates.join(", "));
    }
    let strata = if args.strata.is_empty() {
        String::new()
    } else {
        format!(" within strata of {}", args.strata.join(" and "))
    };
    let subjects = args
        .subject
        .as_ref()
        .map(|column| format!(", respecting the repeated measures of each {column}"))
        .unwrap_or_default();
    let depth = summary::median(table.depths());
    let depth = if table.holds_counts() {
        format!(" The median sample had {} reads.", rounded(depth))
    } else {
        String::new()
    };
    let which = if p.is_exact() { "all " } else { "" };
    format!(
        "{text}{depth} The p-value rests on {which}{} relabellings{strata}{subjects}, with seed {}.",
        p.permutations(),
        p.seed().get()
    )
}

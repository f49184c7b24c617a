//! What was found and done about sequencing depth.

use ratiomics_analysis::omnibus::{DepthAction, DepthCheck};

use crate::Report;
use crate::words::{percent, rounded};

pub fn text(depth: &DepthCheck) -> String {
    let found = match depth.p_value {
        None => "not checked, because the table holds no counts and no zeros".into(),
        Some(p) if depth.is_confounded() => {
            format!("associated with the outcome (p = {})", rounded(p))
        }
        Some(p) => format!("no sign that it is associated with the outcome (p = {})", rounded(p)),
    };
    let kept = percent(depth.reads_kept);
    let done = match depth.action {
        DepthAction::None => String::new(),
        DepthAction::Matched => {
            format!("; rarefied to matching depths, keeping {kept} of the reads")
        }
        DepthAction::Censored(limit) => {
            format!(
                "; relative abundances below {} set to zero, keeping {kept} of all",
                percent(limit)
            )
        }
        DepthAction::Rarefied(reads) => {
            format!("; rarefied to {reads} reads each, keeping {kept} of all")
        }
    };
    found + &done
}

pub fn describe(report: &mut Report, check: &DepthCheck) {
    report.item("Depth", text(check));
    if check.is_confounded() && check.action == DepthAction::None {
        let warning =
            "sequencing depth is associated with the outcome, and may be all that the test sees";
        report.warnings.push(warning.into());
    }
}

/// A sentence for the methods, unless the values were left as they are.
pub fn what_was_done(action: DepthAction) -> String {
    match action {
        DepthAction::None => String::new(),
        DepthAction::Matched => {
            " Sequencing depth was associated with the outcome, so the counts were rarefied to matching depths.".into()
        }
        DepthAction::Censored(limit) => format!(
            " The samples' detection limits were associated with the outcome, so relative abundances below {} were set to zero.",
            percent(limit)
        ),
        DepthAction::Rarefied(reads) => format!(" Every sample was rarefied to {reads} reads."),
    }
}

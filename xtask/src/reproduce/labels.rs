//! The names in figures, which are the papers' own where they have one.

/// What a figure calls one value of an axis. The axis `axis` gives the names of the axes themselves.
pub fn label(axis: &str, value: &str) -> String {
    let own = match (axis, value) {
        ("method", "selenergy-published") => "SelEnergyPerm",
        ("method", "selenergy") => "SelEnergyPerm, our rule",
        ("method", "selenergy-by-subject") => "Our rule, by subject",
        ("method", "omnibus") => "Our omnibus test",
        ("method", "permanova") => "PERMANOVA",
        ("method", "anosim") => "ANOSIM",
        ("method", "energy") => "Energy",
        ("method", "permdisp") => "PERMDISP2",
        ("method", "lasso") => "LASSO",
        ("method", "boruta") => "Boruta",
        ("method", "rfe") => "RFE",
        ("method", "information-gain") => "Information Gain",
        ("method", "forest") => "RFtest",
        ("method", "forest-published") => "RFtest, the paper's null",
        ("method", "ranger") => "RFtest with ranger",
        ("method", "mirkat") => "O.MiRKAT",
        ("method", "mispu") => "aMiSPU",
        ("method", "omiat") => "OMiAT",
        ("method", "mirkat-on-ranks") => "O.MiRKAT, on ranks",
        ("method", "omiat-on-ranks") => "OMiAT, on ranks",
        ("method", "empirical") => "Empirical",
        ("method", "corrected") => "Corrected",
        ("method", "joint-mode") => "Model-based",
        ("method", "joint-mode-ebic") => "Model-based, EBIC",
        ("method", "joint-mode-light") => "Model-based, penalty 0.1",
        ("method", "model") => "Our default",
        ("method", "every-pair") => "Calling every pair",
        ("method", "all_logratios") => "all log-ratios",
        ("method", "all_logratios_by_subject") => "all log-ratios, by subject",
        ("method", "signature_within_folds") => "selected within folds",
        ("method", "signature_within_folds_by_subject") => "selected within folds, by subject",
        ("measure", "mcc") => "MCC",
        ("measure", "mse") => "MSE",
        ("measure", "auc") => "AUC",
        ("measure", "ppv") => "PPV",
        ("measure", "npv") => "NPV",
        ("measure", "f_score") => "F-score",
        ("measure", "type1_error") => "type I error",
        ("measure", "p_value") => "p-value",
        ("measure", "adjusted_p") => "adjusted p-value",
        ("measure", "combined_f") => "combined F",
        ("measure", "clustering") => "clustering coefficient",
        ("measure", "ratios_as_published") => "log-ratios selected",
        ("measure", "error") => "estimate less truth",
        ("measure", "lead") => "RFtest's lead in power",
        ("metric", _) => {
            return value
                .replace("phi", "φ")
                .replace("rho", "ρ")
                .replace("-alr", ", ALR")
                .replace("-clr", ", CLR");
        }
        ("axis", "effect") => "effect size β",
        ("axis", "reads") => "the clade's percentage of the reads",
        ("axis", "otus") => "the clade's percentage of the OTUs",
        ("scenario", _) if value.len() == 1 => return format!("Scenario {value}"),
        ("n", _) => return format!("n = {value}"),
        ("features", _) => return format!("D = {value}"),
        ("sparsity" | "density" | "divisor", _) => return format!("{axis} {value}"),
        ("outliers" | "trees", _) => return format!("{value} {axis}"),
        ("shift", _) => return format!("{value} shift"),
        ("measure" | "method", _) => return value.replace('_', " "),
        _ => value,
    };
    own.into()
}
